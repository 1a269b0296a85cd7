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

typedef struct
{
  const SiftStackSet *stacks;
  gboolean is_bottom_up;
  gboolean collapses_recursion;
  SiftAtlasNode *nodes; /* in the order of a call tree's */
  guint32 n_nodes;
  guint32 n_levels;
  GArray *labels;      /* SiftCallLabel */
  SiftIdTable *leaves; /* a stack → its last node */
  SiftIdTable *frames; /* these two are private */
  GArray *steps;
} SiftCallAtlas;

/* An atlas of at least the stacks that are the low halves of @ids, among which may be SIFT_NONE. It has no
 * groups. NULL if it is cancelled. */
SiftCallAtlas *sift_call_atlas_obtain (const SiftIndex *index,
                                       const SiftStackSet *stacks,
                                       const SiftCallTreeOptions *options,
                                       const guint64 *ids,
                                       guint32 n_ids,
                                       GCancellable *cancellable);
void sift_call_atlas_unref (SiftCallAtlas *self);

static inline guint32
sift_call_atlas_get_leaf (const SiftCallAtlas *self, guint32 stack)
{
  return stack != SIFT_NONE
             ? *(guint32 *) sift_id_table_at (self->leaves, sift_id_table_find (self->leaves, stack))
             : 0;
}

/* Sets @is_called[depth] for each node that @stack reaches by a real call, and clears it for its others. */
void sift_call_atlas_list_calls (const SiftCallAtlas *self, guint32 stack, guint8 *is_called);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (SiftCallAtlas, sift_call_atlas_unref)
