#include "cli/sift-table.h"

#include "analysis/sift-shorten.h"
#include "util/sift-text.h"

#define GAP 2
/* Optional columns go until names can have this much. */
#define FAIR_NAME_WIDTH 12
#define FAIR_FUNCTION_WIDTH 24
/* Less says nothing, so lines are left to wrap instead. */
#define LEAST_NAME_WIDTH 6
/* Without a terminal nothing is shortened, and a longer name pushes the rest of its own line along. */
#define WIDEST_PADDING 120

typedef struct
{
  char kind;
  guint width; /* these three are what its most demanding cell asks for */
  guint fair_width;
  guint least_width;
} Column;

typedef struct
{
  SiftCell content;
  guint width; /* with its indent */
} Cell;

struct _SiftTable
{
  Column *columns;
  guint n_columns;
  GArray *cells;
};

SiftTable *
sift_table_new (const char *kinds)
{
  SiftTable *self = g_new0 (SiftTable, 1);

  self->n_columns = (guint) strlen (kinds);
  self->columns = g_new0 (Column, self->n_columns);
  for (guint i = 0; i < self->n_columns; i++)
    self->columns[i].kind = kinds[i];
  self->cells = sift_array_new (Cell);
  return self;
}

void
sift_table_free (SiftTable *self)
{
  for (guint i = 0; i < self->cells->len; i++)
    g_free (g_array_index (self->cells, Cell, i).content.text);
  g_array_unref (self->cells);
  g_free (self->columns);
  g_free (self);
}

static char *
make_printable (char *text)
{
  g_autofree char *owned = text;
  const char *at = text;

  while (g_ascii_isprint (*at))
    at++;
  return *at == '\0' ? g_steal_pointer (&owned) : sift_dup_printable (owned);
}

void
sift_table_take_cell (SiftTable *self, SiftCell cell)
{
  Column *column = &self->columns[self->cells->len % self->n_columns];
  guint fair_width = cell.indent + (cell.is_function ? FAIR_FUNCTION_WIDTH : FAIR_NAME_WIDTH);
  guint width;

  cell.text = make_printable (cell.text);
  width = cell.indent + sift_count_cells (cell.text);
  column->width = MAX (column->width, width);
  column->fair_width = MAX (column->fair_width, column->kind == 'l' ? MIN (width, fair_width) : width);
  column->least_width =
      MAX (column->least_width, column->kind == 'l' ? MIN (width, cell.indent + LEAST_NAME_WIDTH) : width);
  sift_array_add (self->cells, &(Cell){ cell, width });
}

void
sift_table_take (SiftTable *self, char *text)
{
  sift_table_take_cell (self, (SiftCell){ .text = text });
}

static guint
measure_line (const SiftTable *self, const guint *widths)
{
  guint sum = 0;

  for (guint i = 0; i < self->n_columns; i++)
    sum += widths[i] > 0 ? widths[i] + GAP : 0;
  return MAX (sum, GAP) - GAP;
}

/* For each width up to @most, what the cells that reach it are worth. The first rows are the ones that are
 * read, so they are worth most, and of those the functions. */
static double *
weigh_widths (const SiftTable *self, guint column, guint most)
{
  double *worths = g_new0 (double, (gsize) most + 1);

  for (guint i = column, row = 0; i < self->cells->len; i += self->n_columns, row++)
    {
      const Cell *cell = sift_array_at (self->cells, Cell, i);

      worths[MIN (cell->width, most)] += (cell->content.is_function ? 2.0 : 1.0) / (row + 10);
    }
  for (guint width = most; width-- > 0;)
    worths[width] += worths[width + 1];
  return worths;
}

/* Gives out the room a cell at a time, so that one long name far down does not squeeze the other columns. */
static void
widen_names (const SiftTable *self, guint *widths, guint room)
{
  g_autoptr (GPtrArray) worths = g_ptr_array_new_with_free_func (g_free);

  for (guint i = 0; i < self->n_columns; i++)
    g_ptr_array_add (worths, weigh_widths (self, i, MIN (self->columns[i].width, room)));
  while (measure_line (self, widths) < room)
    {
      guint best = SIFT_NONE;
      double best_gain = 0;

      for (guint i = 0; i < self->n_columns; i++)
        if (widths[i] > 0 && widths[i] < self->columns[i].width)
          {
            double gain = ((const double *) worths->pdata[i])[widths[i] + 1] / widths[i];

            best = gain > best_gain ? i : best;
            best_gain = MAX (gain, best_gain);
          }
      if (best == SIFT_NONE)
        break;
      widths[best]++;
    }
}

/* A column that is left out gets 0. */
static guint *
lay_out (const SiftTable *self, guint room)
{
  guint *widths = g_new0 (guint, self->n_columns);

  for (guint i = 0; i < self->n_columns; i++)
    widths[i] = room > 0 ? self->columns[i].fair_width : MIN (self->columns[i].width, WIDEST_PADDING);
  if (room == 0)
    return widths;
  for (guint i = self->n_columns; i-- > 0 && measure_line (self, widths) > room;)
    if (self->columns[i].kind == 'o')
      widths[i] = 0;
  for (guint i = 0; i < self->n_columns; i++)
    widths[i] = MIN (widths[i], self->columns[i].least_width);
  widen_names (self, widths, room);
  return widths;
}

static void
append_spaces (GString *out, guint n_spaces)
{
  g_string_set_size (out, out->len + n_spaces);
  memset (out->str + out->len - n_spaces, ' ', n_spaces);
}

/* Spaces are owed until there is text after them, so that no line ends in any. */
static void
append_row (const SiftTable *self,
            const Cell *cells,
            const guint *widths,
            GString *out,
            const SiftTerminal *terminal)
{
  guint owed_spaces = 0;

  for (guint i = 0; i < self->n_columns; i++)
    {
      const SiftCell *cell = &cells[i].content;
      g_autofree char *shorter = NULL;
      guint width = cells[i].width;
      guint before;

      if (widths[i] == 0)
        continue;
      if (width > widths[i] && terminal->width > 0)
        {
          shorter = (cell->is_function ? sift_shorten_function
                                       : sift_shorten_name) (cell->text, widths[i] - cell->indent);
          width = cell->indent + sift_count_cells (shorter);
        }
      width = MIN (width, widths[i]);
      before = self->columns[i].kind == 'l' ? 0 : widths[i] - width;
      owed_spaces += before + cell->indent;
      if (*cell->text != '\0')
        {
          append_spaces (out, owed_spaces);
          sift_terminal_append (terminal, out, cell->style, shorter != NULL ? shorter : cell->text);
          owed_spaces = 0;
        }
      owed_spaces += widths[i] - width - before + GAP;
    }
  g_string_append_c (out, '\n');
}

void
sift_table_append_to (const SiftTable *self, GString *out, const SiftTerminal *terminal)
{
  g_autofree guint *widths = lay_out (self, terminal->width);

  for (guint i = 0; i < self->cells->len; i += self->n_columns)
    append_row (self, sift_array_at (self->cells, Cell, i), widths, out, terminal);
}

char *
sift_table_to_text (const SiftTable *self)
{
  GString *text = g_string_new (NULL);

  sift_table_append_to (self, text, &(SiftTerminal){ 0 });
  return g_string_free (text, FALSE);
}
