#include "config.h"

#include "app/sidebar/sift-task-row.h"

#include <glib/gi18n-lib.h>

#include "app/widgets/sift-share-bar.h"
#include "app/widgets/sift-widgets.h"
#include "util/sift-text.h"

struct _SiftTaskRow
{
  GtkBox parent_instance;
  SiftTaskList *list;
  guint position;
  gboolean is_showing_tick;

  GtkButton *expander;
  GtkCheckButton *check;
  GtkLabel *name;
  GtkLabel *id;
  GtkLabel *share;
  SiftShareBar *bar;
};

G_DEFINE_FINAL_TYPE (SiftTaskRow, sift_task_row, GTK_TYPE_BOX)

static const SiftTaskLine *
get_line (SiftTaskRow *self)
{
  return sift_task_list_get_line (self->list, self->position);
}

static const SiftOverview *
get_overview (SiftTaskRow *self)
{
  return sift_session_get_overview (sift_task_list_get_session (self->list));
}

static void
show_tick (SiftTaskRow *self)
{
  static const GtkAccessibleTristate states[] = {
    [SIFT_TICK_OFF] = GTK_ACCESSIBLE_TRISTATE_FALSE,
    [SIFT_TICK_MIXED] = GTK_ACCESSIBLE_TRISTATE_MIXED,
    [SIFT_TICK_ON] = GTK_ACCESSIBLE_TRISTATE_TRUE,
  };
  const SiftTaskLine *line = get_line (self);
  SiftTick tick;

  if (line == NULL)
    return;
  tick = sift_ticks_get (sift_session_get_ticks (sift_task_list_get_session (self->list)), line->task);
  self->is_showing_tick = TRUE;
  gtk_check_button_set_active (self->check, tick == SIFT_TICK_ON);
  gtk_check_button_set_inconsistent (self->check, tick == SIFT_TICK_MIXED);
  self->is_showing_tick = FALSE;
  gtk_accessible_update_state (GTK_ACCESSIBLE (self->check), GTK_ACCESSIBLE_STATE_CHECKED, states[tick], -1);
}

static void
show_expander (SiftTaskRow *self, const SiftTaskLine *line, const char *title)
{
  g_autofree char *name =
      g_strdup_printf (line->is_expanded ? _ ("Hide Threads of %s") : _ ("Show Threads of %s"), title);

  gtk_widget_set_visible (GTK_WIDGET (self->expander), line->can_expand);
  gtk_button_set_icon_name (self->expander, line->is_expanded ? "pan-down-symbolic" : "pan-end-symbolic");
  sift_set_accessible_name (self->expander, name);
}

static void
show_line (SiftTaskRow *self)
{
  const SiftTaskLine *line = get_line (self);
  const SiftOverview *overview = get_overview (self);
  const SiftTaskCosts *costs = sift_task_list_get_costs (self->list);
  g_autofree char *name = NULL;
  g_autofree char *id = NULL;
  g_autofree char *title = NULL;
  g_autofree char *percentage = NULL;
  double share;

  if (line == NULL)
    return;
  name = sift_task_dup_name (line->task, overview->index);
  id = sift_task_dup_id (line->task, overview->index);
  title = sift_task_dup_title (line->task, overview->index);
  share = sift_share_of (sift_task_get_cost (line->task, costs).cost, costs->total.cost);
  percentage = sift_format_share (share);

  gtk_label_set_label (self->name, name);
  gtk_label_set_label (self->id, id);
  gtk_label_set_label (self->share, percentage);
  sift_share_bar_set (self->bar, share,
                      overview->colors[sift_task_get_process (line->task, overview->index)]);
  gtk_accessible_update_property (GTK_ACCESSIBLE (self->check), GTK_ACCESSIBLE_PROPERTY_LABEL, title,
                                  GTK_ACCESSIBLE_PROPERTY_DESCRIPTION, percentage, -1);
  if (sift_task_is_process (line->task))
    gtk_widget_remove_css_class (GTK_WIDGET (self), "thread");
  else
    gtk_widget_add_css_class (GTK_WIDGET (self), "thread");
  show_expander (self, line, title);
  show_tick (self);
}

