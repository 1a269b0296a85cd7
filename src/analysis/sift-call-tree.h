/* The stacks of a selection, merged into a tree. It never changes, and any thread may read it.
 *
 * The nodes are in preorder, so nothing needs recursion: the root is 0, a node's first child follows it, and
 * its `end` is its next sibling, if it has one. Siblings are in the order of their labels. */

#pragma once

#include "analysis/sift-call-labels.h"
#include "model/sift-selection.h"

typedef struct
{
  guint32 event;           /* or a kind of wait, where SIFT_WAIT_UNTOLD stands for all */
  gboolean counts_samples; /* each sample or wait costs 1 */
  gboolean is_grouped;     /* the root's children are the values of this key of tasks or CPUs: */
  SiftKey group_key;
  gboolean is_bottom_up;
  gboolean collapses_recursion; /* a function that calls itself is one node */
  gboolean ignores_binaries;    /* functions are one if their names are */
  gboolean names_no_stack; /* what has no frames has a node, and is not the root's or its group's own cost */
} SiftCallTreeOptions;

typedef struct
{
  guint64 cost;
  guint64 own_cost;  /* of the stacks that end here: its cost less its children's */
  guint32 n_samples; /* or waits */
  guint32 label;
  guint32 parent; /* SIFT_NONE for the root */
  guint32 end;    /* the first node after its descendants */
  guint32 depth;
  gboolean is_inlined; /* in all of its samples */
} SiftCallNode;

typedef struct _SiftCallSums SiftCallSums;

typedef struct
{
  const SiftIndex *index;
  SiftCallTreeOptions options;
  SiftCallNode *nodes;
  guint32 n_nodes;
  guint32 n_levels;
  GArray *labels;     /* SiftCallLabel: of functions, only those that nodes have */
  SiftCallSums *sums; /* private; the trees of a pair have none */
} SiftCallTree;

/* @stacks must cover @selection, and outlive the tree, as must the index. It fails only if it is cancelled.
 */
SiftCallTree *sift_call_tree_new (const SiftSelection *selection,
                                  const SiftStackSet *stacks,
                                  const SiftCallTreeOptions *options,
                                  GCancellable *cancellable,
                                  GError **error);
void sift_call_tree_free (SiftCallTree *self);

/* The node at which the stack of @row ends, in the row's group. SIFT_NONE if nothing selected has that stack.
 */
guint32 sift_call_tree_find_row (const SiftCallTree *self, guint32 row);

/* The options for a file that holds one event, or else the waits: by the threads' names, from the top down.
 */
SiftCallTreeOptions sift_call_tree_options_for_export (const SiftSelection *selection);

/* The printable text of each label, in an array that owns them. */
GPtrArray *sift_call_tree_list_texts (const SiftCallTree *self);

/* A damaged file can have any periods, and a sum that wrapped round would be less than its parts. */
static inline guint64
sift_add_costs (guint64 a, guint64 b)
{
  return a + MIN (b, G_MAXUINT64 - a);
}

static inline const SiftCallLabel *
sift_call_tree_get_label (const SiftCallTree *self, guint32 label)
{
  return sift_array_at (self->labels, SiftCallLabel, label);
}

static inline gboolean
sift_call_tree_is_of_waits (const SiftCallTree *self)
{
  return self->options.event >= self->index->events->len;
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC (SiftCallTree, sift_call_tree_free)
