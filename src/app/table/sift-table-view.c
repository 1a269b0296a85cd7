#include "app/table/sift-table-view.h"

#include "app/results/sift-result-view.h"
#include "app/table/sift-table-header.h"
#include "app/table/sift-table-row.h"
#include "app/widgets/sift-row-pool.h"
#include "app/widgets/sift-widgets.h"

#define LEAST_WIDTH 80

struct _SiftTableView
{
  GtkWidget parent_instance;
  const SiftTableFuncs *funcs;
  gpointer owner;
  SiftTableGeometry geometry;
  guint32 n_rows;
  guint32 chosen;
  guint32 to_reveal;

  SiftTableHeader *header;
  GtkWidget *body;
  GtkScrolledWindow *scroller;
  SiftRowPool *pool;
  GtkWidget *placeholder;
};

G_DEFINE_FINAL_TYPE (SiftTableView, sift_table_view, GTK_TYPE_WIDGET)

static SiftRowShape
get_shape (SiftTableView *self, guint32 row)
{
  return self->funcs->get_shape != NULL ? self->funcs->get_shape (self->owner, row) : (SiftRowShape){ 0 };
}

static GArray *
dup_cells (SiftTableView *self, guint32 row)
{
  GArray *cells = g_array_set_size (sift_array_new (SiftTableCell), self->geometry.slots->len);

  g_array_set_clear_func (cells, (GDestroyNotify) sift_table_cell_clear);
  for (guint i = 0; i < cells->len; i++)
    g_array_index (cells, SiftTableCell, i) = self->funcs->dup_cell (self->owner, row, i);
  return cells;
}

static char *
describe (SiftTableView *self, guint32 row, char *(*own_way) (gpointer, guint32))
{
  g_autoptr (GArray) cells = NULL;

  if (own_way != NULL)
    return own_way (self->owner, row);
  cells = dup_cells (self, row);
  return sift_table_describe_cells (&self->geometry, cells);
}

static GtkWidget *
new_row (gpointer self)
{
  return sift_table_row_new (&SIFT_TABLE_VIEW (self)->geometry);
}

static void
bind_row (gpointer owner, GtkWidget *widget, guint32 row)
{
  SiftTableView *self = owner;

  sift_table_row_show (SIFT_TABLE_ROW (widget), dup_cells (self, row), get_shape (self, row),
                       row == self->chosen);
}

static void
redraw_rows (SiftTableView *self)
{
  for (GtkWidget *row = gtk_widget_get_first_child (GTK_WIDGET (self->pool)); row != NULL;
       row = gtk_widget_get_next_sibling (row))
    gtk_widget_queue_draw (row);
}

static void
fit_depths (SiftTableView *self)
{
  guint32 row, end = sift_row_pool_get_visible (self->pool, &row);
  guint32 least = G_MAXUINT32, most = 0;

  for (; row < MIN (end, self->n_rows); row++)
    {
      least = MIN (least, get_shape (self, row).depth);
      most = MAX (most, get_shape (self, row).depth);
    }
  if (sift_table_geometry_fit_depths (&self->geometry, MIN (least, most), most))
    redraw_rows (self);
}

static void
choose (SiftTableView *self, guint32 row)
{
  g_autofree char *description = describe (self, row, NULL);

  gtk_accessible_update_property (GTK_ACCESSIBLE (self->pool), GTK_ACCESSIBLE_PROPERTY_DESCRIPTION,
                                  description, -1);
  sift_table_view_refill (self, self->n_rows, row);
  sift_row_pool_reveal (self->pool, row);
  if (self->funcs->choose != NULL)
    self->funcs->choose (self->owner, row);
}

static void
toggle (SiftTableView *self, guint32 row)
{
  if (get_shape (self, row).fold >= SIFT_FOLD_CLOSED)
    self->funcs->fold (self->owner, row, get_shape (self, row).fold == SIFT_FOLD_CLOSED);
}

static void
activate (SiftTableView *self, guint32 row)
{
  if (self->funcs->activate != NULL)
    self->funcs->activate (self->owner, row);
  else
    toggle (self, row);
}

