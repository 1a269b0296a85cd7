#include "config.h"

#include "app/sift-window-private.h"

#include <glib/gi18n-lib.h>

#include "app/notices/sift-locating.h"
#include "app/preferences/sift-preferences-dialog.h"
#include "app/preferences/sift-preferences.h"
#include "app/preferences/sift-settings.h"
#include "app/session/sift-work.h"
#include "app/widgets/sift-compat.h"
#include "util/sift-text.h"

SiftSymbolPaths *
sift_window_dup_paths (SiftWindow *self)
{
  SiftSymbolPaths *paths = sift_preferences_complete (self->options->paths);

  sift_symbol_paths_add_located (paths, self->located);
  return paths;
}

/* "Read Without Downloads" holds until a preference for them is changed. */
static void
name_again (SiftWindow *self, gboolean resets_downloads)
{
  g_autoptr (SiftSymbolPaths) paths = sift_window_dup_paths (self);

  if (!resets_downloads)
    paths->no_debuginfod = sift_session_get_options (self->session)->paths->no_debuginfod;
  sift_session_set_paths (self->session, paths);
}

static void
on_setting_changed (SiftWindow *self, const char *key)
{
  /* A .perfparser file has its names inside, but not its sources. */
  if (sift_is_preference (key) && self->session != NULL &&
      (sift_import_get_perf_file (sift_session_get_overview (self->session)->import) != NULL ||
       strcmp (key, SIFT_SOURCE_PATHS_KEY) == 0 || strcmp (key, SIFT_SYSROOT_KEY) == 0))
    name_again (self, strcmp (key, SIFT_DEBUGINFOD_KEY) == 0 || strcmp (key, SIFT_SERVERS_KEY) == 0);
}

static void
on_located (GObject *source, GAsyncResult *result, gpointer user_data)
{
  g_autoptr (GError) error = NULL;
  g_autoptr (SiftSymbolPaths) located = sift_locate_finish (result, &error);
  SiftWindow *self = user_data;

  if (sift_work_was_cancelled (error))
    return;
  if (located == NULL)
    {
      sift_compat_alert (GTK_WINDOW (self), _ ("Cannot Use That File"), error->message);
      return;
    }
  sift_symbol_paths_add_located (self->located, located);
  name_again (self, FALSE);
}

static void
on_file_chosen (GtkWindow *window, GListModel *files)
{
  SiftWindow *self = SIFT_WINDOW (window);
  g_autoptr (GFile) file = g_list_model_get_item (files, 0);

  if (g_file_peek_path (file) == NULL)
    sift_compat_alert (window, _ ("Cannot Use That File"),
                       _ ("It is not on this computer; copy it here first"));
  else if (self->sought_binary != SIFT_NONE)
    sift_locate_async (self->session, self->sought_binary, g_file_peek_path (file),
                       sift_work_renew (&self->locating), on_located, self);
}

static void
on_locate (GtkWidget *widget, const char *action, GVariant *binary)
{
  SiftWindow *self = SIFT_WINDOW (widget);
  const SiftIndex *index = sift_session_get_overview (self->session)->index;
  g_autofree char *name = NULL;
  g_autofree char *title = NULL;

  g_return_if_fail (g_variant_get_uint32 (binary) < index->binaries->len);
  self->sought_binary = g_variant_get_uint32 (binary);
  name = sift_dup_printable (sift_index_get_binary_name (index, self->sought_binary));
  title = g_strdup_printf (_ ("Locate %s or Its Debug File"), name);
  sift_compat_choose_file (GTK_WINDOW (self), title, on_file_chosen);
}

static void
on_preferences (GtkWidget *widget, const char *action, GVariant *parameter)
{
  sift_show_preferences (GTK_WINDOW (widget), SIFT_WINDOW (widget)->options->paths);
}

void
sift_window_class_init_paths (GtkWidgetClass *klass)
{
  gtk_widget_class_install_action (klass, "win.locate", "u", on_locate);
  gtk_widget_class_install_action (klass, "win.preferences", NULL, on_preferences);
}

void
sift_window_init_paths (SiftWindow *self)
{
  GSettings *settings = sift_settings_get_shared ();

  self->located = g_new0 (SiftSymbolPaths, 1);
  gtk_widget_action_set_enabled (GTK_WIDGET (self), "win.preferences", settings != NULL);
  if (settings != NULL)
    g_signal_connect_object (settings, "changed", G_CALLBACK (on_setting_changed), self, G_CONNECT_SWAPPED);
}
