#include "app/table/sift-table-row.h"

#include <math.h>

#include "analysis/sift-shorten.h"
#include "app/widgets/sift-compat.h"
#include "app/widgets/sift-widgets.h"

#define VERTICAL_PADDING 3
#define PALE 0.6F
#define LEAST_BAR_OF_CHANGE 3
/* Letters are narrower than the digits that widths are counted in. */
#define LETTERS_PER_DIGIT 1.12

struct _SiftTableRow
{
  GtkWidget parent_instance;
  const SiftTableGeometry *geometry;
  GArray *cells;
  SiftRowShape shape;
};

G_DEFINE_FINAL_TYPE (SiftTableRow, sift_table_row, GTK_TYPE_WIDGET)

/* What is left of a cell to draw in. */
typedef struct
{
  GtkWidget *row;
  GtkSnapshot *snapshot;
  GdkRGBA color;
  int start;
  int end;
} Pen;

static int
mirror (const Pen *pen, int start, int width)
{
  return gtk_widget_get_direction (pen->row) == GTK_TEXT_DIR_RTL
             ? gtk_widget_get_width (pen->row) - start - width
             : start;
}

static void
draw_text (Pen *pen, const char *text, SiftColumnKind kind, float opacity)
{
  g_autoptr (PangoLayout) layout = NULL;
  gboolean is_at_end = kind == SIFT_COLUMN_NUMBER;
  PangoRectangle extents;

  if (text == NULL || pen->end - pen->start < SIFT_TABLE_PADDING)
    return;
  layout = gtk_widget_create_pango_layout (pen->row, text);
  if (kind == SIFT_COLUMN_CODE)
    {
      g_autoptr (PangoAttrList) attributes = pango_attr_list_new ();

      pango_attr_list_insert (attributes, pango_attr_family_new ("monospace"));
      pango_layout_set_attributes (layout, attributes);
    }
  pango_layout_set_width (layout, is_at_end ? -1 : (pen->end - pen->start) * PANGO_SCALE);
  pango_layout_set_ellipsize (layout,
                              kind == SIFT_COLUMN_NOTE ? PANGO_ELLIPSIZE_MIDDLE : PANGO_ELLIPSIZE_END);
  pango_layout_get_pixel_extents (layout, NULL, &extents);
  sift_snapshot_append_text (pen->snapshot, layout, sift_fade (pen->color, opacity),
                             mirror (pen, is_at_end ? pen->end - extents.width : pen->start, extents.width) -
                                 extents.x,
                             (gtk_widget_get_height (pen->row) - extents.height) / 2);
  pen->start += is_at_end ? 0 : extents.width + SIFT_TABLE_PADDING;
}

static void
draw_arrow (Pen *pen, gboolean is_open)
{
  float size = SIFT_TABLE_ARROW_WIDTH * 0.75F;
  g_autoptr (GtkIconPaintable) icon = gtk_icon_theme_lookup_icon (
      gtk_icon_theme_get_for_display (gtk_widget_get_display (pen->row)),
      is_open ? "pan-down-symbolic" : "pan-end-symbolic", NULL, (int) size,
      gtk_widget_get_scale_factor (pen->row), gtk_widget_get_direction (pen->row), 0);
  GdkRGBA color = sift_fade (pen->color, PALE);

  gtk_snapshot_save (pen->snapshot);
  gtk_snapshot_translate (
      pen->snapshot, &GRAPHENE_POINT_INIT ((float) mirror (pen, pen->start, (int) size),
                                           floorf (((float) gtk_widget_get_height (pen->row) - size) / 2)));
  gtk_symbolic_paintable_snapshot_symbolic (GTK_SYMBOLIC_PAINTABLE (icon), pen->snapshot, size, size,
                                            (GdkRGBA[]){ color, color, color, color }, 4);
  gtk_snapshot_restore (pen->snapshot);
}

