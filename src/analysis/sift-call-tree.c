/* Samples are summed by group and by where their stacks end in an atlas. In that order the paths to the sums,
 * each without what it shares with the one before, are the tree's nodes in preorder. */

#include "analysis/sift-call-tree.h"

#include "analysis/sift-leaf-sums.h"

#define SUMS_BETWEEN_CHECKS 4096

struct _SiftCallSums
{
  SiftLeafSums *list;
  guint32 *nodes; /* for each of its items, where that ends */
};

/* Where a sum ends, in one number that sorts: its group's place above its node of the atlas. */
typedef guint64 Ending;

typedef struct
{
  SiftCallTree *tree;
  const SiftCallAtlas *atlas;
  guint32 n_groups;
  guint32 *path;        /* by the atlas's depth: the tree's nodes that lead to the latest sum */
  guint32 *n_undecided; /* likewise: those up to there that no stack has called so far, though some can */
  guint8 *is_called;
} Cutter;

static inline Ending
get_ending (const SiftLeafSums *sums, guint32 i)
{
  return sift_id_pair (sums->items[i].group,
                       g_array_index (sums->atlas->leaves, SiftAtlasLeaf, sums->items[i].leaf).node);
}

/* The node that the paths to @ending and to @previous, which is not later, part at. */
static guint32
find_fork (const SiftCallAtlas *atlas, Ending ending, Ending previous)
{
  guint32 node = ending >> 32 == previous >> 32 ? (guint32) ending : 0;

  while (node > (guint32) previous)
    node = atlas->nodes[node].parent;
  return node;
}

/* Adds the nodes that lead to @ending but not to @previous, and returns the last. Until all are there, a
 * function's label is the atlas's, counted on from the groups'. */
static guint32
add_path (Cutter *cutter, Ending ending, Ending previous)
{
  SiftCallTree *self = cutter->tree;
  const SiftAtlasNode *sources = cutter->atlas->nodes;
  guint32 group = (guint32) (ending >> 32);
  guint32 fork = find_fork (cutter->atlas, ending, previous);
  guint32 last_depth = sources[(guint32) ending].depth;

  if (group != previous >> 32)
    {
      cutter->path[0] = self->n_nodes++;
      self->nodes[cutter->path[0]] = (SiftCallNode){ .label = group, .depth = 1 };
    }
  for (guint32 node = (guint32) ending; node != fork; node = sources[node].parent)
    cutter->path[sources[node].depth] = node;
  for (guint32 depth = sources[fork].depth + 1; depth <= last_depth; depth++)
    {
      const SiftAtlasNode *source = &sources[cutter->path[depth]];

      cutter->path[depth] = self->n_nodes++;
      cutter->n_undecided[depth] = cutter->n_undecided[depth - 1] + (source->is_inlined && source->is_called);
      self->nodes[cutter->path[depth]] = (SiftCallNode){ .label = cutter->n_groups + source->label,
                                                         .parent = cutter->path[depth - 1],
                                                         .depth = depth + (group != 0),
                                                         .is_inlined = source->is_inlined };
    }
  return cutter->path[last_depth];
}

/* The node for what has no frames below @parent. It comes before any other, and its label after the groups'.
 */
static guint32
add_no_stack (Cutter *cutter, guint32 parent)
{
  SiftCallTree *self = cutter->tree;

  if (self->n_nodes == parent + 1)
    self->nodes[self->n_nodes++] = (SiftCallNode){ .label = cutter->n_groups - 1,
                                                   .parent = parent,
                                                   .depth = self->nodes[parent].depth + 1 };
  return parent + 1;
}

/* Few nodes are inlined in some stacks and called in others, so few stacks are walked again. */
static void
decide_inlining (Cutter *cutter, guint32 stack, guint32 last_depth)
{
  guint32 n_decided = 0;

  if (cutter->n_undecided[last_depth] == 0)
    return;
  sift_call_atlas_list_calls (cutter->atlas, stack, cutter->is_called);
  for (guint32 depth = 1; depth <= last_depth; depth++)
    {
      SiftCallNode *node = &cutter->tree->nodes[cutter->path[depth]];

      if (node->is_inlined && cutter->is_called[depth])
        {
          node->is_inlined = FALSE;
          n_decided++;
        }
      cutter->n_undecided[depth] -= n_decided;
    }
}

static gsize
count_nodes (const SiftLeafSums *sums)
{
  const SiftAtlasNode *nodes = sums->atlas->nodes;
  Ending previous = 0;
  gsize count = 0;

  for (guint32 i = 0; i < sums->count; previous = get_ending (sums, i++))
    count += nodes[(guint32) get_ending (sums, i)].depth -
             nodes[find_fork (sums->atlas, get_ending (sums, i), previous)].depth;
  return count;
}

