/* When each process and thread of a selection was busy. It keeps every task's sample times beside running
 * sums of their costs, so that a graph costs a search per bucket however many samples there are.
 * It never changes once made. */

#pragma once

#include "model/sift-selection.h"

typedef struct _SiftActivity SiftActivity;

/* Only the samples of @event count. */
SiftActivity *sift_activity_new (const SiftSelection *selection, guint32 event);
SiftActivity *sift_activity_ref (SiftActivity *self);
void sift_activity_unref (SiftActivity *self);

/* Cuts @span into @n_buckets equal parts, and sets @costs to what one process (SIFT_KEY_PID) or thread
 * (SIFT_KEY_TID) cost in each. Returns the largest. */
guint64 sift_activity_fill (const SiftActivity *self,
                            SiftKey key,
                            guint32 task,
                            SiftSpan span,
                            guint64 *costs,
                            guint n_buckets);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (SiftActivity, sift_activity_unref)
