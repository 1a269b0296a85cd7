#include "app/results/sift-function-table.h"

#include "app/results/sift-cost-cell.h"
#include "app/results/sift-function-list.h"
#include "app/session/sift-work.h"
#include "app/widgets/sift-row-pool.h"
#include "app/widgets/sift-widgets.h"
#include "util/sift-text.h"

#define BINARY_WIDTH 130

struct _SiftFunctionTable
{
  GtkBox parent_instance;
  SiftSession *session;
  GCancellable *listing;
  SiftFunctionList *list; /* NULL without stacks */
  SiftFunctionOrder order;
  gboolean is_reversed;
  guint32 cursor;

  GtkWidget *header; /* a button for each order */
  SiftRowPool *pool;
  GtkSizeGroup *cost_columns;
};

G_DEFINE_FINAL_TYPE (SiftFunctionTable, sift_function_table, GTK_TYPE_BOX)

static const SiftFunctionCost *
get_function (SiftFunctionTable *self, guint32 position)
{
  return sift_array_at (self->list->functions, SiftFunctionCost,
                        self->is_reversed ? self->list->functions->len - 1 - position : position);
}

static GtkWidget *
new_row (gpointer owner)
{
  GtkBox *row = g_object_new (GTK_TYPE_BOX, "accessible-role", GTK_ACCESSIBLE_ROLE_LIST_ITEM, NULL);
  GtkWidget *name = g_object_new (GTK_TYPE_LABEL, "xalign", 0.0, "ellipsize", PANGO_ELLIPSIZE_END,
                                  "max-width-chars", 1, "hexpand", TRUE, NULL);
  GtkWidget *binary = g_object_new (GTK_TYPE_LABEL, "xalign", 0.0, "ellipsize", PANGO_ELLIPSIZE_MIDDLE,
                                    "max-width-chars", 1, "width-request", BINARY_WIDTH, NULL);

  gtk_widget_add_css_class (binary, "dim-label");
  gtk_box_append (row, name);
  gtk_box_append (row, binary);
  for (guint i = 0; i < 2; i++)
    gtk_box_append (row, g_object_new (SIFT_TYPE_COST_CELL, "hexpand", FALSE, NULL));
  /* One row's width does for all, and a group of them would be measured whole at every change. */
  if (gtk_widget_get_first_child (GTK_WIDGET (SIFT_FUNCTION_TABLE (owner)->pool)) == NULL)
    gtk_size_group_add_widget (SIFT_FUNCTION_TABLE (owner)->cost_columns,
                               gtk_widget_get_last_child (GTK_WIDGET (row)));
  return GTK_WIDGET (row);
}

static void
bind_row (gpointer owner, GtkWidget *row, guint32 position)
{
  SiftFunctionTable *self = owner;
  const SiftFunctionList *list = self->list;
  const SiftFunctionCost *function = get_function (self, position);
  g_autofree char *name = sift_function_list_dup_name (list, function);
  g_autofree char *path = sift_function_list_dup_path (list, function);
  GtkWidget *first = gtk_widget_get_first_child (row);
  GtkWidget *last = gtk_widget_get_last_child (row);

  gtk_label_set_label (GTK_LABEL (first), name);
  gtk_label_set_label (GTK_LABEL (gtk_widget_get_next_sibling (first)), sift_path_get_name (path));
  sift_cost_cell_set (SIFT_COST_CELL (gtk_widget_get_prev_sibling (last)), list->index, list->event,
                      function->self_cost, list->total_cost);
  sift_cost_cell_set (SIFT_COST_CELL (last), list->index, list->event, function->inclusive_cost,
                      list->total_cost);
  sift_widget_set_css_class (row, "cursor", position == self->cursor);
}

static char *
describe (SiftFunctionTable *self, guint32 position)
{
  g_autofree char *name = sift_function_list_dup_name (self->list, get_function (self, position));
  g_autofree char *path = sift_function_list_dup_path (self->list, get_function (self, position));

  return g_strjoin ("\n", name, path, NULL);
}

static gboolean
on_query_tooltip (SiftFunctionTable *self, int x, int y, gboolean by_keyboard, GtkTooltip *tooltip)
{
  guint32 position = by_keyboard ? SIFT_NONE : sift_row_pool_pick (self->pool, y);
  g_autofree char *text = position != SIFT_NONE ? describe (self, position) : NULL;

  gtk_tooltip_set_text (tooltip, text);
  return text != NULL;
}

static void
refill (SiftFunctionTable *self)
{
  sift_row_pool_refill (self->pool, self->list != NULL ? self->list->functions->len : 0);
}

