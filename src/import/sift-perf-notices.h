/* What the first pass over a perf.data has to tell about the file as a whole. */

#pragma once

#include "model/sift-index.h"
#include "perfdata/sift-perf-stream.h"

typedef struct
{
  guint64 first_unreadable; /* its position */
  guint64 n_unreadable;
  guint64 n_throttles;
  gboolean has_hardware_trace;
  gboolean has_cpu_wide_switches;
} SiftPerfOddities;

/* Adds them to @index. @stream has come to its end. */
void sift_perf_notices_add (SiftIndex *index,
                            SiftPerfFile *file,
                            const SiftPerfStream *stream,
                            const SiftPerfOddities *oddities);
