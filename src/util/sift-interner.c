/* Not a GHashTable: unwinding asks once per frame, and this needs no allocation per key and no call
 * through a pointer per probe. */

#include "util/sift-interner.h"

#include <string.h>

#define FIRST_CAPACITY 64
#define FIRST_CHUNK_SIZE ((gsize) 4096)
#define LARGEST_CHUNK_SIZE ((gsize) 8 << 20)
#define QUEUE_LENGTH 32

typedef struct
{
  guint32 hash;
  guint32 id_plus_one;
} Slot;

typedef struct
{
  const guint8 *bytes;
  gsize size;
} Key;

typedef struct
{
  guint count;
  struct
  {
    guint32 hash;
    guint32 size;
    guint32 *id;
  } items[QUEUE_LENGTH];
  GByteArray *bytes; /* their keys, back to back */
} Queue;

struct _SiftInterner
{
  Slot *slots; /* open addressing, at most half full */
  gsize mask;
  Key *keys;
  guint32 n_keys;

  GPtrArray *chunks;
  guint8 *free_bytes;
  gsize n_free_bytes;
  gsize chunk_size;
  Queue *queue;
};

SiftInterner *
sift_interner_new (void)
{
  SiftInterner *self = g_new0 (SiftInterner, 1);

  self->slots = g_new0 (Slot, FIRST_CAPACITY);
  self->mask = FIRST_CAPACITY - 1;
  self->keys = g_new (Key, FIRST_CAPACITY / 2);
  self->chunks = g_ptr_array_new_with_free_func (g_free);
  self->chunk_size = FIRST_CHUNK_SIZE;
  return self;
}

void
sift_interner_free (SiftInterner *self)
{
  if (self->queue != NULL)
    g_byte_array_unref (self->queue->bytes);
  g_free (self->queue);
  g_ptr_array_unref (self->chunks);
  g_free (self->keys);
  g_free (self->slots);
  g_free (self);
}

static inline guint64
mix (guint64 hash, guint64 word)
{
  hash = (hash ^ word) * G_GUINT64_CONSTANT (0x9e3779b97f4a7c15);
  return hash ^ (hash >> 29);
}

static inline guint32
hash_bytes (const guint8 *bytes, gsize size)
{
  guint64 hash = size;
  guint64 word;

  for (; size >= sizeof word; size -= sizeof word, bytes += sizeof word)
    {
      memcpy (&word, bytes, sizeof word);
      hash = mix (hash, word);
    }
  word = 0;
  if (size >= sizeof (guint32))
    {
      guint32 half;

      memcpy (&half, bytes, sizeof half);
      word = half;
      bytes += sizeof half;
      size -= sizeof half;
    }
  for (; size > 0; size--)
    word = word << 8 | *bytes++;
  return (guint32) (mix (hash, word) >> 32);
}

/* The slot that holds @key, or the empty one where it belongs. */
static inline Slot *
probe (const SiftInterner *self, guint32 hash, gconstpointer key, gsize size)
{
  for (gsize i = hash & self->mask;; i = (i + 1) & self->mask)
    {
      Slot *slot = &self->slots[i];
      const Key *held;

      if (slot->id_plus_one == 0)
        return slot;
      if (slot->hash != hash)
        continue;
      held = &self->keys[slot->id_plus_one - 1];
      if (held->size == size && (size == 0 || memcmp (held->bytes, key, size) == 0))
        return slot;
    }
}

static void
grow (SiftInterner *self)
{
  gsize capacity = (self->mask + 1) * 2;
  Slot *slots = g_new0 (Slot, capacity);

  for (gsize old = 0; old <= self->mask; old++)
    {
      gsize i = self->slots[old].hash & (capacity - 1);

      if (self->slots[old].id_plus_one == 0)
        continue;
      while (slots[i].id_plus_one != 0)
        i = (i + 1) & (capacity - 1);
      slots[i] = self->slots[old];
    }
  g_free (self->slots);
  self->slots = slots;
  self->mask = capacity - 1;
  self->keys = g_renew (Key, self->keys, capacity / 2);
}

static const guint8 *
store (SiftInterner *self, gconstpointer key, gsize size)
{
  gsize padded = (size + 8) & ~(gsize) 7;
  guint8 *copy;

  if (padded > self->n_free_bytes)
    {
      self->n_free_bytes = MAX (padded, self->chunk_size);
      self->free_bytes = g_new (guint8, self->n_free_bytes);
      g_ptr_array_add (self->chunks, self->free_bytes);
      self->chunk_size = MIN (self->chunk_size * 2, LARGEST_CHUNK_SIZE);
    }
  copy = self->free_bytes;
  self->free_bytes += padded;
  self->n_free_bytes -= padded;
  if (size > 0)
    memcpy (copy, key, size);
  copy[size] = 0;
  return copy;
}