static gboolean
on_key (SiftFunctionTable *self, guint keyval)
{
  guint32 position = sift_row_pool_follow_key (self->pool, self->cursor, keyval);
  g_autofree char *text = NULL;

  if (position == SIFT_NONE)
    return GDK_EVENT_PROPAGATE;
  self->cursor = position;
  text = describe (self, position);
  gtk_accessible_update_property (GTK_ACCESSIBLE (self->pool), GTK_ACCESSIBLE_PROPERTY_DESCRIPTION, text, -1);
  refill (self);
  sift_row_pool_reveal (self->pool, position);
  return GDK_EVENT_STOP;
}

static void
show_list (SiftFunctionTable *self)
{
  self->cursor = 0;
  refill (self);
  sift_row_pool_scroll_to_top (self->pool, 0);
}

static void
take_list (SiftFunctionTable *self, SiftFunctionList *list)
{
  g_clear_pointer (&self->list, sift_function_list_free);
  self->list = list;
  if (list != NULL && self->order != SIFT_FUNCTIONS_BY_SELF)
    sift_function_list_sort (list, self->order);
  show_list (self);
}

static void
on_listed (GObject *source, GAsyncResult *result, gpointer self)
{
  SiftFunctionList *list = sift_analyze_finish (result);

  if (list != NULL)
    take_list (self, list);
}

static void
refresh (SiftFunctionTable *self)
{
  GCancellable *cancellable = sift_work_renew (&self->listing);

  if (sift_session_get_stacks (self->session) != NULL)
    sift_analyze_async (self->session, sift_function_list_new, (GDestroyNotify) sift_function_list_free,
                        cancellable, on_listed, self);
  else
    take_list (self, NULL);
}

static void
show_order (SiftFunctionTable *self)
{
  gboolean falls = (self->order >= SIFT_FUNCTIONS_BY_SELF) != self->is_reversed;
  SiftFunctionOrder order = 0;

  for (GtkWidget *button = gtk_widget_get_first_child (self->header); button != NULL;
       button = gtk_widget_get_next_sibling (button))
    {
      GtkWidget *arrow = gtk_widget_get_last_child (gtk_button_get_child (GTK_BUTTON (button)));

      gtk_image_set_from_icon_name (GTK_IMAGE (arrow), falls ? "pan-down-symbolic" : "pan-up-symbolic");
      gtk_widget_set_visible (arrow, order++ == self->order);
    }
}

static void
on_sort (GtkWidget *widget, const char *action, GVariant *parameter)
{
  SiftFunctionTable *self = SIFT_FUNCTION_TABLE (widget);

  self->is_reversed = self->order == g_variant_get_uint32 (parameter) && !self->is_reversed;
  self->order = g_variant_get_uint32 (parameter);
  if (self->list != NULL)
    sift_function_list_sort (self->list, self->order);
  show_order (self);
  show_list (self);
}

static void
sift_function_table_dispose (GObject *object)
{
  SiftFunctionTable *self = SIFT_FUNCTION_TABLE (object);

  sift_work_stop (&self->listing);
  gtk_widget_dispose_template (GTK_WIDGET (self), SIFT_TYPE_FUNCTION_TABLE);
  G_OBJECT_CLASS (sift_function_table_parent_class)->dispose (object);
  g_clear_pointer (&self->list, sift_function_list_free);
  g_clear_object (&self->session);
}

static void
sift_function_table_class_init (SiftFunctionTableClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = sift_function_table_dispose;

  g_type_ensure (SIFT_TYPE_ROW_POOL);
  gtk_widget_class_set_css_name (widget_class, "functiontable");
  gtk_widget_class_set_template_from_resource (widget_class,
                                               SIFT_RESOURCE ("results/sift-function-table.ui"));
  gtk_widget_class_bind_template_child (widget_class, SiftFunctionTable, header);
  gtk_widget_class_bind_template_child (widget_class, SiftFunctionTable, pool);
  gtk_widget_class_bind_template_child (widget_class, SiftFunctionTable, cost_columns);
  gtk_widget_class_bind_template_callback (widget_class, on_query_tooltip);
  gtk_widget_class_bind_template_callback (widget_class, on_key);
  gtk_widget_class_install_action (widget_class, "table.sort", "u", on_sort);
}

static void
sift_function_table_init (SiftFunctionTable *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
  self->order = SIFT_FUNCTIONS_BY_SELF;
  show_order (self);
}

void
sift_function_table_attach (SiftFunctionTable *self, SiftSession *session)
{
  self->session = g_object_ref (session);
  sift_row_pool_attach (self->pool, new_row, bind_row, self);
  g_signal_connect_object (session, "stacks-changed", G_CALLBACK (refresh), self, G_CONNECT_SWAPPED);
}
