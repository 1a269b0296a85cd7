#pragma once

#include "model/sift-index.h"
#include "perfdata/sift-perf-file.h"

/* As sift_import_read_fields(). With no @file, no row has fields. */
GPtrArray *sift_perf_fields_read (const SiftPerfFile *file,
                                  gboolean is_compressed,
                                  const SiftIndex *index,
                                  const guint32 *rows,
                                  guint32 n_rows,
                                  SiftProgress *progress,
                                  GError **error);
