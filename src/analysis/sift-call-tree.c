/* Samples are summed by group and stack, so that each distinct stack is walked only once. The walks make
 * drafts of nodes, each after its parent, and a few passes over those put them in order. */

#include "analysis/sift-call-tree.h"

#include "util/sift-id-table.h"

#define STACKS_BETWEEN_CHECKS 256

typedef struct
{
  guint64 cost;
  guint32 n_samples;
  guint32 group; /* its label, or 0 */
} StackSum;

/* Its sums are of the stacks that end there. */
typedef struct
{
  guint64 cost;
  guint32 n_samples;
  gboolean is_called; /* it is not inlined in some sample */
  guint32 last_label; /* of the child that was last gone to, which saves most look-ups */
  guint32 last_child;
} Draft;

/* One function of a frame. */
typedef struct
{
  guint32 label;
  gboolean is_called;
} Step;

/* A frame's steps, from the innermost. */
typedef struct
{
  guint32 first;
  guint32 count;
} Steps;

typedef struct
{
  const SiftStackSet *stacks;
  const SiftCallTreeOptions *options;
  SiftCallLabels *labels;
  SiftIdTable *sums; /* a stack or SIFT_NONE → StackSum of its first group; (group, stack) for the others */
  SiftIdTable *frames; /* → Steps */
  GArray *steps;
  SiftIdTable *drafts; /* (parent, label) → Draft */
} Builder;

/* A damaged file can have any periods, and a sum that wrapped round would be less than its parts. */
static inline guint64
add_costs (guint64 a, guint64 b)
{
  return a + MIN (b, G_MAXUINT64 - a);
}

static inline void
add_sample (Builder *builder, gboolean is_by_cpu, guint32 state, guint16 cpu, guint32 stack_row, guint64 cost)
{
  const SiftCallTreeOptions *options = builder->options;
  guint32 group = options->is_grouped ? sift_call_labels_add_group (builder->labels, options->group_key,
                                                                    is_by_cpu ? cpu : state)
                                      : 0;
  guint32 stack = stack_row != SIFT_NONE ? builder->stacks->stack_of_row[stack_row] : SIFT_NONE;
  StackSum *sum = sift_id_table_get (builder->sums, stack);

  if (sum->n_samples > 0 && sum->group != group)
    sum = sift_id_table_get (builder->sums, sift_id_pair (group, stack));
  sum->group = group;
  sum->cost = add_costs (sum->cost, options->counts_samples ? 1 : cost);
  sum->n_samples++;
}

static void
add_samples (Builder *builder, const SiftSelection *selection)
{
  const SiftIndex *index = selection->index;
  const SiftRows *rows = &index->rows;
  guint32 event = builder->options->event;
  gboolean is_by_cpu = sift_key_get_info (builder->options->group_key)->scope == SIFT_SCOPE_CPU;

  for (guint32 i = 0; i < selection->n_rows && event < index->events->len; i++)
    {
      guint32 row = selection->rows[i];

      if (rows->event[row] == event)
        add_sample (builder, is_by_cpu, rows->state[row], rows->cpu[row], row, rows->cost[row]);
    }
  for (guint i = 0; i < selection->waits->len && event >= index->events->len; i++)
    {
      const SiftWaitPiece *piece = sift_selection_get_piece (selection, i);
      const SiftWait *wait = sift_index_get_wait (index, piece->wait);

      if (sift_index_is_wait_of (index, wait, event))
        add_sample (builder, is_by_cpu, wait->state, wait->cpu, wait->stack_row,
                    piece->end_ns - piece->start_ns);
    }
}

static Steps
get_steps (Builder *builder, guint32 frame)
{
  Steps *steps = sift_id_table_get (builder->frames, frame);

  if (G_LIKELY (steps->count > 0))
    return *steps;
  steps->first = builder->steps->len;
  for (guint32 id = sift_stack_set_get_frame (builder->stacks, frame)->site; id != SIFT_NONE; steps->count++)
    {
      const SiftSite *site = sift_stack_set_get_site (builder->stacks, id);

      id = site->inlined_at;
      sift_array_add (
          builder->steps,
          &(Step){ sift_call_labels_add_function (builder->labels, site->function), id == SIFT_NONE });
    }
  return *steps;
}

static inline Draft *
get_draft (const Builder *builder, guint32 draft)
{
  return (Draft *) builder->drafts->items + draft;
}

static inline guint32
descend (Builder *builder, guint32 draft, Step step)
{
  guint32 child = get_draft (builder, draft)->last_child;

  if (builder->options->collapses_recursion && (guint32) builder->drafts->ids[draft] == step.label)
    child = draft;
  else if (get_draft (builder, draft)->last_label != step.label)
    {
      child = sift_id_table_add (builder->drafts, sift_id_pair (draft, step.label));
      get_draft (builder, draft)->last_label = step.label;
      get_draft (builder, draft)->last_child = child;
    }
  get_draft (builder, child)->is_called |= step.is_called;
  return child;
}

static void
add_stack (Builder *builder, guint32 stack_id, const StackSum *sum)
{
  gboolean is_bottom_up = builder->options->is_bottom_up;
  SiftStack stack =
      stack_id != SIFT_NONE ? sift_stack_set_get_stack (builder->stacks, stack_id) : (SiftStack){ 0 };
  guint32 draft = sum->group != 0 ? descend (builder, 0, (Step){ sum->group, TRUE }) : 0;
  Draft *last;

  for (guint32 i = 0; i < stack.depth; i++)
    {
      Steps steps = get_steps (builder, stack.frames[is_bottom_up ? i : stack.depth - 1 - i]);

      for (guint32 j = 0; j < steps.count; j++)
        draft = descend (
            builder, draft,
            g_array_index (builder->steps, Step, steps.first + (is_bottom_up ? j : steps.count - 1 - j)));
    }
  last = get_draft (builder, draft);
  last->cost = add_costs (last->cost, sum->cost);
  last->n_samples += sum->n_samples;
}

