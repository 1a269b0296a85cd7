/* A call tree to be drawn, and what a search has found in it. It never changes, and any thread may read it.
 */

#pragma once

#include "analysis/sift-flame-colors.h"
#include "analysis/sift-tree-pair.h"
#include "util/sift-id-table.h"

typedef struct
{
  SiftCallTree *tree;
  const SiftStackSet *stacks;
  char *search;       /* NULL without one, like the rest */
  guint8 *is_match;   /* for each label */
  GArray *hits;       /* the nodes that match, rising */
  GArray *finds;      /* those of them that lie below no other, the costliest first */
  SiftTreePair *pair; /* NULL unless it is of a comparison; `tree` is then that pair's blend */
} SiftFlameGraph;

/* As sift_call_tree_new(), but samples are counted if they cost nothing. @search, which may be NULL, is for
 * the names of functions and of their binaries. NULL if it is cancelled. */
SiftFlameGraph *sift_flame_graph_new (const SiftSelection *selection,
                                      const SiftStackSet *stacks,
                                      const SiftCallTreeOptions *options,
                                      const char *search,
                                      GCancellable *cancellable);
/* The differential graph for the event of @scale. */
SiftFlameGraph *sift_flame_graph_new_of_both (const SiftComparison *comparison,
                                              const SiftScale *scale,
                                              const SiftCallTreeOptions *options,
                                              const char *search,
                                              GCancellable *cancellable);
SiftFlameGraph *sift_flame_graph_ref (SiftFlameGraph *self);
void sift_flame_graph_unref (SiftFlameGraph *self);

static inline const SiftCallLabel *
sift_flame_graph_get_label (const SiftFlameGraph *self, guint32 node)
{
  return sift_call_tree_get_label (self->tree, self->tree->nodes[node].label);
}

/* FALSE if @node is no function. The key's strings are lent. */
gboolean sift_flame_graph_get_function (const SiftFlameGraph *self, guint32 node, SiftFunctionKey *function);

SiftFlameStyle sift_flame_graph_get_style (const SiftFlameGraph *self, guint32 node);

/* Its legend has SIFT_N_FLAME_KINDS from this one on. */
static inline SiftFlameKind
sift_flame_graph_get_first_kind (const SiftFlameGraph *self)
{
  return self->pair != NULL ? SIFT_FLAME_NEW : SIFT_FLAME_PROGRAM;
}

/* The part of the cost of @node whose stacks have a match anywhere. A sample counts once. */
guint64 sift_flame_graph_sum_matches (const SiftFlameGraph *self, guint32 node);
/* The same for the root of a comparison, on both sides. */
SiftChange sift_flame_graph_compare_matches (const SiftFlameGraph *self);
/* Whether a node from @first up to @end matches. */
gboolean sift_flame_graph_has_match (const SiftFlameGraph *self, guint32 first, guint32 end);
/* The find after @node, or before it if @direction is -1, going round. SIFT_NONE if there are none. */
guint32 sift_flame_graph_step_to_find (const SiftFlameGraph *self, guint32 node, int direction);

/* The nodes on the stacks of the index's guint32 @rows, as the ids of a table. NULL if there are none. */
SiftIdTable *sift_flame_graph_trace_rows (const SiftFlameGraph *self, const GArray *rows);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (SiftFlameGraph, sift_flame_graph_unref)
