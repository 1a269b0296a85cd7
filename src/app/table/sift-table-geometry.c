#include "app/table/sift-table-geometry.h"

#include <math.h>

#define WIDEST_INDENT 14
#define NARROWEST_INDENT 4
#define LEAST_PART_OF_NAMES 0.6
#define LEAST_NAME_CHARS 10
#define N_CHIEF_COSTS 2   /* self and inclusive, of the chosen event */
#define N_CHIEF_FIGURES 3 /* in a comparison: before, after and change */

static void
clear_slot (gpointer data)
{
  SiftTableSlot *slot = data;

  g_free ((char *) slot->column.title);
  g_free ((char *) slot->column.subtitle);
}

void
sift_table_geometry_init (SiftTableGeometry *self)
{
  *self = (SiftTableGeometry){ sift_array_new (SiftTableSlot), .indent = WIDEST_INDENT };
  g_array_set_clear_func (self->slots, clear_slot);
}

void
sift_table_geometry_clear (SiftTableGeometry *self)
{
  g_clear_pointer (&self->slots, g_array_unref);
}

gboolean
sift_table_geometry_set_columns (SiftTableGeometry *self, const SiftTableColumn *columns, guint count)
{
  gboolean has_new_titles = count != self->slots->len;

  g_array_set_size (self->slots, count);
  for (guint i = 0; i < count; i++)
    {
      SiftTableSlot *slot = sift_table_geometry_get_slot (self, i);

      has_new_titles |= g_strcmp0 (slot->column.title, columns[i].title) != 0 ||
                        g_strcmp0 (slot->column.subtitle, columns[i].subtitle) != 0;
      clear_slot (slot);
      slot->column = columns[i];
      slot->column.title = g_strdup (columns[i].title);
      slot->column.subtitle = g_strdup (columns[i].subtitle);
    }
  return has_new_titles;
}

static void
give_least_widths (SiftTableGeometry *self, double part_of_names)
{
  self->width = 0;
  for (guint i = 0; i < self->slots->len; i++)
    {
      SiftTableSlot *slot = sift_table_geometry_get_slot (self, i);
      double n_chars = slot->column.n_chars;

      if (slot->column.kind == SIFT_COLUMN_COST)
        n_chars = SIFT_TABLE_SHARE_CHARS + (self->is_compact ? 0 : n_chars + 1);
      else if (slot->column.expands || slot->column.kind == SIFT_COLUMN_NOTE)
        n_chars *= part_of_names;
      slot->width = MAX ((int) ceil (n_chars * self->char_width) + 2 * SIFT_TABLE_PADDING, slot->title_width);
      self->width += slot->width;
    }
}

/* Where the chief costs end, or 0 if the table has no costs. */
static int
measure_chief_part (const SiftTableGeometry *self)
{
  int width = 0, end = 0;
  guint n_chief = N_CHIEF_COSTS;

  for (guint i = 0; i < self->slots->len; i++)
    if (sift_table_geometry_get_slot (self, i)->column.kind == SIFT_COLUMN_AMOUNT)
      n_chief = N_CHIEF_FIGURES;
  for (guint i = 0, n_costs = 0; i < self->slots->len && n_costs < n_chief; i++)
    {
      const SiftTableSlot *slot = sift_table_geometry_get_slot (self, i);

      width += slot->width;
      if (slot->column.kind >= SIFT_COLUMN_COST)
        {
          n_costs++;
          end = width;
        }
    }
  return end;
}

/* Notes give way, and then the first column, so that the chief costs end at the edge. */
static void
bring_costs_into_sight (SiftTableGeometry *self, int room)
{
  SiftTableSlot *names = sift_table_geometry_get_slot (self, 0);
  int least = MIN ((int) ceil (LEAST_NAME_CHARS * self->char_width) + 2 * SIFT_TABLE_PADDING, names->width);
  gboolean drops_notes = measure_chief_part (self) > room;

  for (guint i = 1; drops_notes && i < self->slots->len; i++)
    if (sift_table_geometry_get_slot (self, i)->column.kind == SIFT_COLUMN_NOTE)
      {
        self->width -= sift_table_geometry_get_slot (self, i)->width;
        sift_table_geometry_get_slot (self, i)->width = 0;
      }
  self->width -= names->width;
  names->width = MAX (names->width + room - measure_chief_part (self), MAX (least, names->title_width));
  self->width += names->width;
}

/* A note takes a smaller part of the spare width than a name, and only until it is twice as wide. */
static void
widen_notes (SiftTableGeometry *self, int room)
{
  for (guint i = 0; i < self->slots->len && room > self->width; i++)
    {
      SiftTableSlot *slot = sift_table_geometry_get_slot (self, i);
      int extra = MIN ((room - self->width) / 3, slot->width);

      if (slot->column.kind == SIFT_COLUMN_NOTE && !slot->column.expands)
        {
          slot->width += extra;
          self->width += extra;
        }
    }
}

void
sift_table_geometry_fit (SiftTableGeometry *self, double char_width, int room)
{
  guint n_shares = 0;
  int start = 0;

  self->char_width = char_width;
  self->is_compact = FALSE;
  give_least_widths (self, 1);
  self->is_compact = self->width > room;
  give_least_widths (self, 1);
  /* Names are squeezed only if that spares scrolling, at least to the chief costs. */
  if (self->width > room)
    give_least_widths (self, LEAST_PART_OF_NAMES);
  if (self->width > room)
    give_least_widths (self, 1);
  if (measure_chief_part (self) > room)
    {
      give_least_widths (self, LEAST_PART_OF_NAMES);
      bring_costs_into_sight (self, room);
    }
  widen_notes (self, room);

  for (guint i = 0; i < self->slots->len; i++)
    if (sift_table_geometry_get_slot (self, i)->column.expands)
      n_shares += sift_table_geometry_get_slot (self, i)->column.n_chars;
  for (guint i = 0; i < self->slots->len; i++)
    {
      SiftTableSlot *slot = sift_table_geometry_get_slot (self, i);

      if (slot->column.expands && room > self->width && n_shares > 0)
        {
          int extra = (room - self->width) * (int) slot->column.n_chars / (int) n_shares;

          n_shares -= slot->column.n_chars;
          slot->width += extra;
          self->width += extra;
        }
      slot->start = start;
      start += slot->width;
    }
}

gboolean
sift_table_geometry_fit_depths (SiftTableGeometry *self, guint32 least, guint32 most)
{
  int room = self->slots->len > 0 ? sift_table_geometry_get_slot (self, 0)->width * 2 / 5 : 0;
  int indent = CLAMP (room / (int) MAX (most - least, 1), NARROWEST_INDENT, WIDEST_INDENT);
  guint32 first_depth = most - MIN (most, (guint32) (room / indent));
  gboolean moves = indent != self->indent || first_depth != self->first_depth;

  self->indent = indent;
  self->first_depth = first_depth;
  return moves;
}

int
sift_table_geometry_get_indent (const SiftTableGeometry *self, guint32 depth)
{
  return SIFT_TABLE_PADDING / 2 + (int) (depth - MIN (depth, self->first_depth)) * self->indent;
}
