/* The call trees of a comparison's two sides, brought to one shape: a node has the same number in both, and
 * costs nothing on a side that lacks it. It never changes, and any thread may read it. */

#pragma once

#include "analysis/sift-call-tree.h"
#include "analysis/sift-comparison.h"

typedef struct
{
  SiftScale scale;
  /* Both have the later side's index and event, and the same labels. A label is the later side's if that has
   * it, with its stable name. */
  SiftCallTree *sides[SIFT_N_SIDES];
  const SiftStackSet *stacks[SIFT_N_SIDES];
  gboolean ignores_binaries;

  GStringChunk *names; /* these three are private */
  SiftCallTree *later;
  guint32 *node_of_later;
} SiftTreePair;

/* Of the event of @scale. Threads are grouped by their names. It borrows from the indexes and stack sets.
 * NULL if it is cancelled. */
SiftTreePair *sift_tree_pair_new (const SiftComparison *comparison,
                                  const SiftScale *scale,
                                  const SiftCallTreeOptions *options,
                                  GCancellable *cancellable);
void sift_tree_pair_free (SiftTreePair *self);

/* A third tree of that shape, to lay a flame graph out by. Its costs have no unit, and go by the mean of the
 * two sides' shares or costs. */
SiftCallTree *sift_tree_pair_blend (const SiftTreePair *self);
/* As sift_call_tree_find_row(), for a row of the later side. */
guint32 sift_tree_pair_find_row (const SiftTreePair *self, guint32 row);

static inline SiftChange
sift_tree_pair_get_change (const SiftTreePair *self, guint32 node)
{
  return sift_change_measure (&self->scale, self->sides[SIFT_BEFORE]->nodes[node].cost,
                              self->sides[SIFT_AFTER]->nodes[node].cost);
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC (SiftTreePair, sift_tree_pair_free)
