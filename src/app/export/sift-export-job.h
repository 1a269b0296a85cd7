/* Exporting a session's selection on a worker. */

#pragma once

#include "app/session/sift-session.h"
#include "export/sift-export.h"

/* The session must be settled. If its stacks are not ready, the job builds those that it needs. It is
 * cancelled through @progress, and keeps the application running until it has cleaned up. */
void sift_export_job_async (SiftSession *session,
                            const char *path,
                            SiftProgress *progress,
                            GAsyncReadyCallback callback,
                            gpointer user_data);
/* Free it with g_free(). */
SiftExportResult *sift_export_job_finish (GAsyncResult *result, GError **error);
