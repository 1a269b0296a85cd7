/* What one filter leaves of a recording, as far as the stacks that there are so far can tell. It never
 * changes. */

#pragma once

#include "app/session/sift-overview.h"

typedef struct
{
  SiftSelection *selection;
  SiftTaskCosts *costs;
  /* Under the filter without its terms about tasks, so that a task that is not ticked keeps its cost. */
  SiftTaskCosts *offered_costs;
  SiftActivity *activity;
  char *why_empty; /* a sentence if nothing is selected, or else NULL */
} SiftSlice;

/* @stacks may be NULL, or of other rows. */
void sift_slice_new_async (SiftOverview *overview,
                           SiftFilter *filter,
                           SiftStackSet *stacks,
                           GCancellable *cancellable,
                           GAsyncReadyCallback callback,
                           gpointer user_data);
SiftSlice *sift_slice_new_finish (GAsyncResult *result, GError **error);
void sift_slice_free (SiftSlice *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (SiftSlice, sift_slice_free)