void
sift_task_row_toggle (SiftTaskRow *self)
{
  const SiftTaskLine *line = get_line (self);

  if (line == NULL || self->is_showing_tick)
    return;
  sift_session_toggle_task (sift_task_list_get_session (self->list), line->task);
  show_tick (self);
}

void
sift_task_row_set_expanded (SiftTaskRow *self, gboolean is_expanded)
{
  const SiftTaskLine *line = get_line (self);

  if (line != NULL && line->can_expand)
    sift_task_list_set_expanded (self->list, line->task.id, is_expanded);
}

static void
on_expander_clicked (SiftTaskRow *self)
{
  const SiftTaskLine *line = get_line (self);

  sift_task_row_set_expanded (self, line != NULL && !line->is_expanded);
}

static gboolean
sift_task_row_query_tooltip (GtkWidget *widget, int x, int y, gboolean by_keyboard, GtkTooltip *tooltip)
{
  SiftTaskRow *self = SIFT_TASK_ROW (widget);
  const SiftTaskLine *line = get_line (self);
  const SiftOverview *overview = get_overview (self);
  g_autofree char *text = NULL;

  if (line == NULL)
    return FALSE;
  text = sift_task_describe (line->task, overview->index, sift_task_list_get_costs (self->list),
                             sift_session_get_event (sift_task_list_get_session (self->list)));
  gtk_tooltip_set_text (tooltip, text);
  return TRUE;
}

static void
sift_task_row_dispose (GObject *object)
{
  gtk_widget_dispose_template (GTK_WIDGET (object), SIFT_TYPE_TASK_ROW);
  g_clear_object (&SIFT_TASK_ROW (object)->list);
  G_OBJECT_CLASS (sift_task_row_parent_class)->dispose (object);
}

static void
sift_task_row_class_init (SiftTaskRowClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = sift_task_row_dispose;
  widget_class->query_tooltip = sift_task_row_query_tooltip;

  g_type_ensure (SIFT_TYPE_SHARE_BAR);
  gtk_widget_class_set_css_name (widget_class, "taskrow");
  gtk_widget_class_set_template_from_resource (widget_class, SIFT_RESOURCE ("sidebar/sift-task-row.ui"));
  gtk_widget_class_bind_template_child (widget_class, SiftTaskRow, expander);
  gtk_widget_class_bind_template_child (widget_class, SiftTaskRow, check);
  gtk_widget_class_bind_template_child (widget_class, SiftTaskRow, name);
  gtk_widget_class_bind_template_child (widget_class, SiftTaskRow, id);
  gtk_widget_class_bind_template_child (widget_class, SiftTaskRow, share);
  gtk_widget_class_bind_template_child (widget_class, SiftTaskRow, bar);
  gtk_widget_class_bind_template_callback (widget_class, on_expander_clicked);
  gtk_widget_class_bind_template_callback (widget_class, sift_task_row_toggle);
}

static void
sift_task_row_init (SiftTaskRow *self)
{
  self->position = GTK_INVALID_LIST_POSITION;
  gtk_widget_init_template (GTK_WIDGET (self));
}

GtkWidget *
sift_task_row_new (SiftTaskList *list)
{
  SiftTaskRow *self = g_object_new (SIFT_TYPE_TASK_ROW, NULL);

  self->list = g_object_ref (list);
  g_signal_connect_object (sift_task_list_get_slots (list), "changed", G_CALLBACK (show_line), self,
                           G_CONNECT_SWAPPED);
  g_signal_connect_object (sift_task_list_get_session (list), "filter-changed", G_CALLBACK (show_tick), self,
                           G_CONNECT_SWAPPED);
  return GTK_WIDGET (self);
}

void
sift_task_row_set_position (SiftTaskRow *self, guint position)
{
  self->position = position;
  show_line (self);
}