static gboolean
cut_nodes (SiftCallTree *self, GCancellable *cancellable)
{
  const SiftLeafSums *sums = self->sums->list;
  const SiftCallAtlas *atlas = sums->atlas;
  g_autofree guint32 *path = g_new0 (guint32, atlas->n_levels);
  g_autofree guint32 *n_undecided = g_new0 (guint32, atlas->n_levels);
  g_autofree guint8 *is_called = g_new0 (guint8, atlas->n_levels);
  Cutter cutter = { self, atlas, self->labels->len, path, n_undecided, is_called };
  Ending previous = 0;

  self->nodes = g_new (SiftCallNode, 2 * (gsize) cutter.n_groups + count_nodes (sums));
  self->nodes[self->n_nodes++] = (SiftCallNode){ .parent = SIFT_NONE };
  self->sums->nodes = g_new (guint32, sums->count);
  for (guint32 i = 0; i < sums->count; previous = get_ending (sums, i++))
    {
      const SiftLeafSum *sum = &sums->items[i];
      const SiftAtlasLeaf *leaf = sift_array_at (atlas->leaves, SiftAtlasLeaf, sum->leaf);
      guint32 last = add_path (&cutter, get_ending (sums, i), previous);
      SiftCallNode *node;

      if (leaf->node == 0 && self->options.names_no_stack)
        last = add_no_stack (&cutter, last);
      self->sums->nodes[i] = last;
      node = &self->nodes[last];
      node->cost = node->own_cost = sift_add_costs (node->own_cost, sum->cost);
      node->n_samples += sum->n_samples;
      decide_inlining (&cutter, leaf->stack, atlas->nodes[leaf->node].depth);
      if (i % SUMS_BETWEEN_CHECKS == 0 && g_cancellable_is_cancelled (cancellable))
        return FALSE;
    }
  return TRUE;
}

/* Also adds the labels of functions, and gives each node its own. */
static void
add_up (SiftCallTree *self, const SiftCallAtlas *atlas)
{
  guint32 n_groups = self->labels->len;
  g_autoptr (SiftIdTable) places =
      sift_id_table_new_for (sizeof (guint32), n_groups + atlas->labels->len, self->n_nodes);
  g_autofree guint32 *order = NULL;

  self->nodes[0].end = self->n_nodes;
  self->n_levels = 1;
  for (guint32 i = self->n_nodes - 1; i > 0; i--)
    {
      SiftCallNode *node = &self->nodes[i];
      SiftCallNode *parent = &self->nodes[node->parent];

      node->end = MAX (node->end, i + 1);
      node->label = sift_id_table_add (places, node->label);
      parent->cost = sift_add_costs (parent->cost, node->cost);
      parent->n_samples += node->n_samples;
      parent->end = MAX (parent->end, node->end);
      self->n_levels = MAX (self->n_levels, node->depth + 1);
    }
  order = sift_id_table_sort (places);
  for (guint32 i = 0; i < places->count; i++)
    {
      guint32 label = (guint32) places->ids[order[i]];

      *(guint32 *) sift_id_table_at (places, order[i]) =
          label < n_groups
              ? label
              : sift_array_add (self->labels, sift_array_at (atlas->labels, SiftCallLabel, label - n_groups));
    }
  for (guint32 i = 1; i < self->n_nodes; i++)
    self->nodes[i].label = *(guint32 *) sift_id_table_at (places, self->nodes[i].label);
}

SiftCallTree *
sift_call_tree_new (const SiftSelection *selection,
                    const SiftStackSet *stacks,
                    const SiftCallTreeOptions *options,
                    GCancellable *cancellable,
                    GError **error)
{
  SiftCallAtlas *atlas = sift_call_atlas_obtain (selection, stacks, options, cancellable);
  g_autoptr (SiftCallTree) self = NULL;

  if (atlas != NULL)
    {
      self = g_new (SiftCallTree, 1);
      *self = (SiftCallTree){ selection->index, *options, .sums = g_new0 (SiftCallSums, 1) };
      self->sums->list = sift_leaf_sums_new (selection, atlas, options);
      self->labels = g_array_copy (self->sums->list->labels);
      if (options->names_no_stack)
        sift_array_add (self->labels, &(SiftCallLabel){ SIFT_CALL_NO_STACK, "" });
    }
  if (self == NULL || !cut_nodes (self, cancellable))
    {
      g_cancellable_set_error_if_cancelled (cancellable, error);
      return NULL;
    }
  add_up (self, atlas);
  return g_steal_pointer (&self);
}

void
sift_call_tree_free (SiftCallTree *self)
{
  if (self->sums != NULL)
    {
      sift_leaf_sums_free (self->sums->list);
      g_free (self->sums->nodes);
    }
  g_free (self->sums);
  g_free (self->nodes);
  g_array_unref (self->labels);
  g_free (self);
}

guint32
sift_call_tree_find_row (const SiftCallTree *self, guint32 row)
{
  guint32 item = sift_leaf_sums_find_row (self->sums->list, row);

  return item != SIFT_NONE ? self->sums->nodes[item] : SIFT_NONE;
}

SiftCallTreeOptions
sift_call_tree_options_for_export (const SiftSelection *selection)
{
  return (SiftCallTreeOptions){ .event = sift_selection_get_shown_event (selection),
                                .is_grouped = TRUE,
                                .group_key = SIFT_KEY_COMM };
}

GPtrArray *
sift_call_tree_list_texts (const SiftCallTree *self)
{
  GPtrArray *texts = g_ptr_array_new_full (self->labels->len, g_free);

  for (guint32 i = 0; i < self->labels->len; i++)
    g_ptr_array_add (texts, sift_call_label_dup_text (sift_call_tree_get_label (self, i)));
  return texts;
}
