#include "config.h"

#include "app/sift-window-private.h"

#include <glib/gi18n-lib.h>

#include "app/preferences/sift-settings.h"
#include "app/start/sift-recent-files.h"
#include "app/widgets/sift-compat.h"

char *
sift_explain_remote_file (GFile *file)
{
  g_autofree char *uri = g_file_get_uri (file);

  return g_strdup_printf (_ ("“%s” is not on this computer; copy it here first"), uri);
}

static void
open_file (SiftWindow *self, GFile *file)
{
  g_autofree char *sentence = sift_explain_remote_file (file);

  gtk_window_present (GTK_WINDOW (self));
  if (g_file_peek_path (file) != NULL)
    sift_window_open (self, g_file_peek_path (file));
  else
    sift_window_show_failure (self, sentence);
}

/* Each of the other files gets a window of its own. */
static void
open_files (SiftWindow *self, GListModel *files, gboolean first_opens_here)
{
  for (guint i = 0; i < g_list_model_get_n_items (files); i++)
    {
      g_autoptr (GFile) file = g_list_model_get_item (files, i);

      open_file (i == 0 && first_opens_here ? self : sift_window_new_beside (self), file);
    }
}

static void
open_here (GtkWindow *window, GListModel *files)
{
  open_files (SIFT_WINDOW (window), files, TRUE);
}

static void
open_beside (GtkWindow *window, GListModel *files)
{
  open_files (SIFT_WINDOW (window), files, FALSE);
}

static gboolean
on_drop (SiftWindow *self, const GValue *value)
{
  g_autoptr (GListStore) files = g_list_store_new (G_TYPE_FILE);

  for (GSList *link = g_value_get_boxed (value); link != NULL; link = link->next)
    g_list_store_append (files, link->data);
  open_files (self, G_LIST_MODEL (files), TRUE);
  return g_value_get_boxed (value) != NULL;
}

static void
on_drag_changed (SiftWindow *self, GParamSpec *pspec, GtkDropTarget *target)
{
  gtk_widget_set_visible (self->drop_hint, gtk_drop_target_get_current_drop (target) != NULL);
}

static void
on_open (GtkWidget *widget, const char *action, GVariant *parameter)
{
  sift_compat_choose_recordings (GTK_WINDOW (widget),
                                 strcmp (action, "win.open") == 0 ? open_here : open_beside);
}

static void
on_open_path (GtkWidget *widget, const char *action, GVariant *path)
{
  sift_window_open (SIFT_WINDOW (widget), g_variant_get_bytestring (path));
}

static void
on_open_example (GtkWidget *widget, const char *action, GVariant *parameter)
{
  g_autofree char *example = sift_find_example ();

  if (example != NULL)
    sift_window_open (SIFT_WINDOW (widget), example);
  else
    sift_window_show_failure (SIFT_WINDOW (widget), _ ("The example is not installed"));
}

static void
on_open_process (GtkWidget *widget, const char *action, GVariant *process)
{
  SiftWindow *self = SIFT_WINDOW (widget);
  g_autoptr (SiftFilter) filter = sift_window_dup_filter_for (self, process);
  SiftWindow *window;

  if (filter == NULL)
    return;
  window = sift_window_new_beside (self);
  sift_window_show_recording (window, sift_session_get_overview (self->session), filter, self);
  gtk_window_present (GTK_WINDOW (window));
}

static void
on_reload (GtkWidget *widget, const char *action, GVariant *parameter)
{
  sift_window_reload (SIFT_WINDOW (widget));
}

void
sift_window_class_init_opening (GtkWidgetClass *klass)
{
  gtk_widget_class_install_action (klass, "win.open", NULL, on_open);
  gtk_widget_class_install_action (klass, "win.open-beside", NULL, on_open);
  gtk_widget_class_install_action (klass, "win.open-path", "ay", on_open_path);
  gtk_widget_class_install_action (klass, "win.open-example", NULL, on_open_example);
  gtk_widget_class_install_action (klass, "win.open-process", "u", on_open_process);
  gtk_widget_class_install_action (klass, "win.reload", NULL, on_reload);
}

void
sift_window_init_opening (SiftWindow *self)
{
  GtkDropTarget *target = gtk_drop_target_new (GDK_TYPE_FILE_LIST, GDK_ACTION_COPY);
  g_autoptr (GMenuModel) recent = sift_recent_files_menu_new ();

  g_signal_connect_swapped (target, "drop", G_CALLBACK (on_drop), self);
  g_signal_connect_swapped (target, "notify::current-drop", G_CALLBACK (on_drag_changed), self);
  /* Before the search entry, which would take a file's name as text. */
  gtk_event_controller_set_propagation_phase (GTK_EVENT_CONTROLLER (target), GTK_PHASE_CAPTURE);
  gtk_widget_add_controller (GTK_WIDGET (self), GTK_EVENT_CONTROLLER (target));

  adw_split_button_set_menu_model (self->open_button, recent);
  sift_compat_name_split_button (self->open_button);
}
