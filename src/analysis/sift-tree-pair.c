/* Each side's own tree is walked once, and its nodes are added to drafts that are found by stable names. A
 * function's call of its own clone is no call in a build that has no such clone, so it makes no node:
 *
 *   main ─► work ─► work.part.0 ─► sqrt        both become        main ─► work ─► sqrt
 *   main ─► work ────────────────► sqrt */

#include "analysis/sift-tree-pair.h"

#include <math.h>

#include "analysis/sift-preorder.h"
#include "model/sift-stable-name.h"

#define NODES_BETWEEN_CHECKS 4096
/* Of a blend's root, about. JavaScript's numbers hold it exactly. */
#define BLEND_COST 1e12

typedef struct
{
  guint64 costs[SIFT_N_SIDES];
  guint64 own_costs[SIFT_N_SIDES];
  guint32 n_samples[SIFT_N_SIDES];
  gboolean is_called;
} Draft;

typedef struct
{
  SiftTreePair *pair;
  GArray *labels;
  SiftInterner *identities; /* numbered like the labels */
  SiftIdTable *drafts;
} Builder;

static guint32
add_label (Builder *builder, SiftCallLabel label)
{
  SiftKeyType type = label.role == SIFT_CALL_FUNCTION ? SIFT_KEY_TYPE_FUNCTION : SIFT_KEY_TYPE_NAME;
  g_autofree char *name = sift_stable_name_dup (type, label.name != NULL ? label.name : "");
  g_autofree char *binary =
      sift_stable_name_dup (SIFT_KEY_TYPE_BINARY, sift_call_label_get_binary_name (&label));
  const char *key = sift_stable_name_get_key (type, name);
  g_autofree char *identity =
      g_strdup_printf ("%d %" G_GINT64_FORMAT " %d %s/%s", label.role, label.number, label.name != NULL,
                       builder->pair->ignores_binaries && *name != '\0' ? "" : binary, key);
  guint32 id = sift_interner_add (builder->identities, identity, strlen (identity));
  SiftCallLabel *kept;

  if (id == builder->labels->len)
    sift_array_add (builder->labels, &label);
  kept = sift_array_at (builder->labels, SiftCallLabel, id);
  /* Of two spellings, a filter finds both by the shorter. */
  if (kept->name != NULL && strlen (name) < strlen (kept->name))
    kept->name = g_string_chunk_insert (builder->pair->names, name);
  return id;
}

/* For a node that has the same stable name as its parent. */
static gboolean
is_part_of_parent (const SiftCallTree *tree, const SiftCallNode *node)
{
  const SiftCallNode *parent = &tree->nodes[node->parent];
  const SiftCallNode *callee = tree->options.is_bottom_up ? parent : node;
  const char *name = sift_call_tree_get_label (tree, callee->label)->name;

  return tree->options.collapses_recursion ||
         (node->label != parent->label && (callee->is_inlined || name[sift_measure_origin (name)] != '\0'));
}

/* The draft of each node. NULL if it is cancelled. */
static guint32 *
add_tree (Builder *builder, const SiftCallTree *tree, SiftSide side, GCancellable *cancellable)
{
  g_autofree guint32 *labels = g_new0 (guint32, tree->labels->len);
  g_autofree guint32 *drafts = g_new0 (guint32, tree->n_nodes);

  for (guint32 i = 0; i < tree->labels->len; i++)
    labels[i] = add_label (builder, *sift_call_tree_get_label (tree, i));
  for (guint32 i = 0; i < tree->n_nodes; i++)
    {
      const SiftCallNode *node = &tree->nodes[i];
      guint32 parent = i > 0 ? drafts[node->parent] : SIFT_NONE;
      gboolean is_folded = i > 0 && labels[node->label] == sift_draft_get_label (builder->drafts, parent) &&
                           is_part_of_parent (tree, node);
      Draft *draft;

      if (i % NODES_BETWEEN_CHECKS == 0 && g_cancellable_is_cancelled (cancellable))
        return NULL;
      drafts[i] = is_folded ? parent
                            : sift_id_table_add (builder->drafts, sift_id_pair (parent, labels[node->label]));
      draft = sift_id_table_at (builder->drafts, drafts[i]);
      draft->own_costs[side] = sift_add_costs (draft->own_costs[side], node->own_cost);
      draft->is_called |= !node->is_inlined;
      if (is_folded)
        continue;
      draft->costs[side] = sift_add_costs (draft->costs[side], node->cost);
      draft->n_samples[side] += node->n_samples;
    }
  return g_steal_pointer (&drafts);
}

static SiftCallTree *
new_tree (const SiftCallTree *like, GArray *labels, guint32 n_nodes)
{
  SiftCallTree *tree = g_new (SiftCallTree, 1);

  *tree = (SiftCallTree){ like->index, like->options, g_new0 (SiftCallNode, n_nodes), n_nodes,
                          .labels = g_array_ref (labels) };
  return tree;
}

