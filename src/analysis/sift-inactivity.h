/* When each thread of a selection waited. As with its activity, a graph costs a search per column.
 * It never changes once made. */

#pragma once

#include "model/sift-selection.h"

typedef struct
{
  guint64 ns[SIFT_N_WAIT_KINDS];
} SiftWaited;

static inline guint64
sift_waited_get_total (SiftWaited self)
{
  return self.ns[SIFT_WAIT_BLOCKED] + self.ns[SIFT_WAIT_PREEMPTED] + self.ns[SIFT_WAIT_UNTOLD];
}

typedef struct _SiftInactivity SiftInactivity;

SiftInactivity *sift_inactivity_new (SiftSelection *selection);
void sift_inactivity_free (SiftInactivity *self);

/* Lends the numbers of the selection's pieces of @thread that reach into @span, in time order. */
const guint32 *sift_inactivity_get_pieces (const SiftInactivity *self,
                                           guint32 thread,
                                           SiftSpan span,
                                           guint32 *n_pieces);
/* Cuts @span into @n_columns equal parts, and sets @waited to how long @thread waited in each. */
void sift_inactivity_fill (const SiftInactivity *self,
                           guint32 thread,
                           SiftSpan span,
                           SiftWaited *waited,
                           guint n_columns);
/* All threads together. */
SiftWaited sift_inactivity_get_total (const SiftInactivity *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (SiftInactivity, sift_inactivity_free)
