/* Runs a function on a worker thread.
 *
 * Whoever asks keeps a GCancellable in a slot, renews it for each request and stops it when disposed. Once it
 * is cancelled, sift_work_finish() gives G_IO_ERROR_CANCELLED even if the work got done. So an old answer
 * never replaces a newer one, and a callback that first checks for this needs no reference to its widget. */

#pragma once

#include "util/sift-common.h"

/* Returns the result, or NULL with @error. It must not touch widgets. */
typedef gpointer (*SiftWorkFunc) (gpointer input, GError **error);

typedef struct
{
  SiftWorkFunc run;
  GDestroyNotify free_input;
  GDestroyNotify free_result;
} SiftWork;

/* Takes @input. */
void sift_work_async (const SiftWork *work,
                      gpointer input,
                      GCancellable *cancellable,
                      GAsyncReadyCallback callback,
                      gpointer user_data);
gpointer sift_work_finish (GAsyncResult *result, GError **error);

/* Frees something large on a worker. */
void sift_work_discard (gpointer data, GDestroyNotify free_data);

/* Cancels the request in @slot, if any, and lends the cancellable for the next. */
GCancellable *sift_work_renew (GCancellable **slot);
void sift_work_stop (GCancellable **slot);

static inline gboolean
sift_work_was_cancelled (const GError *error)
{
  return g_error_matches (error, G_IO_ERROR, G_IO_ERROR_CANCELLED);
}