/* Red and blue, as in the differential flame graph, whatever the accent colour. */
static GdkRGBA
get_bar_color (const Pen *pen, SiftTint tint)
{
  if (tint == SIFT_TINT_RISE)
    return (GdkRGBA){ 0.93F, 0.25F, 0.2F, 0.4F };
  if (tint == SIFT_TINT_FALL)
    return (GdkRGBA){ 0.2F, 0.52F, 0.92F, 0.4F };
  return tint == SIFT_TINT_ACCENT
             ? sift_fade (sift_compat_get_named_color (pen->row, "accent_bg_color"), 0.25F)
             : sift_fade (pen->color, 0.12F);
}

static void
draw_cost (Pen *pen,
           const SiftTableGeometry *geometry,
           const SiftTableColumn *column,
           const SiftTableCell *cell)
{
  GdkRGBA color = get_bar_color (pen, cell->tint);
  int start = pen->start - SIFT_TABLE_PADDING / 2;
  int length = (int) round (CLAMP (cell->share, 0, 1) * (pen->end - pen->start + SIFT_TABLE_PADDING));

  if (cell->tint == SIFT_TINT_RISE || cell->tint == SIFT_TINT_FALL)
    length = MAX (length, LEAST_BAR_OF_CHANGE);
  if (length > 0)
    gtk_snapshot_append_color (
        pen->snapshot, &color,
        &GRAPHENE_RECT_INIT ((float) mirror (pen, start, length), VERTICAL_PADDING, (float) length,
                             (float) gtk_widget_get_height (pen->row) - 2 * VERTICAL_PADDING));
  if (!geometry->is_compact && column->kind == SIFT_COLUMN_COST)
    {
      draw_text (pen, cell->detail, SIFT_COLUMN_NUMBER, PALE);
      pen->end -= (int) ((column->n_chars + 1) * geometry->char_width);
    }
  draw_text (pen, cell->text != NULL ? cell->text : "–", SIFT_COLUMN_NUMBER,
             cell->text == NULL              ? PALE / 2
             : cell->tint == SIFT_TINT_FAINT ? PALE
                                             : 1);
}

static void
draw_cell (SiftTableRow *self, GtkSnapshot *snapshot, guint column)
{
  const SiftTableSlot *slot = sift_table_geometry_get_slot (self->geometry, column);
  const SiftTableCell *cell = sift_array_at (self->cells, SiftTableCell, column);
  Pen pen = { GTK_WIDGET (self), snapshot, sift_compat_get_text_color (GTK_WIDGET (self)),
              slot->start + SIFT_TABLE_PADDING, slot->start + slot->width - SIFT_TABLE_PADDING };
  g_autofree char *shorter = NULL;

  if (slot->column.kind >= SIFT_COLUMN_COST)
    {
      draw_cost (&pen, self->geometry, &slot->column, cell);
      return;
    }
  if (column == 0 && self->shape.fold != SIFT_FOLD_FLAT)
    {
      pen.start = sift_table_geometry_get_indent (self->geometry, self->shape.depth);
      if (self->shape.fold != SIFT_FOLD_LEAF)
        draw_arrow (&pen, self->shape.fold == SIFT_FOLD_OPEN);
      pen.start += SIFT_TABLE_ARROW_WIDTH;
    }
  if (cell->is_function && cell->text != NULL)
    shorter = sift_fold_function (
        cell->text, (guint) MAX ((pen.end - pen.start) * LETTERS_PER_DIGIT / self->geometry->char_width, 1));
  draw_text (&pen, shorter != NULL ? shorter : cell->text, slot->column.kind,
             slot->column.kind == SIFT_COLUMN_NOTE ? PALE : 1);
  if (pen.end - pen.start > 4 * SIFT_TABLE_PADDING)
    draw_text (&pen, cell->detail, SIFT_COLUMN_TEXT, PALE);
}

