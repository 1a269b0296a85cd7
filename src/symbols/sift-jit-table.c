/* The pieces are sorted by start and searched as a binary tree whose root is the middle one. `reach` has the
 * highest end under each, so a search only enters the parts that can hold its address. */

#include "symbols/sift-jit-table.h"

typedef struct
{
  guint64 addr;
  guint64 time_ns;
  const SiftJitCode *first;  /* of those that hold the address */
  const SiftJitCode *latest; /* of those that were there by then */
  gboolean names_differ;
} Query;

SiftJitTable *
sift_jit_table_new (void)
{
  SiftJitTable *self = g_new0 (SiftJitTable, 1);

  self->pieces = sift_array_new (SiftJitCode);
  self->lines = sift_array_new (SiftJitLine);
  self->strings = g_string_chunk_new (65536);
  return self;
}

void
sift_jit_table_free (SiftJitTable *self)
{
  g_array_unref (self->pieces);
  g_array_unref (self->lines);
  g_string_chunk_free (self->strings);
  g_free (self->reach);
  g_free (self);
}

static int
compare_pieces (gconstpointer a, gconstpointer b)
{
  return SIFT_COMPARE (((const SiftJitCode *) a)->start, ((const SiftJitCode *) b)->start);
}

static guint64
measure_reach (SiftJitTable *self, guint low, guint high)
{
  guint middle = low + (high - low) / 2;
  const SiftJitCode *piece;
  guint64 left, right;

  if (low == high)
    return 0;
  piece = sift_array_at (self->pieces, SiftJitCode, middle);
  left = measure_reach (self, low, middle);
  right = measure_reach (self, middle + 1, high);
  return self->reach[middle] = MAX (piece->start + piece->size, MAX (left, right));
}

void
sift_jit_table_finish (SiftJitTable *self)
{
  g_array_sort (self->pieces, compare_pieces);
  self->reach = g_new (guint64, (gsize) self->pieces->len + 1);
  measure_reach (self, 0, self->pieces->len);
}

static void
search (const SiftJitTable *self, guint low, guint high, Query *query)
{
  guint middle = low + (high - low) / 2;
  const SiftJitCode *piece;

  if (low == high || self->reach[middle] <= query->addr || (query->names_differ && !self->has_times))
    return;
  search (self, low, middle, query);
  piece = sift_array_at (self->pieces, SiftJitCode, middle);
  if (piece->start > query->addr)
    return;
  if (query->addr - piece->start < piece->size)
    {
      if (query->first == NULL)
        query->first = piece;
      query->names_differ |= piece->name != query->first->name;
      if (self->has_times && piece->time_ns <= query->time_ns &&
          (query->latest == NULL || piece->time_ns >= query->latest->time_ns))
        query->latest = piece;
    }
  search (self, middle + 1, high, query);
}

guint32
sift_jit_table_find (const SiftJitTable *self, guint64 addr, guint64 time_ns)
{
  Query query = { addr, time_ns };

  search (self, 0, self->pieces->len, &query);
  /* Some runtimes announce code a little after it first runs. */
  if (query.latest == NULL && (query.first == NULL || query.names_differ))
    return query.first == NULL ? SIFT_NONE : SIFT_JIT_AMBIGUOUS;
  return (guint32) ((query.latest != NULL ? query.latest : query.first) -
                    (const SiftJitCode *) self->pieces->data);
}

const SiftJitLine *
sift_jit_table_find_line (const SiftJitTable *self, const SiftJitCode *piece, guint64 offset)
{
  const SiftJitLine *found = NULL;

  for (guint32 i = 0; i < piece->n_lines; i++)
    {
      const SiftJitLine *line = sift_array_at (self->lines, SiftJitLine, piece->first_line + i);

      if (line->offset <= offset && (found == NULL || line->offset >= found->offset))
        found = line;
    }
  return found;
}
