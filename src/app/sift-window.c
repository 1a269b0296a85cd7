#include "config.h"

#include "app/sift-window.h"

#include <glib/gi18n-lib.h>

#include "app/export/sift-export-dialog.h"
#include "app/session/sift-session-actions.h"
#include "app/session/sift-work.h"
#include "app/sift-compat.h"
#include "app/sift-recording-view.h"
#include "app/sift-settings.h"
#include "app/widgets/sift-progress-view.h"
#include "app/widgets/sift-widgets.h"
#include "util/sift-text.h"

struct _SiftWindow
{
  AdwApplicationWindow parent_instance;
  const SiftOptions *options;
  GSettings *settings;
  SiftFilter *next_filter;
  SiftSession *session; /* NULL until a recording is open */
  GCancellable *loading;

  AdwWindowTitle *title;
  AdwToastOverlay *toasts;
  GtkStack *pages;
  AdwStatusPage *failure_page;
  AdwStatusPage *loading_page;
  SiftProgressView *loading_progress;
  AdwBin *recording_page;
  GtkWidget *drop_hint;
};

G_DEFINE_FINAL_TYPE (SiftWindow, sift_window, ADW_TYPE_APPLICATION_WINDOW)

static SiftRecordingView *
get_view (SiftWindow *self)
{
  return SIFT_RECORDING_VIEW (adw_bin_get_child (self->recording_page));
}

static void
update_actions (SiftWindow *self)
{
  GtkWidget *widget = GTK_WIDGET (self);
  gboolean shows_recording = self->session != NULL && self->loading == NULL;
  g_autoptr (GSimpleActionGroup) actions = shows_recording ? sift_session_actions_new (self->session) : NULL;

  gtk_widget_insert_action_group (widget, "session", G_ACTION_GROUP (actions));
  gtk_widget_action_set_enabled (widget, "win.export", shows_recording);
  gtk_widget_action_set_enabled (widget, "win.search", shows_recording);
  gtk_widget_action_set_enabled (widget, "win.focus-timeline", shows_recording);
}

static void
show_page (SiftWindow *self, const char *name)
{
  gtk_stack_set_visible_child_name (self->pages, name);
  update_actions (self);
}

static void
end_loading (SiftWindow *self)
{
  sift_work_stop (&self->loading);
  sift_progress_view_watch (self->loading_progress, NULL);
  show_page (self, self->session != NULL ? "recording" : "empty");
}

static void
show_failure (SiftWindow *self, const char *sentence)
{
  if (self->session != NULL || self->loading != NULL)
    {
      sift_compat_alert (GTK_WINDOW (self), adw_status_page_get_title (self->failure_page), sentence);
      return;
    }
  sift_status_page_set_text (self->failure_page, sentence);
  show_page (self, "failure");
}

static void
show_recording (SiftWindow *self, SiftOverview *overview)
{
  g_autofree char *name = sift_dup_printable (sift_path_get_name (overview->path));
  g_autofree char *path = g_canonicalize_filename (overview->path, NULL);
  g_autofree char *folder = g_path_get_dirname (path);
  g_autofree char *place = sift_dup_folder_label (folder);
  gboolean is_piped = strcmp (overview->path, "-") == 0;

  g_clear_object (&self->session);
  self->session = sift_session_new (overview, self->next_filter, self->options);
  adw_bin_set_child (self->recording_page, sift_recording_view_new (self->session, self->settings));
  g_object_unref (self->next_filter);
  self->next_filter = sift_filter_new ();

  gtk_window_set_title (GTK_WINDOW (self), is_piped ? _ ("Standard Input") : name);
  adw_window_title_set_subtitle (self->title, is_piped ? "" : place);
}

static void
on_opened (GObject *source, GAsyncResult *result, gpointer user_data)
{
  g_autoptr (GError) error = NULL;
  g_autoptr (SiftOverview) overview = sift_overview_open_finish (result, &error);
  SiftWindow *self = user_data;

  if (sift_work_was_cancelled (error))
    return;
  if (overview != NULL)
    show_recording (self, overview);
  end_loading (self);
  if (overview != NULL)
    sift_recording_view_focus_timeline (get_view (self));
  else
    show_failure (self, error->message);
}

