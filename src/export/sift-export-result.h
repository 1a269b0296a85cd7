/* What an export wrote. */

#pragma once

#include "util/sift-common.h"

typedef struct
{
  guint32 n_samples;
  guint32 n_processes;
  guint64 n_bytes;
  guint32 n_waits;
  guint32 n_omitted_waits;   /* that have no stack, and that hotspot would have given a wrong one */
  guint32 n_omitted_samples; /* of other events than the one that the format holds */
  guint32 n_unshown_waits;   /* that --event asked for, beside the event that the format holds */
  guint32 n_files;           /* 0 unless it was split */
  gboolean omits_trace;      /* one from hardware, in a format that could have held it */
} SiftExportResult;

/* "Wrote 12,345 samples of 1 process to “myApp.perfparser” (420 kB)", with @name as the place. */
char *sift_export_result_describe (const SiftExportResult *self, const char *name);
