#include "config.h"

#include "model/sift-rows.h"

#include <glib/gi18n-lib.h>

#include "util/sift-parallel.h"
#include "util/sift-sort.h"

#define FOR_EACH_COLUMN(DO)                                                                                  \
  DO (guint64, time_ns)                                                                                      \
  DO (guint64, cost)                                                                                         \
  DO (guint64, address)                                                                                      \
  DO (guint64, position)                                                                                     \
  DO (guint32, state)                                                                                        \
  DO (guint32, space)                                                                                        \
  DO (guint16, cpu)                                                                                          \
  DO (guint16, event)                                                                                        \
  DO (guint8, mode)

#define RESIZE(Type, column) self->column = g_renew (Type, self->column, self->capacity);
#define TRY_GROW(Type, column) has_room &= try_resize ((gpointer *) &self->column, capacity, sizeof (Type));
#define FREE(Type, column) g_free (self->column);
#define NUMBER(Type, column) COLUMN_##column,
#define REORDER(Type, column)                                                                                \
  if (number == COLUMN_##column)                                                                             \
    reorder ((guint8 *) self->column, sizeof (Type), reordering);

/* At worst, a column exists twice while it is reordered. */
#define MOST_COLUMNS_AT_ONCE 3
#define FEWEST_ROWS_TO_SHARE 65536
#define SHORTEST_STRIDE 4096

enum
{
  FOR_EACH_COLUMN (NUMBER) N_COLUMNS
};

typedef struct
{
  SiftRows *rows;
  const guint32 *order;
  gsize stride; /* no row moves further than this towards the end */
} Reordering;

static gboolean
try_resize (gpointer *items, gsize count, gsize size)
{
  gpointer resized = g_try_realloc_n (*items, count, size);

  *items = resized != NULL ? resized : *items;
  return resized != NULL;
}

static gboolean
grow (SiftRows *self, GError **error)
{
  guint32 capacity = (guint32) MIN ((guint64) self->capacity * 2 + 1024, SIFT_MAX_ROWS);
  gboolean has_room = TRUE;

  if (self->count == SIFT_MAX_ROWS)
    return sift_fail (error, SIFT_ERROR_LIMIT, _ ("The recording has more than %u samples"), SIFT_MAX_ROWS);
  FOR_EACH_COLUMN (TRY_GROW)
  if (!has_room)
    return sift_fail (error, SIFT_ERROR_LIMIT, _ ("There is not enough memory for more than %u samples"),
                      self->count);
  self->capacity = capacity;
  return TRUE;
}

guint32
sift_rows_add (SiftRows *self, GError **error)
{
  return G_LIKELY (self->count < self->capacity) || grow (self, error) ? self->count++ : SIFT_NONE;
}

/* A stride is gathered aside, and put in place once the next is gathered too, when nothing needs its old
 * items. A sample moves only within its round, so this spares the page faults of a whole new column. */
G_ALWAYS_INLINE static inline void
reorder (guint8 *items, gsize size, const Reordering *reordering)
{
  gsize count = reordering->rows->count;
  gsize stride = reordering->stride;
  g_autofree guint8 *aside = g_malloc_n (MIN (count, 2 * stride), size);

  for (gsize start = 0, half = 0; start < count + stride; start += stride, half = stride - half)
    {
      for (gsize i = start; i < MIN (start + stride, count); i++)
        memcpy (aside + (half + i - start) * size, items + reordering->order[i] * size, size);
      if (start > 0)
        memcpy (items + (start - stride) * size, aside + (stride - half) * size,
                (MIN (start, count) - (start - stride)) * size);
    }
}

static void
reorder_column (guint number, gpointer data)
{
  const Reordering *reordering = data;
  SiftRows *self = reordering->rows;

  FOR_EACH_COLUMN (REORDER)
}

void
sift_rows_keep (SiftRows *self, const guint32 *order, guint32 count, guint n_jobs)
{
  Reordering reordering = { self, order, SHORTEST_STRIDE };

  for (guint32 i = 0; i < count; i++)
    reordering.stride = MAX (reordering.stride, i - MIN (i, order[i]));
  self->capacity = self->count = count;
  sift_parallel_for (
      N_COLUMNS,
      count < FEWEST_ROWS_TO_SHARE ? 1 : MIN (sift_parallel_count_workers (n_jobs), MOST_COLUMNS_AT_ONCE),
      reorder_column, &reordering);
  FOR_EACH_COLUMN (RESIZE)
}

guint32 *
sift_rows_sort (SiftRows *self, guint n_jobs)
{
  guint32 *order = sift_new_indices (self->count);

  sift_sort_indices (order, self->count, self->time_ns);
  sift_rows_keep (self, order, self->count, n_jobs);
  return order;
}

void
sift_rows_clear (SiftRows *self)
{
  FOR_EACH_COLUMN (FREE)
  *self = (SiftRows){ 0 };
}

guint32
sift_rows_find_time (const SiftRows *self, guint64 time_ns)
{
  guint32 low = 0;
  guint32 high = self->count;

  while (low < high)
    {
      guint32 middle = low + (high - low) / 2;

      if (self->time_ns[middle] < time_ns)
        low = middle + 1;
      else
        high = middle;
    }
  return low;
}
