#include "import/sift-perf-counters.h"

#include "util/sift-interner.h"
#include "util/sift-sort.h"

struct _SiftPerfCounters
{
  SiftInterner *counters;
  GArray *counter_of_row; /* plus one, and 0 for a row that is a plain sample */
};

SiftPerfCounters *
sift_perf_counters_new (void)
{
  SiftPerfCounters *self = g_new0 (SiftPerfCounters, 1);

  self->counters = sift_interner_new ();
  self->counter_of_row = sift_array_new (guint32);
  return self;
}

void
sift_perf_counters_free (SiftPerfCounters *self)
{
  sift_interner_free (self->counters);
  g_array_unref (self->counter_of_row);
  g_free (self);
}

void
sift_perf_counters_add (SiftPerfCounters *self, guint32 row, guint64 id, gint32 tid)
{
  guint64 key[2] = { id, (guint32) tid };

  g_array_set_size (self->counter_of_row, row + 1);
  g_array_index (self->counter_of_row, guint32, row) =
      sift_interner_add (self->counters, key, sizeof key) + 1;
}

void
sift_perf_counters_settle (SiftPerfCounters *self, SiftRows *rows)
{
  g_autofree guint64 *totals = NULL;
  g_autofree guint32 *order = NULL;
  const guint32 *counter_of_row;
  guint32 n_kept = 0;

  if (self->counter_of_row->len == 0)
    return;
  counter_of_row = (const guint32 *) g_array_set_size (self->counter_of_row, rows->count)->data;
  totals = g_new0 (guint64, (gsize) sift_interner_get_count (self->counters) + 1);
  order = sift_new_indices (rows->count);
  sift_sort_indices (order, rows->count, rows->time_ns);

  for (guint32 i = 0; i < rows->count; i++)
    if (counter_of_row[order[i]] != 0)
      {
        guint64 *previous = &totals[counter_of_row[order[i]]];
        guint64 total = rows->cost[order[i]];

        /* A total that fell is that of a new thread with a reused id. */
        rows->cost[order[i]] = total >= *previous ? total - *previous : total;
        *previous = total;
      }

  for (guint32 row = 0; row < rows->count; row++)
    if (counter_of_row[row] == 0 || rows->cost[row] != 0)
      order[n_kept++] = row;
  sift_rows_keep (rows, order, n_kept, 1);
}
