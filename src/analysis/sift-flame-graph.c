#include "analysis/sift-flame-graph.h"

#include "analysis/sift-name-search.h"

static int
compare_costs (gconstpointer a, gconstpointer b, gpointer tree)
{
  const SiftCallNode *nodes = ((const SiftCallTree *) tree)->nodes;

  return SIFT_COMPARE (nodes[*(const guint32 *) b].cost, nodes[*(const guint32 *) a].cost);
}

static void
find_matches (SiftFlameGraph *self, const SiftNameSearch *wanted)
{
  SiftCallTree *tree = self->tree;
  guint32 end_of_find = 0;

  self->is_match = g_new0 (guint8, tree->labels->len);
  self->hits = sift_array_new (guint32);
  self->finds = sift_array_new (guint32);
  for (guint32 i = 0; i < tree->labels->len; i++)
    {
      const SiftCallLabel *label = sift_call_tree_get_label (tree, i);

      self->is_match[i] = label->role == SIFT_CALL_FUNCTION &&
                          (sift_name_search_finds (wanted, label->name) ||
                           sift_name_search_finds (wanted, sift_call_label_get_binary_name (label)));
    }
  for (guint32 node = 0; node < tree->n_nodes; node++)
    {
      if (!self->is_match[tree->nodes[node].label])
        continue;
      sift_array_add (self->hits, &node);
      if (node >= end_of_find)
        sift_array_add (self->finds, &node);
      end_of_find = MAX (end_of_find, tree->nodes[node].end);
    }
  g_array_sort_with_data (self->finds, compare_costs, tree);
}

/* Takes @tree and @pair. */
static SiftFlameGraph *
new_graph (SiftCallTree *tree, SiftTreePair *pair, const SiftStackSet *stacks, const char *search)
{
  g_autoptr (SiftNameSearch) wanted = search != NULL ? sift_name_search_new (search) : NULL;
  SiftFlameGraph *self = g_atomic_rc_box_new (SiftFlameGraph);

  *self = (SiftFlameGraph){ tree, stacks, wanted != NULL ? g_strdup (search) : NULL, .pair = pair };
  if (wanted != NULL)
    find_matches (self, wanted);
  return self;
}

SiftFlameGraph *
sift_flame_graph_new (const SiftSelection *selection,
                      const SiftStackSet *stacks,
                      const SiftCallTreeOptions *options,
                      const char *search,
                      GCancellable *cancellable)
{
  SiftCallTree *tree = sift_call_tree_new (selection, stacks, options, cancellable, NULL);

  if (tree != NULL && tree->nodes[0].cost == 0 && !sift_call_tree_is_of_waits (tree))
    {
      SiftCallTreeOptions counting = *options;

      counting.counts_samples = TRUE;
      sift_call_tree_free (tree);
      tree = sift_call_tree_new (selection, stacks, &counting, cancellable, NULL);
    }
  return tree != NULL ? new_graph (tree, NULL, stacks, search) : NULL;
}

SiftFlameGraph *
sift_flame_graph_new_of_both (const SiftComparison *comparison,
                              const SiftScale *scale,
                              const SiftCallTreeOptions *options,
                              const char *search,
                              GCancellable *cancellable)
{
  SiftTreePair *pair = sift_tree_pair_new (comparison, scale, options, cancellable);

  return pair != NULL ? new_graph (sift_tree_pair_blend (pair), pair, pair->stacks[SIFT_AFTER], search)
                      : NULL;
}

SiftFlameGraph *
sift_flame_graph_ref (SiftFlameGraph *self)
{
  return g_atomic_rc_box_acquire (self);
}

static void
clear (gpointer data)
{
  SiftFlameGraph *self = data;

  sift_call_tree_free (self->tree);
  g_clear_pointer (&self->pair, sift_tree_pair_free);
  g_free (self->search);
  g_free (self->is_match);
  g_clear_pointer (&self->hits, g_array_unref);
  g_clear_pointer (&self->finds, g_array_unref);
}

