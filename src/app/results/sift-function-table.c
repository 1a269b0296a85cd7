#include "app/results/sift-function-table.h"

#include "app/results/sift-cost-cell.h"
#include "app/results/sift-function-item.h"
#include "app/session/sift-work.h"
#include "app/sift-compat.h"
#include "app/widgets/sift-widgets.h"

struct _SiftFunctionTable
{
  AdwBin parent_instance;
  SiftSession *session;
  GCancellable *listing;

  GtkColumnView *view;
  GtkSortListModel *sorted;
  GtkColumnViewColumn *name_column;
  GtkColumnViewColumn *binary_column;
  GtkColumnViewColumn *self_column;
  GtkColumnViewColumn *inclusive_column;
};

G_DEFINE_FINAL_TYPE (SiftFunctionTable, sift_function_table, ADW_TYPE_BIN)

static GtkWidget *
add_label (GtkListItem *cell, PangoEllipsizeMode ellipsize)
{
  GtkWidget *label =
      g_object_new (GTK_TYPE_LABEL, "xalign", 0.0, "ellipsize", ellipsize, "max-width-chars", 1, NULL);

  gtk_list_item_set_child (cell, label);
  return label;
}

static void
setup_name (SiftFunctionTable *self, GtkListItem *cell)
{
  add_label (cell, PANGO_ELLIPSIZE_END);
}

static void
setup_binary (SiftFunctionTable *self, GtkListItem *cell)
{
  gtk_widget_add_css_class (add_label (cell, PANGO_ELLIPSIZE_MIDDLE), "dim-label");
}

static void
setup_cost (SiftFunctionTable *self, GtkListItem *cell)
{
  gtk_list_item_set_child (cell, g_object_new (SIFT_TYPE_COST_CELL, NULL));
}

static void
show_text (GtkListItem *cell, const char *text, const char *tooltip)
{
  gtk_label_set_label (GTK_LABEL (gtk_list_item_get_child (cell)), text);
  gtk_widget_set_tooltip_text (gtk_list_item_get_child (cell), tooltip);
}

static void
bind_name (SiftFunctionTable *self, GtkListItem *cell)
{
  const SiftFunctionItem *item = gtk_list_item_get_item (cell);

  show_text (cell, item->name, item->name);
}

static void
bind_binary (SiftFunctionTable *self, GtkListItem *cell)
{
  const SiftFunctionItem *item = gtk_list_item_get_item (cell);

  show_text (cell, item->binary_name, item->binary_path);
}

static void
show_cost (SiftFunctionTable *self, GtkListItem *cell, guint64 cost, guint64 total_cost)
{
  sift_cost_cell_set (SIFT_COST_CELL (gtk_list_item_get_child (cell)),
                      sift_session_get_overview (self->session), cost, total_cost);
}

static void
bind_self (SiftFunctionTable *self, GtkListItem *cell)
{
  const SiftFunctionItem *item = gtk_list_item_get_item (cell);

  show_cost (self, cell, item->self_cost, item->total_cost);
}

static void
bind_inclusive (SiftFunctionTable *self, GtkListItem *cell)
{
  const SiftFunctionItem *item = gtk_list_item_get_item (cell);

  show_cost (self, cell, item->inclusive_cost, item->total_cost);
}

static int
compare_names (gconstpointer a, gconstpointer b, gpointer user_data)
{
  return strcmp (((const SiftFunctionItem *) a)->name, ((const SiftFunctionItem *) b)->name);
}

static int
compare_binaries (gconstpointer a, gconstpointer b, gpointer user_data)
{
  return strcmp (((const SiftFunctionItem *) a)->binary_name, ((const SiftFunctionItem *) b)->binary_name);
}

/* Costs compare backwards, so that the first click on their column puts the costliest on top. */
static int
compare_self_costs (gconstpointer a, gconstpointer b, gpointer user_data)
{
  return SIFT_COMPARE (((const SiftFunctionItem *) b)->self_cost, ((const SiftFunctionItem *) a)->self_cost);
}

static int
compare_inclusive_costs (gconstpointer a, gconstpointer b, gpointer user_data)
{
  return SIFT_COMPARE (((const SiftFunctionItem *) b)->inclusive_cost,
                       ((const SiftFunctionItem *) a)->inclusive_cost);
}

static void
scroll_to_top (SiftFunctionTable *self)
{
  gtk_adjustment_set_value (gtk_scrollable_get_vadjustment (GTK_SCROLLABLE (self->view)), 0);
}

