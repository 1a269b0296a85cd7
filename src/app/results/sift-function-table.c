#include "app/results/sift-function-table.h"

#include "app/results/sift-cost-cell.h"
#include "app/results/sift-function-item.h"
#include "app/session/sift-work.h"
#include "app/sift-compat.h"
#include "app/widgets/sift-slots.h"
#include "app/widgets/sift-widgets.h"

#define TABLE_KEY "sift-table"
#define SHOW_KEY "sift-show"

typedef void (*ShowFunc) (GtkListItem *cell);

struct _SiftFunctionTable
{
  AdwBin parent_instance;
  SiftSession *session;
  GCancellable *listing;
  GtkSortListModel *sorted; /* SiftFunctionItem */

  GtkColumnView *view;
  SiftSlots *slots;
  GtkColumnViewColumn *name_column;
  GtkColumnViewColumn *binary_column;
  GtkColumnViewColumn *self_column;
  GtkColumnViewColumn *inclusive_column;
};

G_DEFINE_FINAL_TYPE (SiftFunctionTable, sift_function_table, ADW_TYPE_BIN)

static SiftFunctionTable *
get_table (GtkListItem *cell)
{
  return g_object_get_data (G_OBJECT (cell), TABLE_KEY);
}

/* NULL if the cell is not in use. */
static SiftFunctionItem *
dup_item (GtkListItem *cell)
{
  return g_list_model_get_item (G_LIST_MODEL (get_table (cell)->sorted), gtk_list_item_get_position (cell));
}

static void
show_name (GtkListItem *cell)
{
  g_autoptr (SiftFunctionItem) item = dup_item (cell);

  if (item != NULL)
    gtk_label_set_label (GTK_LABEL (gtk_list_item_get_child (cell)), item->name);
}

static void
show_binary (GtkListItem *cell)
{
  g_autoptr (SiftFunctionItem) item = dup_item (cell);

  if (item != NULL)
    gtk_label_set_label (GTK_LABEL (gtk_list_item_get_child (cell)), item->binary_name);
}

static void
show_cost (GtkListItem *cell, gboolean is_inclusive)
{
  g_autoptr (SiftFunctionItem) item = dup_item (cell);

  if (item != NULL)
    sift_cost_cell_set (SIFT_COST_CELL (gtk_list_item_get_child (cell)),
                        sift_session_get_overview (get_table (cell)->session)->index, item->event,
                        is_inclusive ? item->inclusive_cost : item->self_cost, item->total_cost);
}

static void
show_self (GtkListItem *cell)
{
  show_cost (cell, FALSE);
}

static void
show_inclusive (GtkListItem *cell)
{
  show_cost (cell, TRUE);
}

/* On demand, because setting a tooltip's text asks the X server where the pointer is. */
static gboolean
on_query_tooltip (GtkListItem *cell, int x, int y, gboolean by_keyboard, GtkTooltip *tooltip)
{
  g_autoptr (SiftFunctionItem) item = dup_item (cell);
  g_autofree char *text = NULL;

  if (item == NULL)
    return FALSE;
  text = g_strjoin ("\n", item->name, item->binary_path, NULL);
  gtk_tooltip_set_text (tooltip, text);
  return TRUE;
}

static GtkWidget *
new_label (GtkListItem *cell, PangoEllipsizeMode ellipsize)
{
  GtkWidget *label = g_object_new (GTK_TYPE_LABEL, "xalign", 0.0, "ellipsize", ellipsize, "max-width-chars",
                                   1, "has-tooltip", TRUE, NULL);

  g_signal_connect_object (label, "query-tooltip", G_CALLBACK (on_query_tooltip), cell, G_CONNECT_SWAPPED);
  return label;
}

static void
set_up_cell (SiftFunctionTable *self, GtkListItem *cell, GtkWidget *child, ShowFunc show)
{
  g_object_set_data (G_OBJECT (cell), TABLE_KEY, self);
  g_object_set_data (G_OBJECT (cell), SHOW_KEY, show);
  gtk_list_item_set_child (cell, child);
  g_signal_connect_object (self->slots, "changed", G_CALLBACK (show), cell, G_CONNECT_SWAPPED);
}

static void
bind_cell (SiftFunctionTable *self, GtkListItem *cell)
{
  ((ShowFunc) g_object_get_data (G_OBJECT (cell), SHOW_KEY)) (cell);
}

static void
setup_name (SiftFunctionTable *self, GtkListItem *cell)
{
  set_up_cell (self, cell, new_label (cell, PANGO_ELLIPSIZE_END), show_name);
}

