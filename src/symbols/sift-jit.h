/* The code that one process generated, from its jitdump and its perf map. Any thread may use it. */

#pragma once

#include "symbols/sift-locator.h"
#include "symbols/sift-names.h"

typedef struct _SiftJit SiftJit;

typedef struct
{
  gint32 pid;
  const char *perf_map; /* the usual path of it */
  const char *jitdump;  /* the path that the process mapped, or NULL */
  gboolean has_monotonic_times;
  gboolean outlived_perf;
} SiftWantedJit;

/* Never NULL: without those files it just names nothing. */
SiftJit *sift_jit_open (const SiftLocator *locator, const SiftWantedJit *wanted);
void sift_jit_free (SiftJit *self);

/* A number for the instruction that was at @runtime_addr at that time, which serves as its file offset. */
guint64 sift_jit_find_offset (const SiftJit *self, guint64 runtime_addr, guint64 time_ns);
/* Answers @names, which ask for such offsets, and turns those back into run-time addresses. */
void sift_jit_name (const SiftJit *self, SiftNames *names, SiftFinding *finding);
