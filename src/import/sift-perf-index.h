/* The first pass over a perf.data: reads every record's few small fields, sorts them by time, and replays
 * them. */

#pragma once

#include "model/sift-index.h"
#include "perfdata/sift-perf-file.h"

/* Finishes @file too. @is_compressed tells whether it has compressed records. */
SiftIndex *sift_perf_index_read (SiftPerfFile *file,
                                 gboolean *is_compressed,
                                 guint n_jobs,
                                 SiftProgress *progress,
                                 GError **error);
