/* This is the one pass over a selection's rows that a call tree needs, and it waits mostly for memory. So a
 * row touches one slot of a plain array, which holds its leaf's sum for the group that came there last. */

#include "analysis/sift-leaf-sums.h"

#include <stdlib.h>

#include "util/sift-groups.h"

/* Clearing and scanning this many slots takes about as long as hashing once. */
#define SLOTS_PER_SAMPLE 8
#define ROWS_AHEAD 16

typedef struct
{
  guint64 cost;
  guint32 n_samples;
  guint32 group;
} Slot;

typedef struct
{
  SiftLeafSums *sums;
  gboolean is_by_cpu;
  guint32 last_id; /* of a group, and its label */
  guint32 last_group;
  Slot *slots;         /* by leaf; NULL for a small selection */
  SiftIdTable *others; /* (group, leaf) → Slot */
} Adder;

static gboolean
is_by_cpu (const SiftCallTreeOptions *options)
{
  return sift_key_get_info (options->group_key)->scope == SIFT_SCOPE_CPU;
}

static inline void
add_to (Slot *slot, guint64 cost, guint32 n_samples)
{
  slot->cost = sift_add_costs (slot->cost, cost);
  slot->n_samples += n_samples;
}

static void
evict (Adder *adder, guint32 leaf)
{
  Slot *slot = &adder->slots[leaf];

  if (slot->n_samples > 0)
    add_to (sift_id_table_get (adder->others, sift_id_pair (slot->group, leaf)), slot->cost, slot->n_samples);
  *slot = (Slot){ 0 };
}

static inline void
enter_group (Adder *adder, guint32 state, guint16 cpu)
{
  guint32 id = adder->is_by_cpu ? cpu : state;

  if (id != adder->last_id)
    adder->last_group = sift_call_labels_add_group (adder->sums->groups, adder->sums->options.group_key, id);
  adder->last_id = id;
}

static inline void
add_sample (Adder *adder, guint32 leaf, guint64 cost)
{
  Slot *slot = adder->slots != NULL
                   ? &adder->slots[leaf]
                   : sift_id_table_get (adder->others, sift_id_pair (adder->last_group, leaf));

  if (slot->group != adder->last_group && adder->slots != NULL)
    evict (adder, leaf);
  slot->group = adder->last_group;
  add_to (slot, adder->sums->options.counts_samples ? 1 : cost, 1);
}

static void
add_rows (Adder *adder, const SiftSelection *selection)
{
  const SiftCallTreeOptions *options = &adder->sums->options;
  const SiftCallAtlas *atlas = adder->sums->atlas;
  const SiftRows *rows = &selection->index->rows;

  for (guint32 i = 0; i < selection->n_rows; i++)
    {
      guint32 row = selection->rows[i];

      if (rows->event[row] != options->event)
        continue;
      if (adder->slots != NULL && selection->n_rows - i > ROWS_AHEAD)
        __builtin_prefetch (&adder->slots[sift_call_atlas_get_leaf (atlas, selection->rows[i + ROWS_AHEAD])]);
      if (options->is_grouped)
        enter_group (adder, rows->state[row], rows->cpu[row]);
      add_sample (adder, sift_call_atlas_get_leaf (atlas, row), rows->cost[row]);
    }
}

static void
add_waits (Adder *adder, const SiftSelection *selection)
{
  const SiftLeafSums *sums = adder->sums;

  for (guint i = 0; i < selection->waits->len; i++)
    {
      const SiftWaitPiece *piece = sift_selection_get_piece (selection, i);
      const SiftWait *wait = sift_index_get_wait (sums->index, piece->wait);
      gboolean has_stack =
          wait->stack_row != SIFT_NONE && sums->atlas->stacks->stack_of_row[wait->stack_row] != SIFT_NONE;

      if (!sift_index_is_wait_of (sums->index, wait, sums->options.event))
        continue;
      if (sums->options.is_grouped)
        enter_group (adder, wait->state, wait->cpu);
      add_sample (adder, has_stack ? sift_call_atlas_get_leaf (sums->atlas, wait->stack_row) : 0,
                  piece->end_ns - piece->start_ns);
    }
}

static void
add_item (SiftLeafSums *self, const Slot *slot, guint32 group, guint32 leaf)
{
  self->items[self->count++] =
      (SiftLeafSum){ slot->cost, slot->n_samples, self->place_of_group[group], leaf };
}

