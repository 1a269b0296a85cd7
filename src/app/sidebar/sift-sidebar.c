#include "app/sidebar/sift-sidebar.h"

#include "app/sidebar/sift-task-row.h"
#include "app/sift-compat.h"
#include "app/widgets/sift-widgets.h"

struct _SiftSidebar
{
  GtkBox parent_instance;
  SiftTaskList *tasks;

  GtkEditable *search;
  GtkStack *pages;
  GtkListView *list;
};

G_DEFINE_FINAL_TYPE (SiftSidebar, sift_sidebar, GTK_TYPE_BOX)

static void
on_setup_row (SiftSidebar *self, GtkListItem *item)
{
  gtk_list_item_set_activatable (item, FALSE);
  gtk_list_item_set_child (item, sift_task_row_new (self->tasks));
}

static void
on_bind_row (SiftSidebar *self, GtkListItem *item)
{
  sift_task_row_set_position (SIFT_TASK_ROW (gtk_list_item_get_child (item)),
                              gtk_list_item_get_position (item));
}

static void
on_search_changed (SiftSidebar *self)
{
  gboolean has_matches;

  sift_task_list_search (self->tasks, gtk_editable_get_text (self->search));
  has_matches = sift_task_list_get_line (self->tasks, 0) != NULL;
  gtk_stack_set_visible_child_name (self->pages, has_matches ? "list" : "no-matches");
  if (has_matches)
    gtk_widget_activate_action (GTK_WIDGET (self->list), "list.scroll-to-item", "u", 0);
}

static void
on_search_activated (SiftSidebar *self)
{
  on_search_changed (self);
  gtk_widget_child_focus (GTK_WIDGET (self->pages), GTK_DIR_TAB_FORWARD);
}

/* Escape empties the entry first, and then means what it does anywhere else. */
static void
on_search_stopped (SiftSidebar *self)
{
  if (*gtk_editable_get_text (self->search) != '\0')
    gtk_editable_set_text (self->search, "");
  else
    gtk_widget_activate_action (GTK_WIDGET (self), "win.cancel", NULL);
}

/* On the list and not the rows: GTK gives the focus to the check box or to the list item around the row,
 * depending on its version. */
static gboolean
on_list_key (SiftSidebar *self, guint keyval)
{
  GtkWidget *item = gtk_widget_get_focus_child (GTK_WIDGET (self->list));
  GtkWidget *row = item != NULL ? gtk_widget_get_first_child (item) : NULL;
  guint inward =
      gtk_widget_get_direction (GTK_WIDGET (self)) == GTK_TEXT_DIR_RTL ? GDK_KEY_Left : GDK_KEY_Right;

  if (!SIFT_IS_TASK_ROW (row))
    return GDK_EVENT_PROPAGATE;
  if (keyval == GDK_KEY_space || keyval == GDK_KEY_Return)
    sift_task_row_toggle (SIFT_TASK_ROW (row));
  else if (keyval == GDK_KEY_Left || keyval == GDK_KEY_Right)
    sift_task_row_set_expanded (SIFT_TASK_ROW (row), keyval == inward);
  else
    return GDK_EVENT_PROPAGATE;
  return GDK_EVENT_STOP;
}

static void
sift_sidebar_dispose (GObject *object)
{
  gtk_widget_dispose_template (GTK_WIDGET (object), SIFT_TYPE_SIDEBAR);
  G_OBJECT_CLASS (sift_sidebar_parent_class)->dispose (object);
  g_clear_object (&SIFT_SIDEBAR (object)->tasks);
}

static void
sift_sidebar_class_init (SiftSidebarClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = sift_sidebar_dispose;

  gtk_widget_class_set_css_name (widget_class, "tasksidebar");
  gtk_widget_class_set_template_from_resource (widget_class, SIFT_RESOURCE ("sidebar/sift-sidebar.ui"));
  gtk_widget_class_bind_template_child (widget_class, SiftSidebar, search);
  gtk_widget_class_bind_template_child (widget_class, SiftSidebar, pages);
  gtk_widget_class_bind_template_child (widget_class, SiftSidebar, list);
  gtk_widget_class_bind_template_callback (widget_class, on_setup_row);
  gtk_widget_class_bind_template_callback (widget_class, on_bind_row);
  gtk_widget_class_bind_template_callback (widget_class, on_search_changed);
  gtk_widget_class_bind_template_callback (widget_class, on_search_activated);
  gtk_widget_class_bind_template_callback (widget_class, on_search_stopped);
  gtk_widget_class_bind_template_callback (widget_class, on_list_key);
}

static void
sift_sidebar_init (SiftSidebar *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
  sift_compat_hide_idle_pages (self->pages);
  sift_compat_tab_past_rows (GTK_WIDGET (self->list));
}

void
sift_sidebar_attach (SiftSidebar *self, SiftSession *session)
{
  g_autoptr (GtkNoSelection) model = gtk_no_selection_new (NULL);

  self->tasks = sift_task_list_new (session);
  gtk_no_selection_set_model (model, G_LIST_MODEL (sift_task_list_get_slots (self->tasks)));
  gtk_list_view_set_model (self->list, GTK_SELECTION_MODEL (model));
}

void
sift_sidebar_focus_search (SiftSidebar *self)
{
  gtk_widget_grab_focus (GTK_WIDGET (self->search));
  gtk_editable_select_region (self->search, 0, -1);
}
