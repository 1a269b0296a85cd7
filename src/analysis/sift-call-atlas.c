/* Walking the stacks makes drafts of nodes, each after its parent, and a few passes put those in order. */

#include "analysis/sift-call-atlas.h"

#include "analysis/sift-preorder.h"
#include "util/sift-groups.h"

#define STACKS_BETWEEN_CHECKS 256
/* Whoever has a sample for one in so many of a set's stacks merges them all, for those who come later. */
#define SHARE_WORTH_KEEPING 4

typedef struct
{
  guint32 last_label; /* of the child that was last gone to, which saves most look-ups */
  guint32 last_child;
  guint8 is_called;
  guint8 is_inlined;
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
  SiftCallAtlas *atlas;
  SiftCallLabels *labels;
  SiftIdTable *drafts; /* (parent, label) → Draft */
} Builder;

static Steps
get_steps (Builder *builder, guint32 frame)
{
  SiftCallAtlas *self = builder->atlas;
  Steps *steps = sift_id_table_get (self->frames, frame);

  if (G_LIKELY (steps->count > 0))
    return *steps;
  steps->first = self->steps->len;
  for (guint32 id = sift_stack_set_get_frame (self->stacks, frame)->site; id != SIFT_NONE; steps->count++)
    {
      const SiftSite *site = sift_stack_set_get_site (self->stacks, id);

      id = site->inlined_at;
      sift_array_add (self->steps, &(Step){ sift_call_labels_add_function (builder->labels, site->function),
                                            id == SIFT_NONE });
    }
  return *steps;
}

/* These two count in the direction of the tree. */
static inline guint32
get_frame (const SiftCallAtlas *self, SiftStack stack, guint32 i)
{
  return stack.frames[self->is_bottom_up ? i : stack.depth - 1 - i];
}

static inline Step
get_step (const SiftCallAtlas *self, Steps steps, guint32 i)
{
  return g_array_index (self->steps, Step, steps.first + (self->is_bottom_up ? i : steps.count - 1 - i));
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

  if (builder->atlas->collapses_recursion && (guint32) builder->drafts->ids[draft] == step.label)
    child = draft;
  else if (get_draft (builder, draft)->last_label != step.label)
    {
      child = sift_id_table_add (builder->drafts, sift_id_pair (draft, step.label));
      get_draft (builder, draft)->last_label = step.label;
      get_draft (builder, draft)->last_child = child;
    }
  get_draft (builder, child)->is_called |= step.is_called;
  get_draft (builder, child)->is_inlined |= !step.is_called;
  return child;
}

static void
add_stack (Builder *builder, guint32 id)
{
  SiftCallAtlas *self = builder->atlas;
  SiftStack stack = sift_stack_set_get_stack (self->stacks, id);
  guint32 draft = 0;

  for (guint32 i = 0; i < stack.depth; i++)
    {
      Steps steps = get_steps (builder, get_frame (self, stack, i));

      for (guint32 j = 0; j < steps.count; j++)
        draft = descend (builder, draft, get_step (self, steps, j));
    }
  *(guint32 *) sift_id_table_get (self->leaf_of_stack, id) = draft;
}

static void
make_nodes (SiftCallAtlas *self, const SiftIdTable *drafts, const guint32 *place_of_label)
{
  g_autofree guint32 *places = sift_preorder_find_places (drafts, place_of_label, self->labels->len);

  self->n_nodes = drafts->count;
  self->nodes = g_new0 (SiftAtlasNode, drafts->count);
  for (guint32 id = 0; id < drafts->count; id++)
    {
      const Draft *draft = sift_id_table_at (drafts, id);
      guint32 parent = id > 0 ? places[sift_draft_get_parent (drafts, id)] : SIFT_NONE;
      guint32 depth = id > 0 ? self->nodes[parent].depth + 1 : 0;

      self->nodes[places[id]] = (SiftAtlasNode){ place_of_label[(guint32) drafts->ids[id]], parent, depth,
                                                 draft->is_called, draft->is_inlined };
      self->n_levels = MAX (self->n_levels, depth + 1);
    }
  for (guint32 i = 0; i < self->leaf_of_stack->count; i++)
    {
      guint32 *leaf = sift_id_table_at (self->leaf_of_stack, i);

      *leaf = places[*leaf];
    }
}

/* Until this, `leaf_of_stack` has nodes. */
static void
make_leaves (SiftCallAtlas *self)
{
  SiftIdTable *table = self->leaf_of_stack;
  g_autofree guint8 *is_mixed =
      g_new0 (guint8, self->n_nodes); /* inlined in only some stacks, here or above */
  SiftGroups ending;

  sift_groups_init (&ending, self->n_nodes, (const guint32 *) table->items, NULL, table->count);
  sift_array_add (self->leaves, &(SiftAtlasLeaf){ 0, SIFT_NONE });
  for (guint32 id = 1; id < self->n_nodes; id++)
    {
      const SiftAtlasNode *node = &self->nodes[id];

      is_mixed[id] = is_mixed[node->parent] || (node->is_called && node->is_inlined);
      for (guint32 i = ending.first[id]; i < ending.first[id + 1]; i++)
        {
          if (i == ending.first[id] || is_mixed[id])
            sift_array_add (self->leaves, &(SiftAtlasLeaf){ id, (guint32) table->ids[ending.items[i]] });
          *(guint32 *) sift_id_table_at (table, ending.items[i]) = self->leaves->len - 1;
        }
    }
  sift_groups_clear (&ending);
}