static void
setup_binary (SiftFunctionTable *self, GtkListItem *cell)
{
  GtkWidget *label = new_label (cell, PANGO_ELLIPSIZE_MIDDLE);

  gtk_widget_add_css_class (label, "dim-label");
  set_up_cell (self, cell, label, show_binary);
}

static void
setup_self (SiftFunctionTable *self, GtkListItem *cell)
{
  set_up_cell (self, cell, g_object_new (SIFT_TYPE_COST_CELL, NULL), show_self);
}

static void
setup_inclusive (SiftFunctionTable *self, GtkListItem *cell)
{
  set_up_cell (self, cell, g_object_new (SIFT_TYPE_COST_CELL, NULL), show_inclusive);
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
on_rows_changed (SiftFunctionTable *self)
{
  sift_slots_refill (self->slots, g_list_model_get_n_items (G_LIST_MODEL (self->sorted)));
  gtk_adjustment_set_value (gtk_scrollable_get_vadjustment (GTK_SCROLLABLE (self->view)), 0);
}

static void
on_listed (GObject *source, GAsyncResult *result, gpointer user_data)
{
  g_autoptr (GListModel) items = sift_analyze_finish (result);
  SiftFunctionTable *self = user_data;

  if (items != NULL)
    gtk_sort_list_model_set_model (self->sorted, items);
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

  /* Without this, GTK 4.8 leaves the arrow on the column before. */
  gtk_column_view_sort_by_column (self->view, NULL, GTK_SORT_ASCENDING);
  gtk_column_view_sort_by_column (self->view, column, GTK_SORT_ASCENDING);
}

static void
sift_function_table_dispose (GObject *object)
{
  SiftFunctionTable *self = SIFT_FUNCTION_TABLE (object);

  sift_work_stop (&self->listing);
  if (self->sorted != NULL)
    g_signal_handlers_disconnect_by_data (self->sorted, self);
  gtk_widget_dispose_template (GTK_WIDGET (self), SIFT_TYPE_FUNCTION_TABLE);
  G_OBJECT_CLASS (sift_function_table_parent_class)->dispose (object);
  g_clear_object (&self->sorted);
  g_clear_object (&self->session);
}

static void
sift_function_table_class_init (SiftFunctionTableClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = sift_function_table_dispose;

  g_type_ensure (SIFT_TYPE_SLOTS);
  gtk_widget_class_set_template_from_resource (widget_class,
                                               SIFT_RESOURCE ("results/sift-function-table.ui"));
  gtk_widget_class_bind_template_child (widget_class, SiftFunctionTable, view);
  gtk_widget_class_bind_template_child (widget_class, SiftFunctionTable, slots);
  gtk_widget_class_bind_template_child (widget_class, SiftFunctionTable, name_column);
  gtk_widget_class_bind_template_child (widget_class, SiftFunctionTable, binary_column);
  gtk_widget_class_bind_template_child (widget_class, SiftFunctionTable, self_column);
  gtk_widget_class_bind_template_child (widget_class, SiftFunctionTable, inclusive_column);
  gtk_widget_class_bind_template_callback (widget_class, setup_name);
  gtk_widget_class_bind_template_callback (widget_class, setup_binary);
  gtk_widget_class_bind_template_callback (widget_class, setup_self);
  gtk_widget_class_bind_template_callback (widget_class, setup_inclusive);
  gtk_widget_class_bind_template_callback (widget_class, bind_cell);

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
  gtk_widget_init_template (GTK_WIDGET (self));
  sift_compat_tab_past_rows (GTK_WIDGET (self->view));

  set_order (self->name_column, compare_names);
  set_order (self->binary_column, compare_binaries);
  set_order (self->self_column, compare_self_costs);
  set_order (self->inclusive_column, compare_inclusive_costs);
  gtk_column_view_sort_by_column (self->view, self->self_column, GTK_SORT_ASCENDING);

  self->sorted = gtk_sort_list_model_new (NULL, g_object_ref (gtk_column_view_get_sorter (self->view)));
  g_signal_connect_swapped (self->sorted, "items-changed", G_CALLBACK (on_rows_changed), self);
}

void
sift_function_table_attach (SiftFunctionTable *self, SiftSession *session)
{
  self->session = g_object_ref (session);
  g_signal_connect_object (session, "stacks-changed", G_CALLBACK (refresh), self, G_CONNECT_SWAPPED);
}
