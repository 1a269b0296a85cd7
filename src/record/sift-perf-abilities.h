/* What the installed perf can do for this user. It is found by trying, because the answer depends on perf's
 * build, the CPU, the kernel, capabilities and a container's rules. */

#pragma once

#include "util/sift-common.h"

typedef enum
{
  SIFT_PERF_WORKS,
  SIFT_PERF_MISSING,
  SIFT_PERF_BROKEN, /* as is Ubuntu's wrapper without the package for this kernel */
  SIFT_PERF_REFUSED,
  SIFT_PERF_OUT_OF_REACH, /* from Flatpak */
} SiftPerfState;

/* A plain value. Unless perf works, it has what a usual one can do, for a command line to copy. */
typedef struct
{
  SiftPerfState state;
  char complaint[400]; /* the start of what a broken or refused perf said, printable */
  int paranoia;        /* kernel.perf_event_paranoid */
  guint most_rate_hz;

  gboolean has_pmu;
  gboolean has_lbr;
  gboolean has_zstd;
  gboolean has_build_id_maps;
  gboolean may_see_kernel;
  gboolean may_see_machine;
  gboolean may_see_foreign; /* the processes of other users */
  gboolean may_trace;
} SiftPerfAbilities;

/* What to go by until the real ones are known. */
SiftPerfAbilities sift_perf_abilities_guess (void);
/* Runs perf a few times, so call it on a worker. It writes no file. */
SiftPerfAbilities sift_perf_abilities_probe (void);
const char *sift_perf_abilities_get_default_event (const SiftPerfAbilities *self);