void
sift_window_open (SiftWindow *self, const char *path)
{
  g_autoptr (SiftProgress) progress = sift_progress_new (sift_work_renew (&self->loading));
  g_autofree char *name = sift_dup_printable (sift_path_get_name (path));
  g_autofree char *title = g_strdup_printf (_ ("Opening “%s”"), name);

  adw_status_page_set_title (self->loading_page, title);
  sift_progress_view_watch (self->loading_progress, progress);
  show_page (self, "loading");
  sift_overview_open_async (path, self->next_filter, progress, on_opened, self);
}

static void
open_file (SiftWindow *self, GFile *file)
{
  g_autofree char *uri = g_file_get_uri (file);
  g_autofree char *sentence = NULL;

  if (g_file_peek_path (file) != NULL)
    {
      sift_window_open (self, g_file_peek_path (file));
      return;
    }
  sentence = g_strdup_printf (_ ("“%s” is not on this computer; copy it here first"), uri);
  show_failure (self, sentence);
}

/* Of several files, the first opens here and each other one in a window of its own. */
static void
open_nth_file (SiftWindow *self, GFile *file, guint position)
{
  SiftWindow *window = self;

  if (position > 0)
    window = sift_window_new (gtk_window_get_application (GTK_WINDOW (self)), self->options, NULL);
  open_file (window, file);
  gtk_window_present (GTK_WINDOW (window));
}

static void
on_files_chosen (GtkWindow *window, GListModel *files)
{
  for (guint i = 0; i < g_list_model_get_n_items (files); i++)
    {
      g_autoptr (GFile) file = g_list_model_get_item (files, i);

      open_nth_file (SIFT_WINDOW (window), file, i);
    }
}

static gboolean
on_drop (SiftWindow *self, const GValue *value)
{
  guint position = 0;

  for (GSList *link = g_value_get_boxed (value); link != NULL; link = link->next)
    open_nth_file (self, link->data, position++);
  return position > 0;
}

static void
on_drag_changed (SiftWindow *self, GParamSpec *pspec, GtkDropTarget *target)
{
  gtk_widget_set_visible (self->drop_hint, gtk_drop_target_get_current_drop (target) != NULL);
}

static void
on_exported (SiftWindow *self, const char *sentence)
{
  g_autofree char *markup = g_markup_escape_text (sentence, -1);
  AdwToast *toast = adw_toast_new (markup);

  adw_toast_set_priority (toast, ADW_TOAST_PRIORITY_HIGH);
  adw_toast_set_timeout (toast, 10);
  adw_toast_overlay_add_toast (self->toasts, toast);
}

static void
on_open (GtkWidget *widget, const char *action, GVariant *parameter)
{
  sift_compat_choose_recordings (GTK_WINDOW (widget), on_files_chosen);
}

static void
on_export (GtkWidget *widget, const char *action, GVariant *parameter)
{
  GtkWindow *dialog = sift_export_dialog_new (GTK_WINDOW (widget), SIFT_WINDOW (widget)->session);

  g_signal_connect_object (dialog, "exported", G_CALLBACK (on_exported), widget, G_CONNECT_SWAPPED);
  gtk_window_present (dialog);
}

static void
on_search (GtkWidget *widget, const char *action, GVariant *parameter)
{
  sift_recording_view_focus_search (get_view (SIFT_WINDOW (widget)));
}

static void
on_focus_timeline (GtkWidget *widget, const char *action, GVariant *parameter)
{
  sift_recording_view_focus_timeline (get_view (SIFT_WINDOW (widget)));
}

static void
on_cancel (GtkWidget *widget, const char *action, GVariant *parameter)
{
  SiftWindow *self = SIFT_WINDOW (widget);

  if (self->loading != NULL)
    end_loading (self);
  else if (self->session != NULL)
    sift_session_set_time_range (self->session, NULL);
}

/* Here and not in dispose, which an open dialog's reference can put off. */
static void
sift_window_unrealize (GtkWidget *widget)
{
  SiftWindow *self = SIFT_WINDOW (widget);

  sift_work_stop (&self->loading);
  if (self->settings != NULL)
    g_settings_apply (self->settings);
  GTK_WIDGET_CLASS (sift_window_parent_class)->unrealize (widget);
}