static void
sift_table_row_snapshot (GtkWidget *widget, GtkSnapshot *snapshot)
{
  SiftTableRow *self = SIFT_TABLE_ROW (widget);

  if (self->cells != NULL && self->cells->len == self->geometry->slots->len)
    for (guint i = 0; i < self->cells->len; i++)
      draw_cell (self, snapshot, i);
}

static void
sift_table_row_measure (GtkWidget *widget,
                        GtkOrientation orientation,
                        int for_size,
                        int *minimum,
                        int *natural,
                        int *minimum_baseline,
                        int *natural_baseline)
{
  g_autoptr (PangoLayout) layout = NULL;

  if (orientation == GTK_ORIENTATION_HORIZONTAL)
    return;
  layout = gtk_widget_create_pango_layout (widget, "0");
  pango_layout_get_pixel_size (layout, NULL, minimum);
  *natural = *minimum += 2 * VERTICAL_PADDING;
}

static void
sift_table_row_finalize (GObject *object)
{
  g_clear_pointer (&SIFT_TABLE_ROW (object)->cells, g_array_unref);
  G_OBJECT_CLASS (sift_table_row_parent_class)->finalize (object);
}

static void
sift_table_row_class_init (SiftTableRowClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->finalize = sift_table_row_finalize;
  widget_class->measure = sift_table_row_measure;
  widget_class->snapshot = sift_table_row_snapshot;
  gtk_widget_class_set_css_name (widget_class, "tablerow");
  gtk_widget_class_set_accessible_role (widget_class, GTK_ACCESSIBLE_ROLE_LIST_ITEM);
}

static void
sift_table_row_init (SiftTableRow *self)
{
}

GtkWidget *
sift_table_row_new (const SiftTableGeometry *geometry)
{
  SiftTableRow *self = g_object_new (SIFT_TYPE_TABLE_ROW, NULL);

  self->geometry = geometry;
  return GTK_WIDGET (self);
}

char *
sift_table_describe_cells (const SiftTableGeometry *geometry, const GArray *cells)
{
  GString *text = g_string_new (NULL);

  for (guint i = 0; i < cells->len; i++)
    {
      const SiftTableColumn *column = &sift_table_geometry_get_slot (geometry, i)->column;
      const SiftTableCell *cell = sift_array_at (cells, SiftTableCell, i);

      if (cell->text == NULL || *cell->text == '\0')
        continue;
      if (i > 0)
        g_string_append_printf (text, "\n%s%s%s: ", column->subtitle != NULL ? column->subtitle : "",
                                column->subtitle != NULL ? " " : "", column->title);
      g_string_append (text, cell->text);
      if (cell->detail != NULL)
        g_string_append_printf (text, " (%s)", cell->detail);
    }
  return g_string_free (text, FALSE);
}

void
sift_table_row_show (SiftTableRow *self, GArray *cells, SiftRowShape shape, gboolean is_chosen)
{
  g_autofree char *name = sift_table_describe_cells (self->geometry, cells);

  g_clear_pointer (&self->cells, g_array_unref);
  self->cells = cells;
  self->shape = shape;
  sift_set_accessible_name (self, name);
  gtk_accessible_update_property (GTK_ACCESSIBLE (self), GTK_ACCESSIBLE_PROPERTY_LEVEL, (int) shape.depth + 1,
                                  -1);
  gtk_accessible_update_state (
      GTK_ACCESSIBLE (self), GTK_ACCESSIBLE_STATE_SELECTED, is_chosen, GTK_ACCESSIBLE_STATE_EXPANDED,
      shape.fold >= SIFT_FOLD_CLOSED ? shape.fold == SIFT_FOLD_OPEN : GTK_ACCESSIBLE_VALUE_UNDEFINED, -1);
  sift_widget_set_css_class (GTK_WIDGET (self), "chosen", is_chosen);
  sift_widget_set_css_class (GTK_WIDGET (self), "marked", shape.is_marked);
  gtk_widget_queue_draw (GTK_WIDGET (self));
}
