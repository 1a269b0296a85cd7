#include "util/sift-id-table.h"

#include <string.h>

#define FIRST_N_SLOTS 64

static void
resize (SiftIdTable *self, gsize n_slots)
{
  g_free (self->slots);
  self->slots = g_new0 (SiftIdSlot, n_slots);
  self->mask = n_slots - 1;
  self->ids = g_renew (guint64, self->ids, n_slots / 2);
  self->items = g_realloc_n (self->items, n_slots / 2, MAX (self->item_size, 1));
  for (guint32 place = 0; place < self->count; place++)
    *sift_id_table_probe (self, self->ids[place]) = (SiftIdSlot){ self->ids[place], place + 1 };
}

SiftIdTable *
sift_id_table_new (gsize item_size)
{
  SiftIdTable *self = g_new0 (SiftIdTable, 1);

  self->item_size = item_size;
  resize (self, FIRST_N_SLOTS);
  return self;
}

void
sift_id_table_free (SiftIdTable *self)
{
  g_free (self->slots);
  g_free (self->ids);
  g_free (self->items);
  g_free (self);
}

guint32
sift_id_table_fill_slot (SiftIdTable *self, SiftIdSlot *slot, guint64 id)
{
  guint32 place = self->count++;

  *slot = (SiftIdSlot){ id, place + 1 };
  self->ids[place] = id;
  memset (sift_id_table_at (self, place), 0, self->item_size);
  if (self->count > self->mask / 2)
    resize (self, (self->mask + 1) * 2);
  return place;
}
