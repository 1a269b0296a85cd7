#include "config.h"

#include "app/sift-settings.h"

GSettings *
sift_settings_new (void)
{
  GSettingsSchemaSource *source = g_settings_schema_source_get_default ();
  g_autoptr (GSettingsSchema) schema = NULL;
  GSettings *self;

  if (source != NULL)
    schema = g_settings_schema_source_lookup (source, SIFT_APP_ID, TRUE);
  if (schema == NULL)
    return NULL;
  self = g_settings_new_full (schema, NULL, NULL);
  g_settings_delay (self);
  return self;
}

void
sift_settings_remember (GSettings *self, const char *key, gpointer object, const char *property)
{
  if (self != NULL)
    g_settings_bind (self, key, object, property,
                     G_SETTINGS_BIND_GET | G_SETTINGS_BIND_SET | G_SETTINGS_BIND_GET_NO_CHANGES |
                         G_SETTINGS_BIND_NO_SENSITIVITY);
}