static void
fill_side (SiftCallTree *tree,
           SiftSide side,
           const SiftIdTable *drafts,
           const guint32 *places,
           const guint32 *place_of_label)
{
  SiftCallNode *nodes = tree->nodes;

  for (guint32 i = 0; i < drafts->count; i++)
    {
      const Draft *draft = sift_id_table_at (drafts, i);
      guint32 parent = i > 0 ? places[sift_draft_get_parent (drafts, i)] : SIFT_NONE;

      nodes[places[i]] = (SiftCallNode){
        .cost = draft->costs[side],
        .own_cost = draft->own_costs[side],
        .n_samples = draft->n_samples[side],
        .label = place_of_label[sift_draft_get_label (drafts, i)],
        .parent = parent,
        .end = places[i] + 1,
        .depth = i > 0 ? nodes[parent].depth + 1 : 0,
        .is_inlined = !draft->is_called,
      };
      tree->n_levels = MAX (tree->n_levels, nodes[places[i]].depth + 1);
    }
  for (guint32 i = tree->n_nodes - 1; i > 0; i--)
    nodes[nodes[i].parent].end = MAX (nodes[nodes[i].parent].end, nodes[i].end);
}

static void
make_sides (const Builder *builder)
{
  SiftTreePair *self = builder->pair;
  g_autofree guint32 *place_of_label = NULL;
  g_autoptr (GArray) labels = sift_call_label_sort_all (builder->labels, &place_of_label);
  g_autofree guint32 *places = sift_preorder_find_places (builder->drafts, place_of_label, labels->len);

  for (SiftSide side = 0; side < SIFT_N_SIDES; side++)
    fill_side (self->sides[side] = new_tree (self->later, labels, builder->drafts->count), side,
               builder->drafts, places, place_of_label);
  for (guint32 i = 0; i < self->later->n_nodes; i++)
    self->node_of_later[i] = places[self->node_of_later[i]];
}

static SiftCallTree *
new_own_tree (const SiftComparison *comparison,
              const SiftScale *scale,
              SiftSide side,
              SiftCallTreeOptions options,
              GCancellable *cancellable)
{
  options.event = scale->events[side];
  if (options.group_key == SIFT_KEY_TID)
    options.group_key = SIFT_KEY_COMM;
  return sift_call_tree_new (comparison->selections[side], comparison->stacks[side], &options, cancellable,
                             NULL);
}

SiftTreePair *
sift_tree_pair_new (const SiftComparison *comparison,
                    const SiftScale *scale,
                    const SiftCallTreeOptions *options,
                    GCancellable *cancellable)
{
  g_autoptr (SiftTreePair) self = g_new (SiftTreePair, 1);
  g_autoptr (GArray) labels = sift_array_new (SiftCallLabel);
  g_autoptr (SiftInterner) identities = sift_interner_new ();
  g_autoptr (SiftIdTable) drafts = sift_id_table_new (sizeof (Draft));
  g_autoptr (SiftCallTree) earlier = new_own_tree (comparison, scale, SIFT_BEFORE, *options, cancellable);
  g_autofree guint32 *node_of_earlier = NULL;
  Builder builder = { self, labels, identities, drafts };

  *self = (SiftTreePair){
    .scale = *scale,
    .stacks = { comparison->stacks[SIFT_BEFORE], comparison->stacks[SIFT_AFTER] },
    .ignores_binaries = comparison->ignores_binaries,
    .names = g_string_chunk_new (1024),
    .later = new_own_tree (comparison, scale, SIFT_AFTER, *options, cancellable),
  };
  if (earlier == NULL || self->later == NULL ||
      (self->node_of_later = add_tree (&builder, self->later, SIFT_AFTER, cancellable)) == NULL)
    return NULL;
  node_of_earlier = add_tree (&builder, earlier, SIFT_BEFORE, cancellable);
  if (node_of_earlier == NULL)
    return NULL;
  make_sides (&builder);
  return g_steal_pointer (&self);
}

void
sift_tree_pair_free (SiftTreePair *self)
{
  for (SiftSide side = 0; side < SIFT_N_SIDES; side++)
    g_clear_pointer (&self->sides[side], sift_call_tree_free);
  g_clear_pointer (&self->later, sift_call_tree_free);
  g_string_chunk_free (self->names);
  g_free (self->node_of_later);
  g_free (self);
}

SiftCallTree *
sift_tree_pair_blend (const SiftTreePair *self)
{
  const SiftCallTree *after = self->sides[SIFT_AFTER];
  const SiftCallNode *before = self->sides[SIFT_BEFORE]->nodes;
  SiftCallTree *blend = new_tree (after, after->labels, after->n_nodes);
  double totals[] = { (double) MAX (before[0].cost, 1), (double) MAX (after->nodes[0].cost, 1) };

  if (self->scale.is_absolute)
    totals[SIFT_BEFORE] = totals[SIFT_AFTER] = MAX (totals[SIFT_BEFORE], totals[SIFT_AFTER]);
  blend->n_levels = after->n_levels;
  for (guint32 i = 0; i < blend->n_nodes; i++)
    {
      SiftCallNode *node = &blend->nodes[i];

      *node = after->nodes[i];
      node->cost = node->own_cost = (guint64) ceil (
          BLEND_COST / 2 *
          ((double) before[i].own_cost / totals[SIFT_BEFORE] + (double) node->own_cost / totals[SIFT_AFTER]));
    }
  for (guint32 i = blend->n_nodes - 1; i > 0; i--)
    {
      SiftCallNode *parent = &blend->nodes[blend->nodes[i].parent];

      parent->cost = sift_add_costs (parent->cost, blend->nodes[i].cost);
    }
  return blend;
}

guint32
sift_tree_pair_find_row (const SiftTreePair *self, guint32 row)
{
  guint32 node = sift_call_tree_find_row (self->later, row);

  return node != SIFT_NONE ? self->node_of_later[node] : SIFT_NONE;
}