static void
show_menu (SiftTableView *self, double x, double y)
{
  g_autoptr (GMenu) menu =
      self->funcs->dup_menu != NULL ? self->funcs->dup_menu (self->owner, self->chosen) : NULL;

  if (menu != NULL && g_menu_model_get_n_items (G_MENU_MODEL (menu)) > 0)
    sift_result_view_show_menu (GTK_WIDGET (self->pool), G_MENU_MODEL (menu), x, y);
}

static gboolean
is_on_arrow (SiftTableView *self, guint32 row, double x)
{
  int start = sift_table_geometry_get_indent (&self->geometry, get_shape (self, row).depth);

  x += sift_row_pool_get_left (self->pool);
  if (gtk_widget_get_direction (GTK_WIDGET (self)) == GTK_TEXT_DIR_RTL)
    x = self->geometry.width - x;
  return get_shape (self, row).fold >= SIFT_FOLD_CLOSED && x >= start - SIFT_TABLE_PADDING &&
         x < start + SIFT_TABLE_ARROW_WIDTH;
}

static void
on_pressed (SiftTableView *self, int n_presses, double x, double y, GtkGestureSingle *gesture)
{
  guint button = gtk_gesture_single_get_current_button (gesture);
  guint32 row = sift_row_pool_pick (self->pool, y);
  gboolean was_chosen = row == self->chosen;

  if (row == SIFT_NONE || (button != GDK_BUTTON_PRIMARY && button != GDK_BUTTON_SECONDARY))
    return;
  gtk_widget_grab_focus (GTK_WIDGET (self->pool));
  choose (self, row);
  if (button == GDK_BUTTON_SECONDARY)
    show_menu (self, x, y);
  else if (is_on_arrow (self, row, x))
    toggle (self, row);
  else if (n_presses % 2 == 0 && was_chosen)
    activate (self, row);
}

/* Unfolds the chosen row or goes to its first child; folds it or goes to its parent. */
static void
go_sideways (SiftTableView *self, gboolean is_inward)
{
  SiftRowShape shape = get_shape (self, self->chosen);
  guint32 row = self->chosen;

  if (shape.fold == (is_inward ? SIFT_FOLD_CLOSED : SIFT_FOLD_OPEN))
    toggle (self, row);
  else if (is_inward && shape.fold == SIFT_FOLD_OPEN && row + 1 < self->n_rows)
    choose (self, row + 1);
  else if (!is_inward && shape.depth > 0)
    {
      while (row > 0 && get_shape (self, row).depth >= shape.depth)
        row--;
      choose (self, row);
    }
}

static gboolean
act_on_chosen (SiftTableView *self, guint keyval, GdkModifierType modifiers)
{
  gboolean is_rtl = gtk_widget_get_direction (GTK_WIDGET (self)) == GTK_TEXT_DIR_RTL;
  g_autofree char *text = NULL;

  if ((keyval == GDK_KEY_Left || keyval == GDK_KEY_Right) && modifiers == 0)
    go_sideways (self, (keyval == GDK_KEY_Right) != is_rtl);
  else if (keyval == GDK_KEY_Return || keyval == GDK_KEY_KP_Enter)
    activate (self, self->chosen);
  else if (keyval == GDK_KEY_space)
    toggle (self, self->chosen);
  else if (keyval == GDK_KEY_Menu || (keyval == GDK_KEY_F10 && modifiers == GDK_SHIFT_MASK))
    show_menu (self, gtk_widget_get_width (GTK_WIDGET (self)) / 4.0,
               sift_row_pool_reveal (self->pool, self->chosen) + 16);
  else if (gdk_keyval_to_lower (keyval) == GDK_KEY_c && modifiers == GDK_CONTROL_MASK)
    {
      text = describe (self, self->chosen, self->funcs->dup_copy);
      gdk_clipboard_set_text (gtk_widget_get_clipboard (GTK_WIDGET (self)), text);
    }
  else
    return FALSE;
  return TRUE;
}

static gboolean
on_key (SiftTableView *self, guint keyval, guint keycode, GdkModifierType state)
{
  GdkModifierType modifiers = state & gtk_accelerator_get_default_mod_mask ();
  gboolean has_chosen = self->chosen != SIFT_NONE;
  guint32 row = sift_row_pool_follow_key (self->pool, has_chosen ? self->chosen : 0, keyval);

  if (row == SIFT_NONE)
    return has_chosen && act_on_chosen (self, keyval, modifiers);
  choose (self, has_chosen || keyval != GDK_KEY_Down ? row : 0);
  return GDK_EVENT_STOP;
}

