#include "config.h"

#include "app/sift-window-private.h"

#include <glib/gi18n-lib.h>

#include "app/preferences/sift-settings.h"
#include "app/session/sift-session-actions.h"
#include "app/session/sift-work.h"
#include "app/sift-shortcuts.h"
#include "app/start/sift-recent-files.h"
#include "app/start/sift-start-page.h"
#include "app/widgets/sift-compat.h"
#include "app/widgets/sift-widgets.h"
#include "util/sift-text.h"

enum
{
  PROP_SHOWS_SIDEBAR = 1,
};

G_DEFINE_FINAL_TYPE (SiftWindow, sift_window, ADW_TYPE_APPLICATION_WINDOW)

static SiftRecordingView *
get_view (SiftWindow *self)
{
  return SIFT_RECORDING_VIEW (adw_bin_get_child (self->recording_page));
}

/* A pipe has been read for good. */
static gboolean
can_be_read_again (const char *path)
{
  return strcmp (path, "-") != 0 && !g_str_has_prefix (path, "/dev/fd/") &&
         !g_str_has_prefix (path, "/dev/stdin") &&
         (g_file_test (path, G_FILE_TEST_IS_REGULAR | G_FILE_TEST_IS_DIR) ||
          !g_file_test (path, G_FILE_TEST_EXISTS));
}

