#include "config.h"

#include "app/ledger/sift-change-cells.h"

#include <glib/gi18n-lib.h>
#include <math.h>

/* The columns of one kind of cost are the two sides', and then the change's. */
#define N_FIGURES 3
#define CHANGE SIFT_N_SIDES
/* As in "+100.0 pp". */
#define POINTS_CHARS 8

static const SiftLedgerFigure figures[N_FIGURES] = { SIFT_LEDGER_BEFORE, SIFT_LEDGER_AFTER,
                                                     SIFT_LEDGER_CHANGE };

/* A branch has no stack, and so no inclusive cost. */
static guint
count_kinds (const SiftLedgerColumns *self)
{
  return self->book->counts_branches || self->n_events == 1 ? 1 : 2;
}

static gboolean
is_inclusive (const SiftLedgerColumns *self, guint column)
{
  return !self->book->counts_branches && (column < N_FIGURES) != self->leads_with_self;
}

static const char *
name_kind (const SiftLedgerColumns *self, guint column)
{
  if (self->book->counts_branches)
    return _ ("Branches");
  return is_inclusive (self, column) ? _ ("Inclusive") : _ ("Self");
}

void
sift_change_columns_add (const SiftLedgerColumns *self, GArray *columns)
{
  const SiftScale *scale = self->book->scale;
  SiftTableColumn plain =
      sift_table_column_of_costs (NULL, scale->index, scale->events[SIFT_AFTER],
                                  MAX (scale->totals[SIFT_BEFORE], scale->totals[SIFT_AFTER]));

  for (guint i = 0; i < N_FIGURES * count_kinds (self); i++)
    {
      SiftTableColumn column = plain;
      gboolean is_change = i % N_FIGURES == CHANGE;

      column.title = is_change ? _ ("Change") : sift_side_get_title (i % N_FIGURES);
      column.subtitle = name_kind (self, i);
      if (is_change || scale->is_absolute)
        column.kind = SIFT_COLUMN_AMOUNT;
      if (is_change)
        column.n_chars = scale->is_absolute ? plain.n_chars + 1 : POINTS_CHARS;
      sift_array_add (columns, &column);
    }
}

SiftTableCell
sift_change_columns_dup_cell (const SiftLedgerColumns *self, const SiftEntry *entry, guint column)
{
  const SiftScale *scale = self->book->scale;
  SiftChange change = sift_book_get_change (self->book, entry, is_inclusive (self, column));
  guint side = column % N_FIGURES;

  if (side == CHANGE ? (change.costs[SIFT_BEFORE] | change.costs[SIFT_AFTER]) == 0 : change.costs[side] == 0)
    return (SiftTableCell){ 0 };
  if (side == CHANGE && change.is_noise)
    return (SiftTableCell){ g_strdup (sift_change_get_remark (&change)), .tint = SIFT_TINT_FAINT };
  if (side == CHANGE)
    return (SiftTableCell){ sift_change_format_amount (&change, scale), .share = fabs (change.amount),
                            .tint = change.amount > 0 ? SIFT_TINT_RISE : SIFT_TINT_FALL };
  if (!scale->is_absolute)
    return (SiftTableCell){ sift_change_format_side (&change, scale, side),
                            sift_scale_format_cost (scale, change.costs[side]), change.shares[side],
                            .tint = SIFT_TINT_NEUTRAL };
  return (SiftTableCell){ sift_change_format_side (&change, scale, side),
                          .share = (double) change.costs[side] /
                                   (double) MAX (scale->totals[SIFT_BEFORE], scale->totals[SIFT_AFTER]),
                          .tint = SIFT_TINT_NEUTRAL };
}

SiftLedgerOrder
sift_change_columns_get_order (const SiftLedgerColumns *self, guint column)
{
  return (SiftLedgerOrder){ is_inclusive (self, column) ? SIFT_LEDGER_BY_INCLUSIVE : SIFT_LEDGER_BY_SELF,
                            SIFT_NONE, .figure = figures[column % N_FIGURES] };
}

guint
sift_change_columns_find (const SiftLedgerColumns *self, const SiftLedgerOrder *order)
{
  guint column = 0;

  while (column < CHANGE && figures[column] != order->figure)
    column++;
  if (count_kinds (self) > 1 && is_inclusive (self, column) != (order->column == SIFT_LEDGER_BY_INCLUSIVE))
    column += N_FIGURES;
  return column;
}

void
sift_change_columns_describe (const SiftLedgerColumns *self, const SiftEntry *entry, GString *text)
{
  for (guint column = 0; column < (self->book->counts_branches ? 1 : 2) * N_FIGURES; column += N_FIGURES)
    {
      SiftChange change = sift_book_get_change (self->book, entry, is_inclusive (self, column));
      g_autofree char *figures_text = sift_change_format (&change, self->book->scale);

      if ((change.costs[SIFT_BEFORE] | change.costs[SIFT_AFTER]) != 0)
        g_string_append_printf (g_string_append_c (text, '\n'), _ ("%s: %s"), name_kind (self, column),
                                figures_text);
    }
}