static inline guint32
add_hashed (SiftInterner *self, guint32 hash, gconstpointer key, gsize size)
{
  Slot *slot = probe (self, hash, key, size);

  if (G_LIKELY (slot->id_plus_one != 0))
    return slot->id_plus_one - 1;

  self->keys[self->n_keys++] = (Key){ store (self, key, size), size };
  *slot = (Slot){ hash, self->n_keys };
  if (self->n_keys > self->mask / 2)
    grow (self);
  return self->n_keys - 1;
}

guint32
sift_interner_add (SiftInterner *self, gconstpointer key, gsize size)
{
  return add_hashed (self, hash_bytes (key, size), key, size);
}

void
sift_interner_queue (SiftInterner *self, gconstpointer key, gsize size, guint32 *id)
{
  guint32 hash = hash_bytes (key, size);
  Queue *queue = self->queue;

  if (queue == NULL)
    {
      queue = self->queue = g_new0 (Queue, 1);
      queue->bytes = g_byte_array_sized_new (FIRST_CHUNK_SIZE);
    }
  __builtin_prefetch (&self->slots[hash & self->mask]);
  queue->items[queue->count].hash = hash;
  queue->items[queue->count].size = (guint32) size;
  queue->items[queue->count].id = id;
  g_byte_array_append (queue->bytes, key, (guint) size);
  if (++queue->count == QUEUE_LENGTH)
    sift_interner_flush (self);
}

/* The first key that has @hash, or NULL. */
static inline const Key *
find_likely (const SiftInterner *self, guint32 hash)
{
  gsize i = hash & self->mask;

  while (self->slots[i].id_plus_one != 0 && self->slots[i].hash != hash)
    i = (i + 1) & self->mask;
  return self->slots[i].id_plus_one != 0 ? &self->keys[self->slots[i].id_plus_one - 1] : NULL;
}

void
sift_interner_flush (SiftInterner *self)
{
  Queue *queue = self->queue;
  guint count = queue != NULL ? queue->count : 0;
  const Key *likely[QUEUE_LENGTH];
  gsize offset = 0;

  if (count == 0)
    return;
  for (guint i = 0; i < count; i++)
    __builtin_prefetch (likely[i] = find_likely (self, queue->items[i].hash));
  for (guint i = 0; i < count; i++)
    if (likely[i] != NULL)
      {
        __builtin_prefetch (likely[i]->bytes);
        __builtin_prefetch (likely[i]->bytes + likely[i]->size);
      }
  for (guint i = 0; i < count; offset += queue->items[i++].size)
    *queue->items[i].id =
        add_hashed (self, queue->items[i].hash, queue->bytes->data + offset, queue->items[i].size);
  queue->count = 0;
  g_byte_array_set_size (queue->bytes, 0);
}

guint32
sift_interner_find (const SiftInterner *self, gconstpointer key, gsize size)
{
  guint32 id_plus_one = probe (self, hash_bytes (key, size), key, size)->id_plus_one;

  return id_plus_one != 0 ? id_plus_one - 1 : SIFT_NONE;
}

guint32
sift_interner_get_count (const SiftInterner *self)
{
  return self->n_keys;
}

gconstpointer
sift_interner_get (const SiftInterner *self, guint32 id, gsize *size)
{
  g_assert (id < self->n_keys);

  if (size != NULL)
    *size = self->keys[id].size;
  return self->keys[id].bytes;
}

void
sift_interner_prefetch (const SiftInterner *self, guint32 soon, guint32 later)
{
  __builtin_prefetch (self->keys[soon].bytes);
  __builtin_prefetch (self->keys[soon].bytes + self->keys[soon].size);
  __builtin_prefetch (&self->keys[later]);
}

SiftInterner *
sift_interner_new_for_text (void)
{
  SiftInterner *self = sift_interner_new ();

  sift_interner_add (self, "", 0);
  return self;
}

guint32
sift_interner_add_text (SiftInterner *self, const char *text, gssize length)
{
  static const char cut[] = "…";
  g_autofree char *valid = NULL;

  if (text == NULL)
    return 0;
  if (length < 0)
    length = (gssize) strlen (text);
  if (length <= SIFT_MAX_NAME_SIZE && g_utf8_validate (text, length, NULL))
    return sift_interner_add (self, text, (gsize) length);

  valid = g_utf8_make_valid (text, MIN (length, SIFT_MAX_NAME_SIZE + 1));
  if (strlen (valid) > SIFT_MAX_NAME_SIZE)
    memcpy (g_utf8_find_prev_char (valid, valid + SIFT_MAX_NAME_SIZE - strlen (cut) + 1), cut, sizeof cut);
  return sift_interner_add (self, valid, strlen (valid));
}