static gboolean
on_query_tooltip (SiftTableView *self, int x, int y, gboolean by_keyboard, GtkTooltip *tooltip)
{
  guint32 row = by_keyboard ? SIFT_NONE : sift_row_pool_pick (self->pool, y);
  g_autofree char *text = row != SIFT_NONE ? describe (self, row, self->funcs->dup_tooltip) : NULL;

  gtk_tooltip_set_text (tooltip, text);
  return text != NULL;
}

static void
on_sort (GtkWidget *widget, const char *action, GVariant *column)
{
  SiftTableView *self = SIFT_TABLE_VIEW (widget);

  if (self->funcs->sort != NULL && g_variant_get_uint32 (column) < self->geometry.slots->len)
    self->funcs->sort (self->owner, g_variant_get_uint32 (column));
}

static void
sift_table_view_measure (GtkWidget *widget,
                         GtkOrientation orientation,
                         int for_size,
                         int *minimum,
                         int *natural,
                         int *minimum_baseline,
                         int *natural_baseline)
{
  SiftTableView *self = SIFT_TABLE_VIEW (widget);
  int of_header, of_body;

  gtk_widget_measure (GTK_WIDGET (self->header), orientation, -1, &of_header, NULL, NULL, NULL);
  gtk_widget_measure (self->body, orientation, -1, &of_body, NULL, NULL, NULL);
  *natural = *minimum =
      orientation == GTK_ORIENTATION_VERTICAL ? of_header + of_body : MAX (of_body, LEAST_WIDTH);
}

static void
sift_table_view_size_allocate (GtkWidget *widget, int width, int height, int baseline)
{
  SiftTableView *self = SIFT_TABLE_VIEW (widget);
  g_autoptr (PangoLayout) digits = gtk_widget_create_pango_layout (widget, "0000000000");
  int top, digits_width;

  pango_layout_get_pixel_size (digits, &digits_width, NULL);
  sift_table_header_measure_titles (self->header);
  sift_table_geometry_fit (&self->geometry, MAX (digits_width, 1) / 10.0, width);
  sift_row_pool_set_row_width (self->pool, self->geometry.width);

  gtk_widget_measure (GTK_WIDGET (self->header), GTK_ORIENTATION_VERTICAL, -1, &top, NULL, NULL, NULL);
  gtk_widget_size_allocate (self->body, &(GtkAllocation){ 0, top, width, height - top }, -1);
  gtk_widget_size_allocate (GTK_WIDGET (self->header), &(GtkAllocation){ 0, 0, width, top }, -1);
  fit_depths (self);
  redraw_rows (self);
}

static gboolean
on_tick (GtkWidget *widget, GdkFrameClock *clock, gpointer data)
{
  SiftTableView *self = SIFT_TABLE_VIEW (widget);
  gboolean has_size = gtk_widget_get_height (GTK_WIDGET (self->pool)) > 0;

  if (!has_size && gtk_widget_get_mapped (widget))
    return G_SOURCE_CONTINUE;
  if (has_size && self->to_reveal < self->n_rows)
    sift_row_pool_reveal (self->pool, self->to_reveal);
  self->to_reveal = SIFT_NONE;
  return G_SOURCE_REMOVE;
}

/* The rows first, and the titles only for Shift+Tab. */
static gboolean
sift_table_view_focus (GtkWidget *widget, GtkDirectionType direction)
{
  if (gtk_widget_get_focus_child (widget) == NULL)
    return gtk_widget_grab_focus (widget);
  return GTK_WIDGET_CLASS (sift_table_view_parent_class)->focus (widget, direction);
}

static gboolean
sift_table_view_grab_focus (GtkWidget *widget)
{
  return gtk_widget_grab_focus (GTK_WIDGET (SIFT_TABLE_VIEW (widget)->pool));
}

static void
sift_table_view_dispose (GObject *object)
{
  SiftTableView *self = SIFT_TABLE_VIEW (object);

  self->n_rows = 0;
  if (self->header != NULL)
    gtk_widget_unparent (GTK_WIDGET (g_steal_pointer (&self->header)));
  gtk_widget_dispose_template (GTK_WIDGET (self), SIFT_TYPE_TABLE_VIEW);
  G_OBJECT_CLASS (sift_table_view_parent_class)->dispose (object);
}

