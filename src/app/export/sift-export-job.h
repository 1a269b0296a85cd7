/* Carrying out an order on a worker. */

#pragma once

#include "app/export/sift-export-order.h"

typedef struct
{
  SiftExportResult result;
  char *hotspot; /* the installed program, if it can read the file; or NULL */
} SiftExportOutcome;

/* It is cancelled through @progress, and keeps the application running until it has cleaned up. Unlike other
 * work it succeeds if that comes too late, since the file is then there. */
void sift_export_job_async (const SiftExportOrder *order,
                            SiftProgress *progress,
                            GAsyncReadyCallback callback,
                            gpointer user_data);
SiftExportOutcome *sift_export_job_finish (GAsyncResult *result, GError **error);
void sift_export_outcome_free (SiftExportOutcome *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (SiftExportOutcome, sift_export_outcome_free)
