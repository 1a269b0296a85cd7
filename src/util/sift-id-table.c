#include "util/sift-id-table.h"

#include <string.h>

#include "util/sift-sort.h"

#define FIRST_N_SLOTS 64
/* Clearing this many entries of an array takes about as long as hashing once. */
#define IDS_PER_USE 16

SiftIdTable *
sift_id_table_new_for (gsize item_size, guint32 n_ids, guint64 n_uses)
{
  SiftIdTable *self = g_new0 (SiftIdTable, 1);

  self->item_size = item_size;
  self->slots = g_new0 (SiftIdSlot, FIRST_N_SLOTS);
  self->mask = FIRST_N_SLOTS - 1;
  self->n_direct = n_ids / IDS_PER_USE <= n_uses ? n_ids : 0;
  self->direct = g_new0 (guint32, self->n_direct);
  return self;
}

SiftIdTable *
sift_id_table_new (gsize item_size)
{
  return sift_id_table_new_for (item_size, 0, 0);
}

void
sift_id_table_free (SiftIdTable *self)
{
  g_free (self->slots);
  g_free (self->direct);
  g_free (self->ids);
  g_free (self->items);
  g_free (self);
}

static void
grow_slots (SiftIdTable *self)
{
  g_autofree SiftIdSlot *old = self->slots;
  gsize n_old = self->mask + 1;

  self->slots = g_new0 (SiftIdSlot, 2 * n_old);
  self->mask = 2 * n_old - 1;
  for (gsize i = 0; i < n_old; i++)
    if (old[i].place_plus_one != 0)
      *sift_id_table_probe (self, old[i].id) = old[i];
}

guint32
sift_id_table_insert (SiftIdTable *self, guint64 id)
{
  guint32 place = self->count++;

  if (place == self->capacity)
    {
      self->capacity = MAX (2 * self->capacity, FIRST_N_SLOTS / 2);
      self->ids = g_renew (guint64, self->ids, self->capacity);
      self->items = g_realloc_n (self->items, self->capacity, MAX (self->item_size, 1));
    }
  self->ids[place] = id;
  memset (sift_id_table_at (self, place), 0, self->item_size);

  if (id < self->n_direct)
    {
      self->direct[id] = place + 1;
      return place;
    }
  *sift_id_table_probe (self, id) = (SiftIdSlot){ id, place + 1 };
  if (++self->n_hashed > self->mask / 2)
    grow_slots (self);
  return place;
}

guint32 *
sift_id_table_sort (const SiftIdTable *self)
{
  guint32 *places = sift_new_indices (self->count);

  sift_sort_indices (places, self->count, self->ids);
  return places;
}
