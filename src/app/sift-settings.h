/* What a window remembers for the next one. */

#pragma once

#include <gio/gio.h>

/* New settings that are written only by g_settings_apply(), or NULL if the schema is not installed. */
GSettings *sift_settings_new (void);
/* Sets the property from @key once, and from then on @key from the property. @self may be NULL. */
void sift_settings_remember (GSettings *self, const char *key, gpointer object, const char *property);
