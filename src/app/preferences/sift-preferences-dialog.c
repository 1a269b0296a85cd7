#include "config.h"

#include "app/preferences/sift-preferences-dialog.h"

#include <glib/gi18n-lib.h>

#include "app/preferences/sift-folder-group.h"
#include "app/preferences/sift-preferences.h"
#include "app/preferences/sift-settings.h"
#include "app/widgets/sift-compat.h"
#include "util/sift-text.h"

static const SiftFolderPreference sysroot = {
  SIFT_SYSROOT_KEY,
  "--sysroot",
  1,
  N_ ("Sysroot"),
  N_ ("A copy of the recorded machine’s files, used in place of this one’s"),
  N_ ("Choose Sysroot")
};
static const SiftFolderPreference binaries = { SIFT_BINARY_PATHS_KEY,
                                               "--appPath",
                                               G_MAXUINT,
                                               N_ ("Binary Paths"),
                                               N_ ("Searched for programs and libraries, at any depth"),
                                               N_ ("Add Binary Path") };
static const SiftFolderPreference debug_files = { SIFT_DEBUG_PATHS_KEY,
                                                  "--debugPaths",
                                                  G_MAXUINT,
                                                  N_ ("Debug Paths"),
                                                  N_ ("Searched for debug files, by build id and by name"),
                                                  N_ ("Add Debug Path") };
static const SiftFolderPreference sources = {
  SIFT_SOURCE_PATHS_KEY,
  "--sourcePaths",
  G_MAXUINT,
  N_ ("Source Paths"),
  N_ ("Where source files are that have moved since they were compiled"),
  N_ ("Add Source Path")
};

static char *
describe_servers (gboolean is_forbidden)
{
  g_autofree char *servers = sift_dup_printable (sift_servers_get_inherited ());

  if (is_forbidden)
    return g_strdup_printf (_ ("Set by %s for this run"), "--no-debuginfod");
  if (*g_strstrip (servers) == '\0')
    return g_strdup (_ ("From the servers below, such as https://debuginfod.elfutils.org"));
  return g_markup_printf_escaped (_ ("From the servers below, and those in DEBUGINFOD_URLS: %s"), servers);
}

static void
on_servers_applied (GtkEditable *row)
{
  g_autoptr (GError) error = NULL;

  if (sift_servers_check (gtk_editable_get_text (row), &error))
    g_settings_set_string (sift_settings_get_shared (), SIFT_SERVERS_KEY, gtk_editable_get_text (row));
  else
    sift_compat_alert (GTK_WINDOW (gtk_widget_get_root (GTK_WIDGET (row))), _ ("Cannot Use That Server"),
                       error->message);
}

/* It is stored only when it is applied, so that no half-typed address is asked. */
static GtkWidget *
new_servers_row (GtkWidget *toggle)
{
  GtkWidget *row = g_object_new (ADW_TYPE_ENTRY_ROW, "title", _ ("Servers, Separated by Spaces"),
                                 "input-purpose", GTK_INPUT_PURPOSE_URL, NULL);

  g_settings_bind (sift_settings_get_shared (), SIFT_SERVERS_KEY, row, "text",
                   G_SETTINGS_BIND_GET | G_SETTINGS_BIND_NO_SENSITIVITY);
  adw_entry_row_set_show_apply_button (ADW_ENTRY_ROW (row), TRUE);
  g_object_bind_property (toggle, "active", row, "sensitive", G_BINDING_SYNC_CREATE);
  g_signal_connect (row, "apply", G_CALLBACK (on_servers_applied), NULL);
  return row;
}

static AdwPreferencesGroup *
new_download_group (gboolean is_forbidden)
{
  g_autofree char *servers = describe_servers (is_forbidden);
  AdwPreferencesGroup *group = ADW_PREFERENCES_GROUP (adw_preferences_group_new ());
  GtkWidget *toggle =
      g_object_new (GTK_TYPE_SWITCH, "valign", GTK_ALIGN_CENTER, "sensitive", !is_forbidden, NULL);
  AdwActionRow *row = g_object_new (ADW_TYPE_ACTION_ROW, "title", _ ("Download with debuginfod"),
                                    "activatable-widget", toggle, NULL);

  adw_action_row_set_subtitle (row, servers);
  adw_action_row_add_suffix (row, toggle);
  if (!is_forbidden)
    g_settings_bind (sift_settings_get_shared (), SIFT_DEBUGINFOD_KEY, toggle, "active",
                     G_SETTINGS_BIND_DEFAULT);
  adw_preferences_group_add (group, GTK_WIDGET (row));
  adw_preferences_group_add (group, new_servers_row (toggle));
  return group;
}

static AdwPreferencesGroup *
new_code_group (void)
{
  AdwPreferencesGroup *group =
      g_object_new (ADW_TYPE_PREFERENCES_GROUP, "title", _ ("Source and Instructions"), "description",
                    /* xgettext: no-c-format */
                    _ ("In the editor’s command, %f is the file and %l the line, as in “code --goto %f:%l”. "
                       "Without one, files open in their default application"),
                    NULL);
  GtkWidget *editor = g_object_new (ADW_TYPE_ENTRY_ROW, "title", _ ("Editor Command"), NULL);
  GtkWidget *toggle = g_object_new (GTK_TYPE_SWITCH, "valign", GTK_ALIGN_CENTER, NULL);
  AdwActionRow *syntax = g_object_new (ADW_TYPE_ACTION_ROW, "title", _ ("Intel Syntax for x86"),
                                       "activatable-widget", toggle, NULL);

  adw_action_row_add_suffix (syntax, toggle);
  g_settings_bind (sift_settings_get_shared (), SIFT_EDITOR_KEY, editor, "text", G_SETTINGS_BIND_DEFAULT);
  g_settings_bind (sift_settings_get_shared (), SIFT_INTEL_SYNTAX_KEY, toggle, "active",
                   G_SETTINGS_BIND_DEFAULT);
  adw_preferences_group_add (group, editor);
  adw_preferences_group_add (group, GTK_WIDGET (syntax));
  return group;
}

void
sift_show_preferences (GtkWindow *parent, const SiftSymbolPaths *flags)
{
  AdwPreferencesPage *page = ADW_PREFERENCES_PAGE (adw_preferences_page_new ());
  char *const sysroots[] = { flags->sysroot, NULL };

  adw_preferences_page_add (page, sift_folder_group_new (&sysroot, flags->sysroot != NULL ? sysroots : NULL));
  adw_preferences_page_add (page, sift_folder_group_new (&binaries, flags->binary_paths));
  adw_preferences_page_add (page, sift_folder_group_new (&debug_files, flags->debug_paths));
  adw_preferences_page_add (page, new_download_group (flags->no_debuginfod));
  adw_preferences_page_add (page, sift_folder_group_new (&sources, flags->source_paths));
  adw_preferences_page_add (page, new_code_group ());
  sift_compat_show_page (parent, _ ("Preferences"), GTK_WIDGET (page), 620);
}