static void
sift_table_view_finalize (GObject *object)
{
  sift_table_geometry_clear (&SIFT_TABLE_VIEW (object)->geometry);
  G_OBJECT_CLASS (sift_table_view_parent_class)->finalize (object);
}

static void
sift_table_view_class_init (SiftTableViewClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = sift_table_view_dispose;
  G_OBJECT_CLASS (klass)->finalize = sift_table_view_finalize;
  widget_class->measure = sift_table_view_measure;
  widget_class->size_allocate = sift_table_view_size_allocate;
  widget_class->focus = sift_table_view_focus;
  widget_class->grab_focus = sift_table_view_grab_focus;

  g_type_ensure (SIFT_TYPE_ROW_POOL);
  gtk_widget_class_set_css_name (widget_class, "tableview");
  gtk_widget_class_set_template_from_resource (widget_class, SIFT_RESOURCE ("table/sift-table-view.ui"));
  gtk_widget_class_bind_template_child (widget_class, SiftTableView, body);
  gtk_widget_class_bind_template_child (widget_class, SiftTableView, scroller);
  gtk_widget_class_bind_template_child (widget_class, SiftTableView, pool);
  gtk_widget_class_bind_template_child (widget_class, SiftTableView, placeholder);
  gtk_widget_class_bind_template_callback (widget_class, on_query_tooltip);
  gtk_widget_class_bind_template_callback (widget_class, on_pressed);
  gtk_widget_class_bind_template_callback (widget_class, on_key);
  gtk_widget_class_install_action (widget_class, "table.sort", "u", on_sort);
}

static void
sift_table_view_init (SiftTableView *self)
{
  self->chosen = self->to_reveal = SIFT_NONE;
  sift_table_geometry_init (&self->geometry);
  gtk_widget_init_template (GTK_WIDGET (self));
  self->header =
      sift_table_header_new (&self->geometry, gtk_scrolled_window_get_hadjustment (self->scroller));
  gtk_widget_insert_before (GTK_WIDGET (self->header), GTK_WIDGET (self), self->body);
  g_signal_connect_object (gtk_scrolled_window_get_vadjustment (self->scroller), "value-changed",
                           G_CALLBACK (fit_depths), self, G_CONNECT_SWAPPED);
}

void
sift_table_view_attach (SiftTableView *self, const char *name, const SiftTableFuncs *funcs, gpointer owner)
{
  self->funcs = funcs;
  self->owner = owner;
  sift_set_accessible_name (self->pool, name);
  sift_row_pool_attach (self->pool, new_row, bind_row, self);
}

void
sift_table_view_set_columns (SiftTableView *self, const SiftTableColumn *columns, guint count)
{
  if (sift_table_geometry_set_columns (&self->geometry, columns, count))
    sift_table_header_rebuild (self->header, self->funcs->sort != NULL);
  gtk_widget_queue_allocate (GTK_WIDGET (self->header));
  /* The rows' new width may call for a scrollbar. A scrolled window that learns this from a child that is
   * laid out alone is left without a place, and is not drawn. */
  gtk_widget_queue_resize (GTK_WIDGET (self->pool));
}

void
sift_table_view_refill (SiftTableView *self, guint32 n_rows, guint32 chosen)
{
  self->n_rows = n_rows;
  self->chosen = chosen < n_rows ? chosen : SIFT_NONE;
  gtk_widget_set_visible (self->placeholder, n_rows == 0);
  sift_row_pool_refill (self->pool, n_rows);
  fit_depths (self);
}

void
sift_table_view_set_placeholder (SiftTableView *self, const char *text)
{
  gtk_label_set_label (GTK_LABEL (self->placeholder), text);
}

void
sift_table_view_show_order (SiftTableView *self, guint column, gboolean falls)
{
  sift_table_header_show_order (self->header, column, falls);
}

guint32
sift_table_view_get_chosen (SiftTableView *self)
{
  return self->chosen;
}

void
sift_table_view_reveal (SiftTableView *self, guint32 row)
{
  if (self->to_reveal == SIFT_NONE && row != SIFT_NONE)
    gtk_widget_add_tick_callback (GTK_WIDGET (self), on_tick, NULL, NULL);
  self->to_reveal = row;
}
