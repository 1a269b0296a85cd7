/* What one filter leaves of a recording, as far as the stacks that there are so far can tell. It never
 * changes. */

#pragma once

#include "app/session/sift-overview.h"

typedef struct
{
  SiftSelection *selection;
  guint32 event; /* the one that costs are of, which may be a kind of wait */
  SiftTaskCosts *costs;
  /* Under the filter without its terms about tasks, so that a task that is not ticked keeps its cost. */
  SiftTaskCosts *offered_costs;
  SiftLayer *whole;
  /* Under the filter without its terms about time, so that it lasts while a range is dragged. */
  SiftLayer *timeless;
  char *why_empty;    /* a sentence if nothing is selected, or else NULL */
  char *why_no_costs; /* a sentence, if something is selected but nothing of the event */
} SiftSlice;

/* @stacks may be NULL, or of other rows. @earlier, which may be NULL, lends the layers that still hold. */
void sift_slice_new_async (SiftOverview *overview,
                           SiftFilter *filter,
                           guint32 event,
                           SiftStackSet *stacks,
                           const SiftSlice *earlier,
                           GCancellable *cancellable,
                           GAsyncReadyCallback callback,
                           gpointer user_data);
SiftSlice *sift_slice_new_finish (GAsyncResult *result, GError **error);
void sift_slice_free (SiftSlice *self);

/* What @filter selects, refined with @stacks if there are any and they cover it. For a worker. */
SiftSelection *sift_slice_select (SiftOverview *overview, SiftFilter *filter, const SiftStackSet *stacks);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (SiftSlice, sift_slice_free)