static void
update_actions (SiftWindow *self)
{
  static const char *const of_recording[] = { "win.export",         "win.export-process", "win.open-process",
                                              "win.locate",         "win.notices",        "win.search",
                                              "win.focus-timeline", "win.show-sidebar",   "win.view",
                                              "win.search-view",    "win.compare",        "win.swap-sides" };
  GtkWidget *widget = GTK_WIDGET (self);
  gboolean shows_recording = self->session != NULL && self->loading == NULL;
  g_autoptr (GSimpleActionGroup) actions = shows_recording ? sift_session_actions_new (self->session) : NULL;

  gtk_widget_insert_action_group (widget, "session", G_ACTION_GROUP (actions));
  for (gsize i = 0; i < G_N_ELEMENTS (of_recording); i++)
    gtk_widget_action_set_enabled (widget, of_recording[i], shows_recording);
  gtk_widget_action_set_enabled (widget, "win.reload",
                                 shows_recording &&
                                     can_be_read_again (sift_session_get_overview (self->session)->path));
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

void
sift_window_show_failure (SiftWindow *self, const char *sentence)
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
show_title (SiftWindow *self, const char *recording)
{
  g_autofree char *path = g_canonicalize_filename (recording, NULL);
  g_autofree char *name = sift_dup_printable (sift_path_get_name (path));
  g_autofree char *folder = g_path_get_dirname (path);
  g_autofree char *place = sift_dup_folder_label (folder);
  gboolean is_piped = strcmp (recording, "-") == 0;

  gtk_window_set_title (GTK_WINDOW (self), is_piped ? _ ("Standard Input") : name);
  adw_window_title_set_subtitle (self->title, is_piped ? "" : place);
}

static SiftSession *
start_session (SiftWindow *self, SiftOverview *overview, SiftFilter *filter, SiftWindow *earlier)
{
  SiftSymbolPaths *located =
      sift_symbol_paths_copy (earlier != NULL ? earlier->located : &(SiftSymbolPaths){ 0 });
  g_autoptr (SiftSymbolPaths) paths = NULL;
  SiftOptions options = *self->options;

  sift_work_stop (&self->locating);
  self->sought_binary = SIFT_NONE;
  sift_symbol_paths_free (self->located);
  self->located = located;
  options.paths = paths = sift_window_dup_paths (self);
  if (earlier != NULL)
    paths->no_debuginfod = sift_session_get_options (earlier->session)->paths->no_debuginfod;
  return sift_session_new (overview, filter, &options);
}

/* The file may have been recorded anew, so times count from its first sample, and events go by their names.
 */
static void
carry_view_over (SiftSession *from, SiftSession *to)
{
  const SiftIndex *old = sift_session_get_overview (from)->index;
  const SiftIndex *new = sift_session_get_overview (to)->index;
  SiftSpan view = sift_zoom_get_view (sift_session_get_zoom (from));
  guint64 shift_ns = new->first_sample_ns - old->first_sample_ns;

  if (sift_zoom_is_zoomed (sift_session_get_zoom (from)))
    sift_zoom_show (sift_session_get_zoom (to),
                    (SiftSpan){ view.start_ns + shift_ns, view.end_ns + shift_ns });
  sift_spotlight_set_function (sift_session_get_spotlight (to),
                               sift_spotlight_get_function (sift_session_get_spotlight (from)));
  sift_session_set_event (to, sift_find_same_event (old, sift_session_get_event (from), new));
}

static void
make_next_view (gpointer user_data)
{
  SiftWindow *self = user_data;

  g_clear_handle_id (&self->next_view_id, g_source_remove);
  if (self->next_view == NULL)
    self->next_view = g_object_ref_sink (g_object_new (SIFT_TYPE_RECORDING_VIEW, NULL));
}

static gboolean
reveal_view (gpointer user_data)
{
  SiftWindow *self = user_data;
  GtkRequisition least;

  self->reveal_id = 0;
  gtk_widget_set_visible (GTK_WIDGET (get_view (self)), TRUE);
  /* GTK keeps the answer, and with it the styles, fonts and texts that the first frame needs. */
  gtk_widget_get_preferred_size (GTK_WIDGET (get_view (self)), &least, NULL);
  sift_recording_view_focus_timeline (get_view (self));
  return G_SOURCE_REMOVE;
}

/* Making a view, attaching it, measuring it and freeing one are all slow, so each gets its own turn of the
 * main loop. It is hidden until it is measured, which comes before the next frame. */
static void
replace_view (SiftWindow *self)
{
  int height = gtk_widget_get_height (GTK_WIDGET (self));

  if (height == 0)
    g_object_get (self, "default-height", &height, NULL);
  make_next_view (self);
  if (get_view (self) != NULL)
    g_idle_add_once (g_object_unref, g_object_ref (get_view (self)));
  sift_recording_view_attach (self->next_view, self->session, self->settings, height);
  sift_recording_view_show_sidebar (self->next_view, self->shows_sidebar);
  gtk_widget_set_visible (GTK_WIDGET (self->next_view), FALSE);
  if (self->reveal_id == 0)
    self->reveal_id = g_idle_add_full (G_PRIORITY_DEFAULT, reveal_view, self, NULL);
  adw_bin_set_child (self->recording_page, GTK_WIDGET (self->next_view));
  g_clear_object (&self->next_view);
}

/* @source is the session that it carries on from, or NULL. */
static void
show_session (SiftWindow *self, SiftSession *session, SiftSession *source, gboolean keeps_baseline)
{
  g_autoptr (SiftSession) kept = source != NULL ? g_object_ref (source) : NULL;

  if (kept != NULL)
    carry_view_over (kept, session);
  g_set_object (&self->session, session);
  replace_view (self);
  sift_window_watch_baseline (self);
  if (kept != NULL)
    sift_baseline_inherit (sift_session_get_baseline (session), sift_session_get_baseline (kept),
                           keeps_baseline);
  g_object_unref (self->next_filter);
  self->next_filter = sift_filter_new ();

  show_title (self, sift_session_get_overview (session)->path);
  end_loading (self);
}

void
sift_window_show_recording (SiftWindow *self, SiftOverview *overview, SiftFilter *filter, SiftWindow *earlier)
{
  g_autoptr (SiftSession) session = start_session (self, overview, filter, earlier);

  if (earlier == self)
    sift_session_inherit_history (session, self->session);
  show_session (self, session, earlier != NULL ? earlier->session : NULL, TRUE);
}

void
sift_window_show_counterpart (SiftWindow *self, SiftOverview *overview)
{
  g_autoptr (SiftSession) session = start_session (self, overview, self->next_filter, self);

  show_session (self, session, self->session, FALSE);
}

static SiftFilter *
get_next_filter (SiftWindow *self)
{
  return self->is_reloading ? sift_session_get_filter (self->session) : self->next_filter;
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
    {
      if (self->next_baseline != NULL)
        sift_window_show_compared (self, overview);
      else
        sift_window_show_recording (self, overview, get_next_filter (self), self->is_reloading ? self : NULL);
      if (can_be_read_again (overview->path))
        sift_recent_files_add (overview->path);
      return;
    }
  end_loading (self);
  sift_window_show_failure (self, error->message);
  if (!g_file_test (self->loading_path, G_FILE_TEST_EXISTS))
    sift_settings_remove_path (SIFT_RECENT_FILES_KEY, self->loading_path);
}

static void
start_loading (SiftWindow *self, const char *path, gboolean is_reloading)
{
  g_autoptr (SiftProgress) progress = sift_progress_new (sift_work_renew (&self->loading));
  g_autofree char *name = sift_dup_printable (sift_path_get_name (path));
  g_autofree char *title = g_strdup_printf (_ ("Opening “%s”"), name);

  /* --baseline is for the first file alone. */
  if (self->loading_path != NULL)
    g_clear_pointer (&self->next_baseline, g_free);
  g_free (self->loading_path);
  self->loading_path = g_strdup (path);
  self->is_reloading = is_reloading;
  adw_status_page_set_title (self->loading_page, title);
  sift_progress_view_watch (self->loading_progress, progress);
  show_page (self, "loading");
  sift_overview_open_async (path, get_next_filter (self), self->options->n_jobs, progress, on_opened, self);
  if (self->next_view_id == 0)
    self->next_view_id = g_idle_add_once (make_next_view, self);
}

void
sift_window_open (SiftWindow *self, const char *path)
{
  start_loading (self, path, FALSE);
}

void
sift_window_reload (SiftWindow *self)
{
  start_loading (self, sift_session_get_overview (self->session)->path, TRUE);
}

SiftFilter *
sift_window_dup_filter_for (SiftWindow *self, GVariant *process)
{
  g_return_val_if_fail (g_variant_get_uint32 (process) <
                            sift_session_get_overview (self->session)->index->processes->len,
                        NULL);
  return sift_ticks_keep_only (sift_session_get_ticks (self->session),
                               sift_task_for_process (g_variant_get_uint32 (process)));
}

static void
on_search (GtkWidget *widget, const char *action, GVariant *parameter)
{
  g_object_set (widget, "shows-sidebar", TRUE, NULL);
  sift_recording_view_focus_search (get_view (SIFT_WINDOW (widget)));
}

static void
on_view (GtkWidget *widget, const char *action, GVariant *name)
{
  sift_results_go_to (sift_recording_view_get_results (get_view (SIFT_WINDOW (widget))),
                      g_variant_get_string (name, NULL));
}

static void
on_search_view (GtkWidget *widget, const char *action, GVariant *parameter)
{
  sift_results_search (sift_recording_view_get_results (get_view (SIFT_WINDOW (widget))));
}

static void
on_notices (GtkWidget *widget, const char *action, GVariant *parameter)
{
  if (!sift_recording_view_show_notices (get_view (SIFT_WINDOW (widget))))
    sift_show_toast (SIFT_WINDOW (widget)->toasts,
                     adw_toast_new (_ ("So far there are no notices for this selection")));
}

static void
on_shortcuts (GtkWidget *widget, const char *action, GVariant *parameter)
{
  sift_show_shortcuts (GTK_WINDOW (widget));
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

static void
sift_window_get_property (GObject *object, guint id, GValue *value, GParamSpec *pspec)
{
  g_return_if_fail (id == PROP_SHOWS_SIDEBAR);
  g_value_set_boolean (value, SIFT_WINDOW (object)->shows_sidebar);
}

static void
sift_window_set_property (GObject *object, guint id, const GValue *value, GParamSpec *pspec)
{
  SiftWindow *self = SIFT_WINDOW (object);

  g_return_if_fail (id == PROP_SHOWS_SIDEBAR);
  self->shows_sidebar = g_value_get_boolean (value);
  if (self->session != NULL)
    sift_recording_view_show_sidebar (get_view (self), self->shows_sidebar);
}

/* Here and not in dispose, which an open dialog's reference can put off. */
static void
sift_window_unrealize (GtkWidget *widget)
{
  SiftWindow *self = SIFT_WINDOW (widget);

  sift_work_stop (&self->loading);
  sift_work_stop (&self->locating);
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
  g_clear_object (&self->recorder);
  g_clear_object (&self->next_filter);
  g_clear_object (&self->settings);
  g_clear_handle_id (&self->next_view_id, g_source_remove);
  g_clear_handle_id (&self->reveal_id, g_source_remove);
  g_clear_object (&self->next_view);
  g_clear_pointer (&self->located, sift_symbol_paths_free);
  g_clear_pointer (&self->loading_path, g_free);
  g_clear_pointer (&self->next_baseline, g_free);
  G_OBJECT_CLASS (sift_window_parent_class)->dispose (object);
}

static void
sift_window_class_init (SiftWindowClass *klass)
{
  GObjectClass *object_class = G_OBJECT_CLASS (klass);
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  object_class->get_property = sift_window_get_property;
  object_class->set_property = sift_window_set_property;
  object_class->dispose = sift_window_dispose;
  widget_class->unrealize = sift_window_unrealize;
  g_object_class_install_property (
      object_class, PROP_SHOWS_SIDEBAR,
      g_param_spec_boolean ("shows-sidebar", NULL, NULL, TRUE, G_PARAM_READWRITE | G_PARAM_STATIC_STRINGS));

  g_type_ensure (SIFT_TYPE_START_PAGE);
  g_type_ensure (SIFT_TYPE_PROGRESS_VIEW);
  gtk_widget_class_set_template_from_resource (widget_class, SIFT_RESOURCE ("sift-window.ui"));
  gtk_widget_class_bind_template_child (widget_class, SiftWindow, title);
  gtk_widget_class_bind_template_child (widget_class, SiftWindow, menu_button);
  gtk_widget_class_bind_template_child (widget_class, SiftWindow, toasts);
  gtk_widget_class_bind_template_child (widget_class, SiftWindow, pages);
  gtk_widget_class_bind_template_child (widget_class, SiftWindow, failure_page);
  gtk_widget_class_bind_template_child (widget_class, SiftWindow, loading_page);
  gtk_widget_class_bind_template_child (widget_class, SiftWindow, loading_progress);
  gtk_widget_class_bind_template_child (widget_class, SiftWindow, recording_page);
  gtk_widget_class_bind_template_child (widget_class, SiftWindow, drop_hint);
  gtk_widget_class_bind_template_child (widget_class, SiftWindow, open_button);
  gtk_widget_class_bind_template_child (widget_class, SiftWindow, exports);

  sift_window_class_init_opening (widget_class);
  sift_window_class_init_exports (widget_class);
  sift_window_class_init_paths (widget_class);
  sift_window_class_init_comparing (widget_class);
  sift_window_class_init_recording (widget_class);
  gtk_widget_class_install_property_action (widget_class, "win.show-sidebar", "shows-sidebar");
  gtk_widget_class_install_action (widget_class, "win.notices", NULL, on_notices);
  gtk_widget_class_install_action (widget_class, "win.shortcuts", NULL, on_shortcuts);
  gtk_widget_class_install_action (widget_class, "win.search", NULL, on_search);
  gtk_widget_class_install_action (widget_class, "win.view", "s", on_view);
  gtk_widget_class_install_action (widget_class, "win.search-view", NULL, on_search_view);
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
  self->shows_sidebar = TRUE;
  gtk_widget_init_template (GTK_WIDGET (self));
  sift_compat_mend_menu (GTK_WIDGET (gtk_menu_button_get_popover (self->menu_button)));
  sift_compat_hide_idle_pages (self->pages);
  sift_window_init_opening (self);
  sift_window_init_paths (self);
  sift_window_init_recording (self);
  update_actions (self);

  self->settings = sift_settings_new ();
  sift_settings_remember (self->settings, "window-width", self, "default-width");
  sift_settings_remember (self->settings, "window-height", self, "default-height");
  sift_settings_remember (self->settings, "window-maximized", self, "maximized");
  sift_settings_remember (self->settings, "show-sidebar", self, "shows-sidebar");
}

SiftWindow *
sift_window_new (GtkApplication *application, const SiftOptions *options, SiftFilter *first_filter)
{
  SiftWindow *self = g_object_new (SIFT_TYPE_WINDOW, "application", application, NULL);
  /* A group of its own keeps this window's dialogs from blocking the other windows. */
  g_autoptr (GtkWindowGroup) group = gtk_window_group_new ();

  gtk_window_group_add_window (group, GTK_WINDOW (self));
  self->options = options;
  self->next_baseline = g_strdup (first_filter != NULL ? options->baseline : NULL);
  self->next_filter = first_filter != NULL ? g_object_ref (first_filter) : sift_filter_new ();
  return self;
}

SiftSession *
sift_window_get_session (SiftWindow *self)
{
  return self->session;
}

SiftWindow *
sift_window_new_beside (SiftWindow *self)
{
  if (self->settings != NULL)
    g_settings_apply (self->settings);
  return sift_window_new (gtk_window_get_application (GTK_WINDOW (self)), self->options, NULL);
}
