/* The second pass over a file, on a worker. */

#pragma once

#include "app/session/sift-overview.h"
#include "cli/sift-cli.h"

/* Builds the stacks of the rows that @scope selects. It is cancelled through @progress. */
void sift_unwind_async (SiftOverview *overview,
                        SiftFilter *scope,
                        const SiftOptions *options,
                        SiftProgress *progress,
                        GAsyncReadyCallback callback,
                        gpointer user_data);
SiftStackSet *sift_unwind_finish (GAsyncResult *result, GError **error);