/* Without @ids, it is of the first @n_ids stacks. */
static SiftCallAtlas *
new_atlas (const SiftIndex *index,
           const SiftStackSet *stacks,
           const SiftCallTreeOptions *options,
           const guint32 *ids,
           guint32 n_ids,
           GCancellable *cancellable)
{
  g_autoptr (SiftCallAtlas) self = g_atomic_rc_box_new (SiftCallAtlas);
  g_autoptr (SiftCallLabels) labels = sift_call_labels_new (index, stacks, options->ignores_binaries);
  g_autoptr (SiftIdTable) drafts = sift_id_table_new (sizeof (Draft));
  g_autofree guint32 *place_of_label = NULL;
  Builder builder = { self, labels, drafts };

  *self = (SiftCallAtlas){
    stacks,
    options->is_bottom_up,
    options->collapses_recursion,
    .leaves = sift_array_new (SiftAtlasLeaf),
    .leaf_of_stack =
        sift_id_table_new_for (sizeof (guint32), sift_interner_get_count (stacks->stacks), n_ids),
    .frames = sift_id_table_new_for (sizeof (Steps), stacks->frames->len, n_ids),
    .steps = sift_array_new (Step),
  };
  sift_id_table_add (drafts, sift_id_pair (SIFT_NONE, 0));
  for (guint32 i = 0; i < n_ids; i++)
    {
      guint32 stack = ids != NULL ? ids[i] : i;

      if (i % STACKS_BETWEEN_CHECKS == 0 && g_cancellable_is_cancelled (cancellable))
        return NULL;
      if (stack != SIFT_NONE && !sift_id_table_has (self->leaf_of_stack, stack))
        add_stack (&builder, stack);
    }
  self->labels = sift_call_labels_sort (labels, &place_of_label);
  make_nodes (self, drafts, place_of_label);
  make_leaves (self);
  if (ids != NULL)
    return g_steal_pointer (&self);
  self->leaf_of_row = g_new (guint32, index->rows.count);
  for (guint32 row = 0; row < index->rows.count; row++)
    self->leaf_of_row[row] = sift_call_atlas_find_leaf (self, stacks->stack_of_row[row]);
  return g_steal_pointer (&self);
}

static SiftCallAtlas *
new_narrow_atlas (const SiftSelection *selection,
                  const SiftStackSet *stacks,
                  const SiftCallTreeOptions *options,
                  GCancellable *cancellable)
{
  g_autofree guint32 *ids = g_new0 (guint32, (gsize) selection->n_rows + selection->waits->len + 1);
  guint32 n_ids = 0;

  for (guint32 i = 0; i < selection->n_rows; i++)
    ids[n_ids++] = stacks->stack_of_row[selection->rows[i]];
  for (guint i = 0; i < selection->waits->len; i++)
    if (sift_selection_get_stack_row (selection, i) != SIFT_NONE)
      ids[n_ids++] = stacks->stack_of_row[sift_selection_get_stack_row (selection, i)];
  return new_atlas (selection->index, stacks, options, ids, n_ids, cancellable);
}

SiftCallAtlas *
sift_call_atlas_obtain (const SiftSelection *selection,
                        const SiftStackSet *stacks,
                        const SiftCallTreeOptions *options,
                        GCancellable *cancellable)
{
  guint32 n_stacks = sift_interner_get_count (stacks->stacks);
  SiftMemo *memo = &stacks->atlases[(options->is_bottom_up ? 1 : 0) | (options->collapses_recursion ? 2 : 0) |
                                    (options->ignores_binaries ? 4 : 0)];
  gboolean is_wide = (guint64) selection->n_rows + selection->waits->len >= n_stacks / SHARE_WORTH_KEEPING;
  SiftCallAtlas *self;

  pthread_mutex_lock (&memo->lock);
  if (memo->data == NULL && is_wide)
    {
      memo->data = new_atlas (selection->index, stacks, options, NULL, n_stacks, cancellable);
      memo->free_data = (GDestroyNotify) sift_call_atlas_unref;
    }
  self = memo->data != NULL ? g_atomic_rc_box_acquire (memo->data) : NULL;
  pthread_mutex_unlock (&memo->lock);
  return self != NULL || is_wide ? self : new_narrow_atlas (selection, stacks, options, cancellable);
}

static void
clear (gpointer data)
{
  SiftCallAtlas *self = data;

  g_free (self->nodes);
  g_free (self->leaf_of_row);
  g_array_unref (self->leaves);
  g_clear_pointer (&self->labels, g_array_unref);
  sift_id_table_free (self->leaf_of_stack);
  sift_id_table_free (self->frames);
  g_array_unref (self->steps);
}

void
sift_call_atlas_unref (SiftCallAtlas *self)
{
  g_atomic_rc_box_release_full (self, clear);
}

guint32
sift_call_atlas_find_leaf (const SiftCallAtlas *self, guint32 stack)
{
  guint32 place = sift_id_table_find (self->leaf_of_stack, stack);

  return place != SIFT_NONE ? *(guint32 *) sift_id_table_at (self->leaf_of_stack, place) : SIFT_NONE;
}

void
sift_call_atlas_list_calls (const SiftCallAtlas *self, guint32 id, guint8 *is_called)
{
  SiftStack stack = sift_stack_set_get_stack (self->stacks, id);
  guint32 label = 0;
  guint32 depth = 0;

  for (guint32 i = 0; i < stack.depth; i++)
    {
      const Steps *steps =
          sift_id_table_at (self->frames, sift_id_table_find (self->frames, get_frame (self, stack, i)));

      for (guint32 j = 0; j < steps->count; j++)
        {
          Step step = get_step (self, *steps, j);

          if (!self->collapses_recursion || step.label != label)
            is_called[++depth] = FALSE;
          is_called[depth] |= step.is_called;
          label = step.label;
        }
    }
}