static void
sift_window_dispose (GObject *object)
{
  SiftWindow *self = SIFT_WINDOW (object);

  sift_work_stop (&self->loading);
  gtk_widget_insert_action_group (GTK_WIDGET (self), "session", NULL);
  gtk_widget_dispose_template (GTK_WIDGET (self), SIFT_TYPE_WINDOW);
  g_clear_object (&self->session);
  g_clear_object (&self->next_filter);
  g_clear_object (&self->settings);
  G_OBJECT_CLASS (sift_window_parent_class)->dispose (object);
}

static void
sift_window_class_init (SiftWindowClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = sift_window_dispose;
  widget_class->unrealize = sift_window_unrealize;

  g_type_ensure (SIFT_TYPE_PROGRESS_VIEW);
  gtk_widget_class_set_template_from_resource (widget_class, SIFT_RESOURCE ("sift-window.ui"));
  gtk_widget_class_bind_template_child (widget_class, SiftWindow, title);
  gtk_widget_class_bind_template_child (widget_class, SiftWindow, toasts);
  gtk_widget_class_bind_template_child (widget_class, SiftWindow, pages);
  gtk_widget_class_bind_template_child (widget_class, SiftWindow, failure_page);
  gtk_widget_class_bind_template_child (widget_class, SiftWindow, loading_page);
  gtk_widget_class_bind_template_child (widget_class, SiftWindow, loading_progress);
  gtk_widget_class_bind_template_child (widget_class, SiftWindow, recording_page);
  gtk_widget_class_bind_template_child (widget_class, SiftWindow, drop_hint);

  gtk_widget_class_install_action (widget_class, "win.open", NULL, on_open);
  gtk_widget_class_install_action (widget_class, "win.export", NULL, on_export);
  gtk_widget_class_install_action (widget_class, "win.search", NULL, on_search);
  gtk_widget_class_install_action (widget_class, "win.focus-timeline", NULL, on_focus_timeline);
  gtk_widget_class_install_action (widget_class, "win.cancel", NULL, on_cancel);
  /* Not accelerators, so that entries and popovers get the keys first. */
  gtk_widget_class_add_binding_action (widget_class, GDK_KEY_z, GDK_CONTROL_MASK, "session.undo", NULL);
  gtk_widget_class_add_binding_action (widget_class, GDK_KEY_z, GDK_CONTROL_MASK | GDK_SHIFT_MASK,
                                       "session.redo", NULL);
  gtk_widget_class_add_binding_action (widget_class, GDK_KEY_Escape, 0, "win.cancel", NULL);
}

static void
sift_window_init (SiftWindow *self)
{
  GtkDropTarget *target = gtk_drop_target_new (GDK_TYPE_FILE_LIST, GDK_ACTION_COPY);

  gtk_widget_init_template (GTK_WIDGET (self));
  sift_compat_hide_idle_pages (self->pages);
  update_actions (self);

  g_signal_connect_swapped (target, "drop", G_CALLBACK (on_drop), self);
  g_signal_connect_swapped (target, "notify::current-drop", G_CALLBACK (on_drag_changed), self);
  /* Before the search entry, which would take a file's name as text. */
  gtk_event_controller_set_propagation_phase (GTK_EVENT_CONTROLLER (target), GTK_PHASE_CAPTURE);
  gtk_widget_add_controller (GTK_WIDGET (self), GTK_EVENT_CONTROLLER (target));

  self->settings = sift_settings_new ();
  sift_settings_remember (self->settings, "window-width", self, "default-width");
  sift_settings_remember (self->settings, "window-height", self, "default-height");
  sift_settings_remember (self->settings, "window-maximized", self, "maximized");
}

SiftWindow *
sift_window_new (GtkApplication *application, const SiftOptions *options, SiftFilter *first_filter)
{
  SiftWindow *self = g_object_new (SIFT_TYPE_WINDOW, "application", application, NULL);
  /* A group of its own keeps this window's dialogs from blocking the other windows. */
  g_autoptr (GtkWindowGroup) group = gtk_window_group_new ();

  gtk_window_group_add_window (group, GTK_WINDOW (self));
  self->options = options;
  self->next_filter = first_filter != NULL ? g_object_ref (first_filter) : sift_filter_new ();
  return self;
}

SiftSession *
sift_window_get_session (SiftWindow *self)
{
  return self->session;
}