void
sift_flame_graph_unref (SiftFlameGraph *self)
{
  g_atomic_rc_box_release_full (self, clear);
}

gboolean
sift_flame_graph_get_function (const SiftFlameGraph *self, guint32 node, SiftFunctionKey *function)
{
  const SiftCallLabel *label = sift_flame_graph_get_label (self, node);

  *function = sift_call_label_get_function (label);
  return label->role == SIFT_CALL_FUNCTION;
}

SiftFlameStyle
sift_flame_graph_get_style (const SiftFlameGraph *self, guint32 node)
{
  SiftChange change;

  if (self->pair == NULL)
    return sift_flame_style_of_label (sift_flame_graph_get_label (self, node),
                                      self->tree->nodes[node].is_inlined);
  change = sift_tree_pair_get_change (self->pair, node);
  return sift_flame_style_of_change (&change, &self->pair->scale);
}

/* @nodes have the shape of its tree. */
static guint64
sum_matches (const SiftFlameGraph *self, const SiftCallNode *nodes, guint32 node)
{
  guint64 sum = 0;

  for (guint i = 0; self->finds != NULL && i < self->finds->len; i++)
    {
      guint32 find = g_array_index (self->finds, guint32, i);

      if (find <= node && node < nodes[find].end)
        return nodes[node].cost;
      if (node < find && find < nodes[node].end)
        sum = sift_add_costs (sum, nodes[find].cost);
    }
  return sum;
}

guint64
sift_flame_graph_sum_matches (const SiftFlameGraph *self, guint32 node)
{
  return sum_matches (self, self->tree->nodes, node);
}

SiftChange
sift_flame_graph_compare_matches (const SiftFlameGraph *self)
{
  return sift_change_measure (&self->pair->scale,
                              sum_matches (self, self->pair->sides[SIFT_BEFORE]->nodes, 0),
                              sum_matches (self, self->pair->sides[SIFT_AFTER]->nodes, 0));
}

gboolean
sift_flame_graph_has_match (const SiftFlameGraph *self, guint32 first, guint32 end)
{
  guint n_hits = self->hits != NULL ? self->hits->len : 0;
  guint low = 0;

  for (guint high = n_hits; low < high;)
    {
      guint middle = low + (high - low) / 2;

      if (g_array_index (self->hits, guint32, middle) < first)
        low = middle + 1;
      else
        high = middle;
    }
  return low < n_hits && g_array_index (self->hits, guint32, low) < end;
}

guint32
sift_flame_graph_step_to_find (const SiftFlameGraph *self, guint32 node, int direction)
{
  guint n_finds = self->finds != NULL ? self->finds->len : 0;

  for (guint i = 0; i < n_finds; i++)
    if (g_array_index (self->finds, guint32, i) == node)
      return g_array_index (self->finds, guint32, (direction < 0 ? i + n_finds - 1 : i + 1) % n_finds);
  return n_finds > 0 ? g_array_index (self->finds, guint32, 0) : SIFT_NONE;
}

static guint32
find_row (const SiftFlameGraph *self, guint32 row)
{
  return self->pair != NULL ? sift_tree_pair_find_row (self->pair, row)
                            : sift_call_tree_find_row (self->tree, row);
}

SiftIdTable *
sift_flame_graph_trace_rows (const SiftFlameGraph *self, const GArray *rows)
{
  g_autoptr (SiftIdTable) nodes = sift_id_table_new (0);

  for (guint i = 0; i < rows->len; i++)
    for (guint32 node = find_row (self, g_array_index (rows, guint32, i));
         node != SIFT_NONE && !sift_id_table_has (nodes, node); node = self->tree->nodes[node].parent)
      sift_id_table_add (nodes, node);
  return nodes->count > 0 ? g_steal_pointer (&nodes) : NULL;
}
