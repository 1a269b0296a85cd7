#include "app/table/sift-table-cell.h"

#include "util/sift-text.h"

/* As in "98.2 ms", which can be longer than the total. */
#define DURATION_CHARS 7

void
sift_table_cell_clear (SiftTableCell *self)
{
  g_clear_pointer (&self->text, g_free);
  g_clear_pointer (&self->detail, g_free);
}

SiftTableCell
sift_table_cell_of_cost (const SiftIndex *index, guint32 event, guint64 cost, guint64 total)
{
  double share = total > 0 ? (double) cost / (double) total : 0;

  if (cost == 0)
    return (SiftTableCell){ 0 };
  return (SiftTableCell){ sift_format_share (share), sift_index_format_cost (index, event, cost), share };
}

SiftTableColumn
sift_table_column_of_costs (const char *title, const SiftIndex *index, guint32 event, guint64 total)
{
  g_autofree char *longest = sift_index_format_cost (index, event, total);
  guint least = sift_index_event_is_time (index, event) ? DURATION_CHARS : 0;

  return (SiftTableColumn){ title, NULL, SIFT_COLUMN_COST, MAX (sift_count_cells (longest), least) };
}
