#include "cli/sift-table.h"

#include "util/sift-text.h"

#define GAP 2

struct _SiftTable
{
  char *alignments;
  guint n_columns;
  guint *widths;
  GPtrArray *cells;
};

SiftTable *
sift_table_new (const char *alignments)
{
  SiftTable *self = g_new0 (SiftTable, 1);

  self->alignments = g_strdup (alignments);
  self->n_columns = (guint) strlen (alignments);
  self->widths = g_new0 (guint, self->n_columns);
  self->cells = g_ptr_array_new_with_free_func (g_free);
  return self;
}

void
sift_table_free (SiftTable *self)
{
  g_free (self->alignments);
  g_free (self->widths);
  g_ptr_array_unref (self->cells);
  g_free (self);
}

/* In the cells of a terminal. */
static guint
measure (const char *text)
{
  guint width = 0;

  for (; *text != '\0'; text = g_utf8_next_char (text))
    if (!g_unichar_iszerowidth (g_utf8_get_char (text)))
      width += g_unichar_iswide (g_utf8_get_char (text)) ? 2 : 1;
  return width;
}

void
sift_table_take (SiftTable *self, char *text)
{
  g_autofree char *owned = text;
  char *cell = sift_dup_printable (owned);
  guint *width = &self->widths[self->cells->len % self->n_columns];

  *width = MAX (*width, measure (cell));
  g_ptr_array_add (self->cells, cell);
}

char *
sift_table_to_text (const SiftTable *self)
{
  GString *text = g_string_new (NULL);
  guint owed_spaces = 0;

  for (guint i = 0; i < self->cells->len; i++)
    {
      const char *cell = self->cells->pdata[i];
      guint column = i % self->n_columns;
      guint padding = self->widths[column] - measure (cell);
      gboolean is_right = self->alignments[column] == 'r';

      owed_spaces += is_right ? padding : 0;
      if (*cell != '\0')
        {
          g_string_append_printf (text, "%*s%s", (int) owed_spaces, "", cell);
          owed_spaces = 0;
        }
      owed_spaces += (self->widths[column] > 0 ? GAP : 0) + (is_right ? 0 : padding);
      if (column + 1 == self->n_columns)
        {
          g_string_append_c (text, '\n');
          owed_spaces = 0;
        }
    }
  return g_string_free (text, FALSE);
}
