#include "config.h"

#include "app/preferences/sift-settings.h"

#include "util/sift-nearby.h"

char *
sift_find_example (void)
{
  char *path = sift_find_nearby ("example.perfparser", "../../data", "../share/perfsift");

  return path != NULL ? path : sift_find_nearby ("example.perfparser", SIFT_PKGDATADIR, SIFT_PKGDATADIR);
}

/* Its own schema comes first: another version's may lack keys. */
static GSettings *
open_settings (void)
{
  GSettingsSchemaSource *usual = g_settings_schema_source_get_default ();
  g_autofree char *path = sift_find_nearby ("gschemas.compiled", "../../data", "../share/glib-2.0/schemas");
  g_autofree char *folder = path != NULL ? g_path_get_dirname (path) : NULL;
  g_autoptr (GSettingsSchemaSource) own =
      folder != NULL ? g_settings_schema_source_new_from_directory (folder, usual, FALSE, NULL) : NULL;
  g_autoptr (GSettingsSchema) schema = NULL;

  if (own != NULL || usual != NULL)
    schema = g_settings_schema_source_lookup (own != NULL ? own : usual, SIFT_APP_ID, TRUE);
  return schema != NULL ? g_settings_new_full (schema, NULL, NULL) : NULL;
}

GSettings *
sift_settings_new (void)
{
  GSettings *self = open_settings ();

  if (self != NULL)
    g_settings_delay (self);
  return self;
}

GSettings *
sift_settings_get_shared (void)
{
  static GSettings *shared;

  if (shared == NULL)
    shared = open_settings ();
  return shared;
}

void
sift_settings_remember (GSettings *self, const char *key, gpointer object, const char *property)
{
  if (self != NULL)
    g_settings_bind (self, key, object, property,
                     G_SETTINGS_BIND_GET | G_SETTINGS_BIND_SET | G_SETTINGS_BIND_GET_NO_CHANGES |
                         G_SETTINGS_BIND_NO_SENSITIVITY);
}

GStrv
sift_settings_dup_paths (const char *key)
{
  GSettings *self = sift_settings_get_shared ();
  g_autoptr (GVariant) paths = self != NULL ? g_settings_get_value (self, key) : NULL;

  return paths != NULL ? g_variant_dup_bytestring_array (paths, NULL) : g_new0 (char *, 1);
}

/* @first may be NULL. */
static void
store_paths (const char *key, const char *first, const char *dropped, guint most)
{
  g_auto (GStrv) before = sift_settings_dup_paths (key);
  g_autoptr (GPtrArray) after = g_ptr_array_new_null_terminated (1, NULL, TRUE);

  if (first != NULL)
    g_ptr_array_add (after, (gpointer) first);
  for (char **path = before; *path != NULL && after->len < most; path++)
    if (strcmp (*path, dropped) != 0)
      g_ptr_array_add (after, *path);
  if (sift_settings_get_shared () != NULL &&
      !g_strv_equal ((const char *const *) before, (const char *const *) after->pdata))
    g_settings_set (sift_settings_get_shared (), key, "^aay", after->pdata);
}

void
sift_settings_add_path (const char *key, const char *path, guint most)
{
  store_paths (key, path, path, most);
}

void
sift_settings_remove_path (const char *key, const char *path)
{
  store_paths (key, NULL, path, G_MAXUINT);
}