static guint32
get_parent (const SiftIdTable *drafts, guint32 draft)
{
  return (guint32) (drafts->ids[draft] >> 32);
}

/* A counting sort. The root stays first, since its label is. */
static guint32 *
sort_by_label (const SiftIdTable *drafts, const guint32 *place_of_label, guint n_labels)
{
  g_autofree guint32 *starts = g_new0 (guint32, (gsize) n_labels + 1);
  guint32 *order = g_new0 (guint32, drafts->count);

  for (guint32 draft = 0; draft < drafts->count; draft++)
    starts[place_of_label[(guint32) drafts->ids[draft]] + 1]++;
  for (guint label = 1; label < n_labels; label++)
    starts[label] += starts[label - 1];
  for (guint32 draft = 0; draft < drafts->count; draft++)
    order[starts[place_of_label[(guint32) drafts->ids[draft]]]++] = draft;
  return order;
}

/* Each draft's place in preorder, given their @order among siblings. */
static guint32 *
find_places (const SiftIdTable *drafts, const guint32 *order)
{
  g_autofree guint32 *n_descendants = g_new0 (guint32, drafts->count);
  g_autofree guint32 *n_placed = g_new0 (guint32, drafts->count);
  guint32 *places = g_new0 (guint32, drafts->count);

  for (guint32 draft = drafts->count - 1; draft > 0; draft--)
    n_descendants[get_parent (drafts, draft)] += 1 + n_descendants[draft];
  for (guint32 i = 1; i < drafts->count; i++)
    {
      guint32 parent = get_parent (drafts, order[i]);

      places[order[i]] = 1 + n_placed[parent];
      n_placed[parent] += 1 + n_descendants[order[i]];
    }
  for (guint32 draft = 1; draft < drafts->count; draft++)
    places[draft] += places[get_parent (drafts, draft)];
  return places;
}

static void
make_nodes (SiftCallTree *self, const SiftIdTable *drafts, const guint32 *place_of_label)
{
  g_autofree guint32 *order = sort_by_label (drafts, place_of_label, self->labels->len);
  g_autofree guint32 *places = find_places (drafts, order);

  self->n_nodes = drafts->count;
  self->nodes = g_new0 (SiftCallNode, drafts->count);
  for (guint32 draft = 0; draft < drafts->count; draft++)
    {
      const Draft *sum = sift_id_table_at (drafts, draft);
      guint32 parent = draft > 0 ? places[get_parent (drafts, draft)] : SIFT_NONE;
      guint32 depth = draft > 0 ? self->nodes[parent].depth + 1 : 0;

      self->nodes[places[draft]] = (SiftCallNode){ .cost = sum->cost,
                                                   .own_cost = sum->cost,
                                                   .n_samples = sum->n_samples,
                                                   .label = place_of_label[(guint32) drafts->ids[draft]],
                                                   .parent = parent,
                                                   .end = places[draft] + 1,
                                                   .depth = depth,
                                                   .is_inlined = draft > 0 && !sum->is_called };
      self->n_levels = MAX (self->n_levels, depth + 1);
    }
}

static void
add_up (SiftCallTree *self)
{
  for (guint32 i = self->n_nodes - 1; i > 0; i--)
    {
      const SiftCallNode *node = &self->nodes[i];
      SiftCallNode *parent = &self->nodes[node->parent];

      parent->cost = add_costs (parent->cost, node->cost);
      parent->n_samples += node->n_samples;
      parent->end = MAX (parent->end, node->end);
    }
}

SiftCallTree *
sift_call_tree_new (const SiftSelection *selection,
                    const SiftStackSet *stacks,
                    const SiftCallTreeOptions *options,
                    GCancellable *cancellable,
                    GError **error)
{
  g_autoptr (SiftCallLabels) labels =
      sift_call_labels_new (selection->index, stacks, options->ignores_binaries);
  g_autoptr (SiftIdTable) sums =
      sift_id_table_new_for (sizeof (StackSum), sift_interner_get_count (stacks->stacks), selection->n_rows);
  g_autoptr (SiftIdTable) frames =
      sift_id_table_new_for (sizeof (Steps), stacks->frames->len, selection->n_rows);
  g_autoptr (GArray) steps = sift_array_new (Step);
  g_autoptr (SiftIdTable) drafts = sift_id_table_new (sizeof (Draft));
  g_autofree guint32 *place_of_label = NULL;
  Builder builder = { stacks, options, labels, sums, frames, steps, drafts };
  SiftCallTree *self;

  sift_id_table_add (drafts, sift_id_pair (SIFT_NONE, 0));
  add_samples (&builder, selection);
  for (guint32 i = 0; i < sums->count; i++)
    {
      if (i % STACKS_BETWEEN_CHECKS == 0 && g_cancellable_set_error_if_cancelled (cancellable, error))
        return NULL;
      add_stack (&builder, (guint32) sums->ids[i], sift_id_table_at (sums, i));
    }

  self = g_new (SiftCallTree, 1);
  *self =
      (SiftCallTree){ selection->index, *options, .labels = sift_call_labels_sort (labels, &place_of_label) };
  make_nodes (self, drafts, place_of_label);
  add_up (self);
  return self;
}

void
sift_call_tree_free (SiftCallTree *self)
{
  g_free (self->nodes);
  g_array_unref (self->labels);
  g_free (self);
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
