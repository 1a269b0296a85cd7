#include "config.h"

#include "app/preferences/sift-preferences.h"

#include <glib/gi18n-lib.h>

#include "app/preferences/sift-settings.h"
#include "util/sift-text.h"

#define SERVERS_VARIABLE "DEBUGINFOD_URLS"

static const char *inherited_servers = "";
static const char *changed_servers;

gboolean
sift_is_preference (const char *key)
{
  return g_strv_contains ((const char *[]){ SIFT_SYSROOT_KEY, SIFT_BINARY_PATHS_KEY, SIFT_DEBUG_PATHS_KEY,
                                            SIFT_SOURCE_PATHS_KEY, SIFT_DEBUGINFOD_KEY, SIFT_SERVERS_KEY,
                                            NULL },
                          key);
}

/* NULL if there are none. */
static GStrv
dup_folders (const char *key)
{
  g_auto (GStrv) stored = sift_settings_dup_paths (key);
  GStrv folders = NULL;

  for (char **folder = stored; *folder != NULL; folder++)
    if (g_file_test (*folder, G_FILE_TEST_IS_DIR))
      sift_symbol_paths_append (&folders, *folder);
  return folders;
}

SiftSymbolPaths *
sift_preferences_complete (const SiftSymbolPaths *flags)
{
  GSettings *settings = sift_settings_get_shared ();
  g_auto (GStrv) sysroots = dup_folders (SIFT_SYSROOT_KEY);
  SiftSymbolPaths *paths = sift_symbol_paths_copy (flags);

  if (paths->sysroot == NULL && sysroots != NULL)
    paths->sysroot = g_strdup (sysroots[0]);
  if (paths->binary_paths == NULL)
    paths->binary_paths = dup_folders (SIFT_BINARY_PATHS_KEY);
  if (paths->debug_paths == NULL)
    paths->debug_paths = dup_folders (SIFT_DEBUG_PATHS_KEY);
  if (paths->source_paths == NULL)
    paths->source_paths = dup_folders (SIFT_SOURCE_PATHS_KEY);
  if (settings != NULL && !g_settings_get_boolean (settings, SIFT_DEBUGINFOD_KEY))
    paths->no_debuginfod = TRUE;
  return paths;
}

gboolean
sift_check_listable (const char *path, GError **error)
{
  g_autofree char *name = sift_dup_printable (path);

  return strchr (path, ':') == NULL ||
         sift_fail (
             error, SIFT_ERROR_USAGE,
             _ ("“%s” has a colon in it, which separates paths on the command line; choose a link to it"),
             name);
}

/* Workers may be reading the environment. They come to no harm, since the variable is there already, so that
 * only its pointer changes, and no value is ever freed. */
static void
put_servers (const char *servers)
{
  g_autofree char *assignment = g_strconcat (SERVERS_VARIABLE "=", servers, NULL);

  putenv ((char *) g_intern_string (assignment));
}

void
sift_servers_reserve (void)
{
  if (g_getenv (SERVERS_VARIABLE) != NULL)
    inherited_servers = g_intern_string (g_getenv (SERVERS_VARIABLE));
  put_servers (inherited_servers);
}

static void
on_servers_changed (GSettings *settings)
{
  g_autofree char *stored = g_settings_get_string (settings, SIFT_SERVERS_KEY);
  g_autofree char *all = g_strjoin (" ", stored, inherited_servers, NULL);

  changed_servers = *g_strstrip (stored) != '\0' ? g_intern_string (g_strstrip (all)) : NULL;
  put_servers (changed_servers != NULL ? changed_servers : inherited_servers);
}

void
sift_servers_follow_preference (void)
{
  GSettings *settings = sift_settings_get_shared ();

  if (settings == NULL)
    return;
  g_signal_connect (settings, "changed::" SIFT_SERVERS_KEY, G_CALLBACK (on_servers_changed), NULL);
  on_servers_changed (settings);
}

const char *
sift_servers_get_inherited (void)
{
  return inherited_servers;
}

const char *
sift_servers_get_changed (void)
{
  return changed_servers;
}

gboolean
sift_servers_check (const char *text, GError **error)
{
  g_auto (GStrv) words = g_strsplit (text, " ", -1);

  for (char **word = words; *word != NULL; word++)
    if (**word != '\0' && !g_regex_match_simple ("^(https?|file)://\\S+$", *word, 0, 0))
      return sift_fail (error, SIFT_ERROR_USAGE,
                        _ ("“%s” is not an address that starts with https://, http:// or file://"), *word);
  return TRUE;
}
