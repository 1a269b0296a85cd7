/* Stacks merged into a tree, without costs. Merging is most of the work on a call tree and depends on no
 * selection, so the atlas of a whole stack set is kept with that set, and call trees are cut out of it. */

#pragma once

#include "analysis/sift-call-tree.h"
#include "util/sift-id-table.h"

typedef struct
{
  guint32 label;
  guint32 parent;
  guint32 depth;
  guint8 is_called; /* these two in some stack */
  guint8 is_inlined;
} SiftAtlasNode;

/* Stacks that no call tree tells apart: they end at one node, and have the same functions inlined. */
typedef struct
{
  guint32 node;
  guint32 stack; /* one of them */
} SiftAtlasLeaf;

typedef struct
{
  const SiftStackSet *stacks;
  gboolean is_bottom_up;
  gboolean collapses_recursion;
  SiftAtlasNode *nodes; /* in the order of a call tree's */
  guint32 n_nodes;
  guint32 n_levels;
  GArray *labels;       /* SiftCallLabel */
  GArray *leaves;       /* SiftAtlasLeaf, by rising node. The first is for what has no frames */
  guint32 *leaf_of_row; /* these four are private */
  SiftIdTable *leaf_of_stack;
  SiftIdTable *frames;
  GArray *steps;
} SiftCallAtlas;

/* An atlas of at least the stacks of @selection. It has no groups. NULL if it is cancelled. */
SiftCallAtlas *sift_call_atlas_obtain (const SiftSelection *selection,
                                       const SiftStackSet *stacks,
                                       const SiftCallTreeOptions *options,
                                       GCancellable *cancellable);
void sift_call_atlas_unref (SiftCallAtlas *self);

/* SIFT_NONE if it lacks @stack. */
guint32 sift_call_atlas_find_leaf (const SiftCallAtlas *self, guint32 stack);

/* The same for the stack of @row. */
static inline guint32
sift_call_atlas_get_leaf (const SiftCallAtlas *self, guint32 row)
{
  return self->leaf_of_row != NULL ? self->leaf_of_row[row]
                                   : sift_call_atlas_find_leaf (self, self->stacks->stack_of_row[row]);
}

/* Sets @is_called[depth] for each node that the stack @id reaches by a real call, and clears it for its
 * others. */
void sift_call_atlas_list_calls (const SiftCallAtlas *self, guint32 id, guint8 *is_called);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (SiftCallAtlas, sift_call_atlas_unref)
