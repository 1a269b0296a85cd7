#include "config.h"

#include "app/preferences/sift-preferences.h"

#include <glib/gi18n-lib.h>

#include "app/sift-settings.h"
#include "util/sift-text.h"

gboolean
sift_is_preference (const char *key)
{
  return g_strv_contains ((const char *[]){ SIFT_SYSROOT_KEY, SIFT_BINARY_PATHS_KEY, SIFT_DEBUG_PATHS_KEY,
                                            SIFT_SOURCE_PATHS_KEY, SIFT_DEBUGINFOD_KEY, NULL },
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
