/* Samples are summed by group and stack. The sums are sorted by where their stacks end in an atlas, and so
 * the paths to them, each without what it shares with the one before, are the tree's nodes in preorder. */

#include "analysis/sift-call-tree.h"

#include "analysis/sift-call-atlas.h"
#include "util/sift-sort.h"

#define SUMS_BETWEEN_CHECKS 4096

typedef struct
{
  guint64 cost;
  guint32 n_samples;
  guint32 group; /* its label, or 0 */
} StackSum;

struct _SiftCallSums
{
  const SiftStackSet *stacks;
  SiftCallLabels *groups;
  SiftIdTable *table; /* a stack or SIFT_NONE → StackSum of its first group; (group, stack) for the others */
  guint32 *nodes;     /* for each of those, where it ends */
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

static inline guint32
get_group_id (const SiftCallTreeOptions *options, guint32 state, guint16 cpu)
{
  return sift_key_get_info (options->group_key)->scope == SIFT_SCOPE_CPU ? cpu : state;
}

static inline void
add_sample (SiftCallTree *self, guint32 group, guint32 stack, guint64 cost)
{
  StackSum *sum = sift_id_table_get (self->sums->table, stack);

  if (sum->n_samples > 0 && sum->group != group)
    sum = sift_id_table_get (self->sums->table, sift_id_pair (group, stack));
  sum->group = group;
  sum->cost = sift_add_costs (sum->cost, self->options.counts_samples ? 1 : cost);
  sum->n_samples++;
}

static inline guint32
add_group (SiftCallTree *self, guint32 state, guint16 cpu)
{
  return sift_call_labels_add_group (self->sums->groups, self->options.group_key,
                                     get_group_id (&self->options, state, cpu));
}

static void
add_samples (SiftCallTree *self, const SiftSelection *selection)
{
  const SiftIndex *index = selection->index;
  const SiftRows *rows = &index->rows;
  const guint32 *stack_of_row = self->sums->stacks->stack_of_row;
  guint32 event = self->options.event;
  gboolean is_grouped = self->options.is_grouped;

  for (guint32 i = 0; i < selection->n_rows && event < index->events->len; i++)
    {
      guint32 row = selection->rows[i];

      if (rows->event[row] == event)
        add_sample (self, is_grouped ? add_group (self, rows->state[row], rows->cpu[row]) : 0,
                    stack_of_row[row], rows->cost[row]);
    }
  for (guint i = 0; i < selection->waits->len && event >= index->events->len; i++)
    {
      const SiftWaitPiece *piece = sift_selection_get_piece (selection, i);
      const SiftWait *wait = sift_index_get_wait (index, piece->wait);

      if (sift_index_is_wait_of (index, wait, event))
        add_sample (self, is_grouped ? add_group (self, wait->state, wait->cpu) : 0,
                    wait->stack_row != SIFT_NONE ? stack_of_row[wait->stack_row] : SIFT_NONE,
                    piece->end_ns - piece->start_ns);
    }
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
count_nodes (const SiftCallAtlas *atlas, const Ending *endings, const guint32 *order, guint32 n_endings)
{
  Ending previous = 0;
  gsize count = 0;

  for (guint32 i = 0; i < n_endings; previous = endings[order[i++]])
    count += atlas->nodes[(guint32) endings[order[i]]].depth -
             atlas->nodes[find_fork (atlas, endings[order[i]], previous)].depth;
  return count;
}

static gboolean
cut_nodes (SiftCallTree *self,
           const SiftCallAtlas *atlas,
           const guint32 *place_of_group,
           GCancellable *cancellable)
{
  const SiftIdTable *sums = self->sums->table;
  g_autofree Ending *endings = g_new0 (Ending, (gsize) sums->count + 1);
  g_autofree guint32 *order = sift_new_indices (sums->count);
  g_autofree guint32 *path = g_new0 (guint32, atlas->n_levels);
  g_autofree guint32 *n_undecided = g_new0 (guint32, atlas->n_levels);
  g_autofree guint8 *is_called = g_new0 (guint8, atlas->n_levels);
  Cutter cutter = { self, atlas, self->labels->len, path, n_undecided, is_called };
  Ending previous = 0;

  for (guint32 i = 0; i < sums->count; i++)
    endings[i] = sift_id_pair (place_of_group[((const StackSum *) sift_id_table_at (sums, i))->group],
                               sift_call_atlas_get_leaf (atlas, (guint32) sums->ids[i]));
  sift_sort_indices (order, sums->count, endings);
  self->nodes =
      g_new (SiftCallNode, 2 * (gsize) cutter.n_groups + count_nodes (atlas, endings, order, sums->count));
  self->nodes[self->n_nodes++] = (SiftCallNode){ .parent = SIFT_NONE };
  self->sums->nodes = g_new (guint32, sums->count);
  for (guint32 i = 0; i < sums->count; previous = endings[order[i++]])
    {
      const StackSum *sum = sift_id_table_at (sums, order[i]);
      guint32 leaf = (guint32) endings[order[i]];
      guint32 last = add_path (&cutter, endings[order[i]], previous);
      SiftCallNode *node;

      if (leaf == 0 && self->options.names_no_stack)
        last = add_no_stack (&cutter, last);
      self->sums->nodes[order[i]] = last;
      node = &self->nodes[last];
      node->cost = node->own_cost = sift_add_costs (node->own_cost, sum->cost);
      node->n_samples += sum->n_samples;
      decide_inlining (&cutter, (guint32) sums->ids[order[i]], atlas->nodes[leaf].depth);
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
  g_autoptr (SiftCallTree) self = g_new (SiftCallTree, 1);
  g_autoptr (SiftCallAtlas) atlas = NULL;
  g_autofree guint32 *place_of_group = NULL;
  SiftCallSums sums = {
    stacks,
    sift_call_labels_new (selection->index, stacks, options->ignores_binaries),
    sift_id_table_new_for (sizeof (StackSum), sift_interner_get_count (stacks->stacks), selection->n_rows),
  };

  *self = (SiftCallTree){ selection->index, *options, .sums = g_memdup2 (&sums, sizeof sums) };
  add_samples (self, selection);
  self->labels = sift_call_labels_sort (sums.groups, &place_of_group);
  if (options->names_no_stack)
    sift_array_add (self->labels, &(SiftCallLabel){ SIFT_CALL_NO_STACK, "" });
  atlas =
      sift_call_atlas_obtain (self->index, stacks, options, sums.table->ids, sums.table->count, cancellable);
  if (atlas == NULL || !cut_nodes (self, atlas, place_of_group, cancellable))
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
  sift_call_labels_free (self->sums->groups);
  sift_id_table_free (self->sums->table);
  g_free (self->sums->nodes);
  g_free (self->sums);
  g_free (self->nodes);
  g_array_unref (self->labels);
  g_free (self);
}

guint32
sift_call_tree_find_row (const SiftCallTree *self, guint32 row)
{
  const SiftCallSums *sums = self->sums;
  const SiftRows *rows = &self->index->rows;
  guint32 stack = sums->stacks->stack_of_row[row];
  guint32 place = stack != SIFT_NONE ? sift_id_table_find (sums->table, stack) : SIFT_NONE;

  if (place != SIFT_NONE && self->options.is_grouped)
    {
      guint32 group = sift_call_labels_find_group (
          sums->groups, get_group_id (&self->options, rows->state[row], rows->cpu[row]));

      if (((const StackSum *) sift_id_table_at (sums->table, place))->group != group)
        place = sift_id_table_find (sums->table, sift_id_pair (group, stack));
    }
  return place != SIFT_NONE ? sums->nodes[place] : SIFT_NONE;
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
    g_ptr_array_add (texts, sift_call_label_dup_text (sift_call_tree_get_label (self, i), self->index));
  return texts;
}
