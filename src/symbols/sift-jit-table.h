/* The pieces of code that a runtime generated. Addresses are used again, so pieces may overlap. */

#pragma once

#include "util/sift-common.h"

typedef struct
{
  guint64 offset; /* from here on, in its piece */
  const char *file;
  guint32 line;
} SiftJitLine;

typedef struct
{
  guint64 start;
  guint64 size;
  guint64 time_ns;  /* when it came to be there */
  const char *name; /* equal names are one pointer */
  guint32 first_line;
  guint32 n_lines;
} SiftJitCode;

typedef struct
{
  GArray *pieces; /* SiftJitCode */
  GArray *lines;  /* SiftJitLine */
  GStringChunk *strings;
  gboolean has_times; /* on the recording's clock */
  guint64 *reach;
} SiftJitTable;

/* From sift_jit_table_find(): several functions were there, and nothing tells which it was. */
#define SIFT_JIT_AMBIGUOUS (SIFT_NONE - 1)

SiftJitTable *sift_jit_table_new (void);
void sift_jit_table_free (SiftJitTable *self);

/* These two fill it, as far as the file is whole, and return FALSE if it is of another kind. */
gboolean sift_jit_table_read_perf_map (SiftJitTable *self, const char *text, gsize size);
gboolean sift_jit_table_read_jitdump (SiftJitTable *self, const char *bytes, gsize size);
/* Call once, between reading and finding. */
void sift_jit_table_finish (SiftJitTable *self);

/* The piece that held @addr at @time_ns, SIFT_NONE or SIFT_JIT_AMBIGUOUS. */
guint32 sift_jit_table_find (const SiftJitTable *self, guint64 addr, guint64 time_ns);
/* NULL if the piece has no line there. */
const SiftJitLine *sift_jit_table_find_line (const SiftJitTable *self,
                                             const SiftJitCode *piece,
                                             guint64 offset);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (SiftJitTable, sift_jit_table_free)
