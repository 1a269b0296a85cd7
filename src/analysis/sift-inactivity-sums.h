/* How long all threads of each process, thread and CPU waited, at any time. Their waits overlap, and a graph
 * still costs only a search per column. A wait belongs to the CPU that it left. It never changes once made.
 */

#pragma once

#include "analysis/sift-activity.h"
#include "analysis/sift-inactivity.h"

typedef struct _SiftInactivitySums SiftInactivitySums;

/* Only the waits count that are of @event. */
SiftInactivitySums *sift_inactivity_sums_new (const SiftSelection *selection, guint32 event);
void sift_inactivity_sums_free (SiftInactivitySums *self);

/* Lanes of @kind with this id or a higher one are empty. */
guint32 sift_inactivity_sums_count_lanes (const SiftInactivitySums *self, SiftLaneKind kind);
/* The waits of @lane that reach into @span. */
guint32 sift_inactivity_sums_count (const SiftInactivitySums *self, SiftLane lane, SiftSpan span);
/* Cuts @span into @n_columns equal parts, and sets @waited to the time in each. Returns the largest total. */
guint64 sift_inactivity_sums_fill (const SiftInactivitySums *self,
                                   SiftLane lane,
                                   SiftSpan span,
                                   SiftWaited *waited,
                                   guint n_columns);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (SiftInactivitySums, sift_inactivity_sums_free)
