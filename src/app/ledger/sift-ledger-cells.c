#include "config.h"

#include "app/ledger/sift-ledger-cells.h"

#include <glib/gi18n-lib.h>

#include "app/ledger/sift-change-cells.h"
#include "util/sift-text.h"

#define NAME_CHARS 30
#define LONE_NAME_CHARS 14
#define BINARY_CHARS 12

static guint
count_names (const SiftLedgerColumns *self)
{
  return self->has_binaries ? 2 : 1;
}

/* A branch has no stack, and so no inclusive cost. */
static guint
count_costs (const SiftLedgerColumns *self)
{
  return self->book->counts_branches ? 1 : 2;
}

GArray *
sift_ledger_columns_list (const SiftLedgerColumns *self, const char *title, GStringChunk *titles)
{
  const SiftBook *book = self->book;
  const char *cost_titles[] = { book->counts_branches ? _ ("Branches") : _ ("Self"), _ ("Inclusive") };
  GArray *columns = sift_array_new (SiftTableColumn);

  sift_array_add (columns,
                  &(SiftTableColumn){ title, .n_chars = self->has_binaries ? NAME_CHARS : LONE_NAME_CHARS,
                                      .expands = TRUE });
  if (self->has_binaries)
    sift_array_add (columns,
                    &(SiftTableColumn){ _ ("Binary"), .kind = SIFT_COLUMN_NOTE, .n_chars = BINARY_CHARS });
  if (book->scale != NULL)
    {
      sift_change_columns_add (self, columns);
      return columns;
    }
  for (guint i = 0; i < self->n_events * count_costs (self); i++)
    {
      const SiftBookEvent *event = sift_book_get_event (book, i / count_costs (self));
      SiftTableColumn column = sift_table_column_of_costs (cost_titles[i % count_costs (self)], book->index,
                                                           event->event, event->total);
      g_autofree char *name = sift_index_dup_event_title (book->index, event->event);

      column.subtitle = self->n_events > 1 ? g_string_chunk_insert (titles, name) : NULL;
      sift_array_add (columns, &column);
    }
  return columns;
}

static SiftTableCell
dup_cost (const SiftLedgerColumns *self, const SiftEntry *entry, guint place, gboolean is_inclusive)
{
  const SiftBookEvent *event = sift_book_get_event (self->book, place);
  guint64 cost = is_inclusive ? entry->costs[place].inclusive : entry->costs[place].self;
  SiftTableCell cell = sift_table_cell_of_cost (self->book->index, event->event, cost, event->total);

  if (self->book->counts_branches && cost > 0)
    {
      g_free (cell.detail);
      cell.detail = sift_format_count (cost);
    }
  return cell;
}

SiftTableCell
sift_ledger_columns_dup_cell (const SiftLedgerColumns *self, const SiftEntry *entry, guint column)
{
  SiftFunctionKey function;
  gboolean is_function = sift_entry_get_function (entry, &function);

  if (column == 0)
    return (SiftTableCell){ sift_entry_dup_title (entry), g_strdup (entry->is_inlined ? _ ("inlined") : NULL),
                            .is_function = is_function };
  if (column < count_names (self))
    return (SiftTableCell){ is_function && function.binary != NULL
                                ? sift_dup_printable (sift_path_get_name (function.binary))
                                : NULL };
  column -= count_names (self);
  if (self->book->scale != NULL)
    return sift_change_columns_dup_cell (self, entry, column);
  return dup_cost (self, entry, column / count_costs (self), column % count_costs (self) == 1);
}

SiftLedgerOrder
sift_ledger_columns_get_order (const SiftLedgerColumns *self, guint column)
{
  if (column < count_names (self))
    return (SiftLedgerOrder){ column == 0 ? SIFT_LEDGER_BY_NAME : SIFT_LEDGER_BY_BINARY, SIFT_NONE };
  column -= count_names (self);
  if (self->book->scale != NULL)
    return sift_change_columns_get_order (self, column);
  return (SiftLedgerOrder){ SIFT_LEDGER_BY_SELF + column % count_costs (self),
                            column < count_costs (self)
                                ? SIFT_NONE
                                : sift_book_get_event (self->book, column / count_costs (self))->event };
}

guint
sift_ledger_columns_find (const SiftLedgerColumns *self, const SiftLedgerOrder *order)
{
  if (order->column < SIFT_LEDGER_BY_SELF)
    return order->column == SIFT_LEDGER_BY_NAME ? 0 : 1;
  if (self->book->scale != NULL)
    return count_names (self) + sift_change_columns_find (self, order);
  return count_names (self) + sift_ledger_order_get_place (order, self->book) * count_costs (self) +
         (order->column - SIFT_LEDGER_BY_SELF) % count_costs (self);
}

static char *
describe_name (const SiftEntry *entry, const SiftIndex *index, const SiftStackSet *stacks)
{
  g_autofree char *title = sift_entry_dup_title (entry);
  g_autofree char *path = NULL;
  SiftFunctionKey function;

  if (sift_entry_get_function (entry, &function))
    return sift_function_key_describe (&function, index, stacks);
  if (entry->value.is_known && entry->value.path != NULL)
    path = sift_dup_printable (entry->value.path);
  else if (entry->key == SIFT_KEY_SRCFILE || entry->key == SIFT_KEY_SRCLINE)
    path = g_strdup (_ ("No debug information tells where this code comes from"));
  return g_strjoin ("\n", title, path, NULL);
}

char *
sift_ledger_columns_describe (const SiftLedgerColumns *self,
                              const SiftEntry *entry,
                              const SiftIndex *index,
                              const SiftStackSet *stacks)
{
  g_autofree char *name = describe_name (entry, index, stacks);
  GString *text = g_string_new (name);

  if (self->book->scale != NULL)
    {
      sift_change_columns_describe (self, entry, text);
      return g_string_free (text, FALSE);
    }
  for (guint i = 0; i < self->n_events && !self->book->counts_branches; i++)
    {
      guint32 event = sift_book_get_event (self->book, i)->event;
      g_autofree char *title = sift_index_dup_event_title (self->book->index, event);
      g_autofree char *own = sift_index_format_cost (self->book->index, event, entry->costs[i].self);
      g_autofree char *all = sift_index_format_cost (self->book->index, event, entry->costs[i].inclusive);

      if (entry->costs[i].inclusive > 0)
        /* Translators: an event, and two amounts of it. */
        g_string_append_printf (g_string_append_c (text, '\n'), _ ("%s: %s self, %s inclusive"), title, own,
                                all);
    }
  return g_string_free (text, FALSE);
}
