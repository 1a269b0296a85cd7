/* Reads a run of the kernel's own records on all cores, ahead of the first pass.
 *
 * Only the record before it tells where a record starts. So a worker guesses where the first one of its
 * stretch is, and the guess is checked when the stretch before it is done. A wrong one only costs time. */

#pragma once

#include "import/sift-tasks.h"
#include "perfdata/sift-perf-sample.h"
#include "perfdata/sift-perf-side-band.h"

/* All that the index takes from a sample. */
typedef struct
{
  guint64 time_ns;
  guint64 cost;
  guint64 address;
  guint64 position;
  SiftTaskId task;
  guint16 cpu;
  guint16 event;
  guint8 mode;
  guint8 tells_of_kernel; /* its address is in the kernel, and its event is meant to sample there */
} SiftSkimmedRow;

SiftSkimmedRow sift_skimmed_row_make (const SiftPerfSample *sample, guint64 position);
SiftMode sift_mode_from_perf (guint cpumode);

/* These get the records in file order, one call at a time. They must not change the file's events. */
typedef struct
{
  /* Samples that have a time, and no counters, branches or tracepoint. */
  gboolean (*take_rows) (gpointer user_data, const SiftSkimmedRow *rows, guint n_rows, GError **error);
  /* Any other. @side_band is NULL unless it is a readable one. */
  gboolean (*take_record) (gpointer user_data,
                           const SiftPerfRecord *record,
                           const SiftPerfSideBand *side_band,
                           GError **error);
} SiftSkimFuncs;

/* Whether that many bytes are worth the threads. */
gboolean sift_perf_skim_pays (guint64 n_bytes, guint n_jobs);
/* Moves *@offset, which is a record's, on to @end or to the first record that is damaged or perf's own. */
gboolean sift_perf_skim (const SiftPerfFile *file,
                         guint64 *offset,
                         guint64 end,
                         const SiftSkimFuncs *funcs,
                         gpointer user_data,
                         guint n_jobs,
                         SiftProgress *progress,
                         GError **error);
