/* An item for each id that is asked for. Unlike an array with room for every id, it costs by the ids in use,
 * which matters when a recording is split into thousands of parts. */

#pragma once

#include "util/sift-common.h"

typedef struct
{
  guint64 id;
  guint32 place_plus_one;
} SiftIdSlot;

typedef struct
{
  guint32 count;
  guint64 *ids; /* these two by place, which is the order of first sight */
  guint8 *items;

  gsize item_size;
  gsize capacity;
  SiftIdSlot *slots; /* open addressing, at most half full */
  gsize mask;
  guint32 n_hashed;
  guint32 *direct; /* each low id's place plus one, instead of a slot */
  guint32 n_direct;
} SiftIdTable;

SiftIdTable *sift_id_table_new (gsize item_size);
/* The same, for about @n_uses look-ups of ids that are mostly below @n_ids. If that many pay for an array,
 * those ids need no hashing. */
SiftIdTable *sift_id_table_new_for (gsize item_size, guint32 n_ids, guint64 n_uses);
void sift_id_table_free (SiftIdTable *self);
/* A new array of the places, by rising id. */
guint32 *sift_id_table_sort (const SiftIdTable *self);

/* These three are private. */
guint32 sift_id_table_insert (SiftIdTable *self, guint64 id);

static inline SiftIdSlot *
sift_id_table_probe (const SiftIdTable *self, guint64 id)
{
  gsize i = (gsize) (((id ^ (id >> 29)) * G_GUINT64_CONSTANT (0x9e3779b97f4a7c15)) >> 32) & self->mask;

  while (self->slots[i].place_plus_one != 0 && self->slots[i].id != id)
    i = (i + 1) & self->mask;
  return &self->slots[i];
}

static inline guint32
sift_id_table_find_plus_one (const SiftIdTable *self, guint64 id)
{
  return id < self->n_direct ? self->direct[id] : sift_id_table_probe (self, id)->place_plus_one;
}

/* The place of @id. If it is new, that is the count from before the call, and its item is all zeros. */
static inline guint32
sift_id_table_add (SiftIdTable *self, guint64 id)
{
  guint32 place_plus_one = sift_id_table_find_plus_one (self, id);

  return G_LIKELY (place_plus_one != 0) ? place_plus_one - 1 : sift_id_table_insert (self, id);
}

static inline gboolean
sift_id_table_has (const SiftIdTable *self, guint64 id)
{
  return sift_id_table_find_plus_one (self, id) != 0;
}

/* The place of @id, or SIFT_NONE. */
static inline guint32
sift_id_table_find (const SiftIdTable *self, guint64 id)
{
  return sift_id_table_find_plus_one (self, id) - 1;
}

/* Items move when an id is added. */
static inline gpointer
sift_id_table_at (const SiftIdTable *self, guint32 place)
{
  return self->items + place * self->item_size;
}

/* The item of @id, which is added if it is new. */
static inline gpointer
sift_id_table_get (SiftIdTable *self, guint64 id)
{
  return sift_id_table_at (self, sift_id_table_add (self, id));
}

/* Two ids as one. */
static inline guint64
sift_id_pair (guint32 high, guint32 low)
{
  return (guint64) high << 32 | low;
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC (SiftIdTable, sift_id_table_free)