static void
on_listed (GObject *source, GAsyncResult *result, gpointer user_data)
{
  g_autoptr (GListModel) items = sift_analyze_finish (result);
  SiftFunctionTable *self = user_data;

  if (items == NULL)
    return;
  gtk_sort_list_model_set_model (self->sorted, items);
  scroll_to_top (self);
}

static void
refresh (SiftFunctionTable *self)
{
  GCancellable *cancellable = sift_work_renew (&self->listing);

  if (sift_session_get_stacks (self->session) != NULL)
    sift_analyze_async (self->session, sift_function_items_list, g_object_unref, cancellable, on_listed,
                        self);
  else
    gtk_sort_list_model_set_model (self->sorted, NULL);
}

static void
on_sort (GtkWidget *widget, const char *action, GVariant *parameter)
{
  SiftFunctionTable *self = SIFT_FUNCTION_TABLE (widget);
  GListModel *columns = gtk_column_view_get_columns (self->view);
  g_autoptr (GtkColumnViewColumn) column = g_list_model_get_item (columns, g_variant_get_uint32 (parameter));

  gtk_column_view_sort_by_column (self->view, column, GTK_SORT_ASCENDING);
}

static void
sift_function_table_dispose (GObject *object)
{
  SiftFunctionTable *self = SIFT_FUNCTION_TABLE (object);

  sift_work_stop (&self->listing);
  if (self->view != NULL)
    g_signal_handlers_disconnect_by_data (gtk_column_view_get_sorter (self->view), self);
  gtk_widget_dispose_template (GTK_WIDGET (self), SIFT_TYPE_FUNCTION_TABLE);
  G_OBJECT_CLASS (sift_function_table_parent_class)->dispose (object);
  g_clear_object (&self->session);
}

static void
sift_function_table_class_init (SiftFunctionTableClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = sift_function_table_dispose;

  gtk_widget_class_set_template_from_resource (widget_class,
                                               SIFT_RESOURCE ("results/sift-function-table.ui"));
  gtk_widget_class_bind_template_child (widget_class, SiftFunctionTable, view);
  gtk_widget_class_bind_template_child (widget_class, SiftFunctionTable, sorted);
  gtk_widget_class_bind_template_child (widget_class, SiftFunctionTable, name_column);
  gtk_widget_class_bind_template_child (widget_class, SiftFunctionTable, binary_column);
  gtk_widget_class_bind_template_child (widget_class, SiftFunctionTable, self_column);
  gtk_widget_class_bind_template_child (widget_class, SiftFunctionTable, inclusive_column);
  gtk_widget_class_bind_template_callback (widget_class, setup_name);
  gtk_widget_class_bind_template_callback (widget_class, setup_binary);
  gtk_widget_class_bind_template_callback (widget_class, setup_cost);
  gtk_widget_class_bind_template_callback (widget_class, bind_name);
  gtk_widget_class_bind_template_callback (widget_class, bind_binary);
  gtk_widget_class_bind_template_callback (widget_class, bind_self);
  gtk_widget_class_bind_template_callback (widget_class, bind_inclusive);

  /* GTK's column headers cannot take the focus. */
  gtk_widget_class_install_action (widget_class, "table.sort", "u", on_sort);
  for (guint column = 0; column < 4; column++)
    gtk_widget_class_add_binding_action (widget_class, GDK_KEY_1 + column, 0, "table.sort", "u", column);
}

static void
set_order (GtkColumnViewColumn *column, GCompareDataFunc compare)
{
  g_autoptr (GtkSorter) sorter = GTK_SORTER (gtk_custom_sorter_new (compare, NULL, NULL));

  gtk_column_view_column_set_sorter (column, sorter);
}

static void
sift_function_table_init (SiftFunctionTable *self)
{
  GtkSorter *sorter;

  gtk_widget_init_template (GTK_WIDGET (self));
  sift_compat_tab_past_rows (GTK_WIDGET (self->view));

  set_order (self->name_column, compare_names);
  set_order (self->binary_column, compare_binaries);
  set_order (self->self_column, compare_self_costs);
  set_order (self->inclusive_column, compare_inclusive_costs);
  gtk_column_view_sort_by_column (self->view, self->self_column, GTK_SORT_ASCENDING);

  sorter = gtk_column_view_get_sorter (self->view);
  gtk_sort_list_model_set_sorter (self->sorted, sorter);
  g_signal_connect_object (sorter, "changed", G_CALLBACK (scroll_to_top), self, G_CONNECT_SWAPPED);
}

void
sift_function_table_attach (SiftFunctionTable *self, SiftSession *session)
{
  self->session = g_object_ref (session);
  g_signal_connect_object (session, "stacks-changed", G_CALLBACK (refresh), self, G_CONNECT_SWAPPED);
}
