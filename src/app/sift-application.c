#include "config.h"

#include "app/sift-application.h"

#include <glib-unix.h>
#include <glib/gi18n-lib.h>

#include "app/preferences/sift-preferences.h"
#include "app/preferences/sift-settings.h"
#include "app/record/sift-record-history.h"
#include "app/sift-shortcuts.h"
#include "app/sift-window.h"
#include "app/start/sift-recent-files.h"
#include "app/widgets/sift-compat.h"

struct _SiftApplication
{
  AdwApplication parent_instance;
  const SiftOptions *options;
  char **paths;
};

G_DEFINE_FINAL_TYPE (SiftApplication, sift_application, ADW_TYPE_APPLICATION)

/* Not g_application_quit(): that would not wait for a cancelled export to remove its unfinished file, nor for
 * perf to finish its own. */
static void
close_all_windows (GtkApplication *application)
{
  GList *windows;

  while ((windows = gtk_application_get_windows (application)) != NULL)
    gtk_window_destroy (windows->data);
}

static void
quit_anyway (GtkWindow *window)
{
  close_all_windows (gtk_window_get_application (window));
}

/* The first window of which @is_at_work holds, or NULL. */
static SiftWindow *
find_window (GtkApplication *application, gboolean (*is_at_work) (SiftWindow *))
{
  for (GList *link = gtk_application_get_windows (application); link != NULL; link = link->next)
    if (SIFT_IS_WINDOW (link->data) && is_at_work (link->data))
      return link->data;
  return NULL;
}

static void
quit_unless_exporting (GtkApplication *application)
{
  SiftWindow *window = find_window (application, sift_window_is_exporting);

  if (window != NULL)
    sift_window_ask_to_stop_exports (window, _ ("_Stop and Quit"), quit_anyway);
  else
    close_all_windows (application);
}

static void
quit_despite_recording (GtkWindow *window)
{
  quit_unless_exporting (gtk_window_get_application (window));
}

static void
on_quit (GSimpleAction *action, GVariant *parameter, gpointer self)
{
  SiftWindow *window = find_window (self, sift_window_is_recording);

  if (window != NULL)
    sift_window_ask_to_stop_recording (window, _ ("_Stop and Quit"), quit_despite_recording);
  else
    quit_unless_exporting (self);
}

static void
on_clear_recent (GSimpleAction *action, GVariant *parameter, gpointer self)
{
  if (sift_settings_get_shared () != NULL)
    g_settings_reset (sift_settings_get_shared (), SIFT_RECENT_FILES_KEY);
  sift_record_history_forget_commands ();
}

static void
on_about (GSimpleAction *action, GVariant *parameter, gpointer self)
{
  sift_compat_show_about (gtk_application_get_active_window (self));
}

/* Removing the handler lets a second signal end the process at once. */
static gboolean
on_unix_signal (gpointer self)
{
  close_all_windows (self);
  return G_SOURCE_REMOVE;
}

/* Unless it is ignored, as under nohup. */
static void
close_on_signal (GApplication *self, int number)
{
  struct sigaction action;

  if (sigaction (number, NULL, &action) == 0 && action.sa_handler != SIG_IGN)
    g_unix_signal_add (number, on_unix_signal, self);
}

static void
sift_application_startup (GApplication *application)
{
  static const GActionEntry actions[] = { { "quit", on_quit },
                                          { "about", on_about },
                                          { "clear-recent", on_clear_recent } };

  G_APPLICATION_CLASS (sift_application_parent_class)->startup (application);

  gtk_window_set_default_icon_name (SIFT_APP_ID);
  sift_compat_mend_tooltips ();
  sift_servers_follow_preference ();
  g_action_map_add_action_entries (G_ACTION_MAP (application), actions, G_N_ELEMENTS (actions), application);
  sift_shortcuts_install (GTK_APPLICATION (application));
  close_on_signal (application, SIGINT);
  close_on_signal (application, SIGTERM);
  close_on_signal (application, SIGHUP);
}

static void
sift_application_activate (GApplication *application)
{
  SiftApplication *self = SIFT_APPLICATION (application);

  for (guint i = 0; i < MAX (g_strv_length (self->paths), 1); i++)
    {
      SiftWindow *window = sift_window_new (GTK_APPLICATION (self), self->options, self->options->filter);

      if (self->paths[i] != NULL)
        sift_window_open (window, self->paths[i]);
      gtk_window_present (GTK_WINDOW (window));
    }
}

static void
sift_application_class_init (SiftApplicationClass *klass)
{
  G_APPLICATION_CLASS (klass)->startup = sift_application_startup;
  G_APPLICATION_CLASS (klass)->activate = sift_application_activate;
}

static void
sift_application_init (SiftApplication *self)
{
}

SiftApplication *
sift_application_new (const SiftOptions *options, char **paths)
{
  /* Each run is a process of its own, with its own options, working folder and standard input. */
  SiftApplication *self = g_object_new (SIFT_TYPE_APPLICATION, "application-id", SIFT_APP_ID, "flags",
                                        G_APPLICATION_NON_UNIQUE, NULL);

  self->options = options;
  self->paths = paths;
  return self;
}