static void
list_items (SiftLeafSums *self, const Adder *adder)
{
  const SiftIdTable *others = adder->others;
  guint32 n_slots = adder->slots != NULL ? self->atlas->leaves->len : 0;

  self->items = g_new0 (SiftLeafSum, (gsize) n_slots + others->count + 1);
  for (guint32 leaf = 0; leaf < n_slots; leaf++)
    {
      const Slot *slot = &adder->slots[leaf];
      guint32 place =
          slot->n_samples > 0 ? sift_id_table_find (others, sift_id_pair (slot->group, leaf)) : SIFT_NONE;

      if (place != SIFT_NONE)
        add_to (sift_id_table_at (others, place), slot->cost, slot->n_samples);
      else if (slot->n_samples > 0)
        add_item (self, slot, slot->group, leaf);
    }
  for (guint32 i = 0; i < others->count; i++)
    add_item (self, sift_id_table_at (others, i), (guint32) (others->ids[i] >> 32), (guint32) others->ids[i]);
}

/* A stable counting sort. */
static void
sort_items (SiftLeafSums *self, gboolean is_by_group)
{
  g_autofree guint32 *keys = g_new0 (guint32, (gsize) self->count + 1);
  g_autofree SiftLeafSum *items = self->items;
  SiftGroups order;

  for (guint32 i = 0; i < self->count; i++)
    keys[i] = is_by_group ? items[i].group : items[i].leaf;
  sift_groups_init (&order, is_by_group ? self->labels->len : self->atlas->leaves->len, keys, NULL,
                    self->count);
  self->items = g_new0 (SiftLeafSum, (gsize) self->count + 1);
  for (guint32 i = 0; i < self->count; i++)
    self->items[i] = items[order.items[i]];
  sift_groups_clear (&order);
}

static int
compare_items (const void *pointer_a, const void *pointer_b)
{
  const SiftLeafSum *a = pointer_a;
  const SiftLeafSum *b = pointer_b;

  return SIFT_COMPARE (sift_id_pair (a->group, a->leaf), sift_id_pair (b->group, b->leaf));
}

SiftLeafSums *
sift_leaf_sums_new (const SiftSelection *selection, SiftCallAtlas *atlas, const SiftCallTreeOptions *options)
{
  gboolean is_of_waits = options->event >= selection->index->events->len;
  gboolean is_large =
      (is_of_waits ? selection->waits->len : selection->n_rows) >= atlas->leaves->len / SLOTS_PER_SAMPLE;
  g_autofree Slot *slots = is_large ? g_new0 (Slot, atlas->leaves->len) : NULL;
  g_autoptr (SiftIdTable) others = sift_id_table_new (sizeof (Slot));
  SiftLeafSums *self = g_new (SiftLeafSums, 1);
  Adder adder = { self, is_by_cpu (options), SIFT_NONE, 0, slots, others };

  *self = (SiftLeafSums){ *options, atlas, .index = selection->index,
                          .groups = sift_call_labels_new (selection->index, atlas->stacks, FALSE) };
  if (is_of_waits)
    add_waits (&adder, selection);
  else
    add_rows (&adder, selection);
  self->labels = sift_call_labels_sort (self->groups, &self->place_of_group);
  list_items (self, &adder);
  if (!is_large)
    qsort (self->items, self->count, sizeof *self->items, compare_items);
  else if (options->is_grouped)
    {
      sort_items (self, FALSE);
      sort_items (self, TRUE);
    }
  return self;
}

void
sift_leaf_sums_free (SiftLeafSums *self)
{
  sift_call_atlas_unref (self->atlas);
  sift_call_labels_free (self->groups);
  g_array_unref (self->labels);
  g_free (self->place_of_group);
  g_free (self->items);
  g_free (self);
}

guint32
sift_leaf_sums_find_row (const SiftLeafSums *self, guint32 row)
{
  const SiftRows *rows = &self->index->rows;
  guint32 id = is_by_cpu (&self->options) ? rows->cpu[row] : rows->state[row];
  guint32 group = self->options.is_grouped ? sift_call_labels_find_group (self->groups, id) : 0;
  SiftLeafSum wanted = { .leaf = sift_call_atlas_get_leaf (self->atlas, row) };
  const SiftLeafSum *item;

  if (group == SIFT_NONE)
    return SIFT_NONE;
  wanted.group = self->place_of_group[group];
  item = bsearch (&wanted, self->items, self->count, sizeof *item, compare_items);
  return item != NULL ? (guint32) (item - self->items) : SIFT_NONE;
}
