#include "analysis/sift-stack-costs.h"

guint64 *
sift_stack_costs_new (const SiftSelection *selection,
                      const SiftStackSet *stacks,
                      guint32 event,
                      guint64 *total)
{
  const SiftIndex *index = selection->index;
  guint64 *costs = g_new0 (guint64, (gsize) sift_interner_get_count (stacks->stacks) + 1);

  *total = 0;
  for (guint32 i = 0; i < selection->n_rows && event < index->events->len; i++)
    {
      guint32 row = selection->rows[i];

      if (index->rows.event[row] != event)
        continue;
      costs[stacks->stack_of_row[row]] += index->rows.cost[row];
      *total += index->rows.cost[row];
    }
  for (guint i = 0; i < selection->waits->len && event >= index->events->len; i++)
    {
      const SiftWaitPiece *piece = sift_selection_get_piece (selection, i);
      const SiftWait *wait = sift_index_get_wait (index, piece->wait);

      if (!sift_index_is_wait_of (index, wait, event))
        continue;
      if (wait->stack_row != SIFT_NONE)
        costs[stacks->stack_of_row[wait->stack_row]] += piece->end_ns - piece->start_ns;
      *total += piece->end_ns - piece->start_ns;
    }
  return costs;
}
