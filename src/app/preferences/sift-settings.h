/* What is kept from one run to the next. There are no settings if their schema is nowhere to be found. */

#pragma once

#include <gio/gio.h>

/* For a window's own state: new settings that are written only by g_settings_apply(), or NULL. */
GSettings *sift_settings_new (void);
/* For what all windows share: lends settings that are written at once, or NULL. */
GSettings *sift_settings_get_shared (void);
/* Sets the property from @key once, and from then on @key from the property. @self may be NULL. */
void sift_settings_remember (GSettings *self, const char *key, gpointer object, const char *property);

/* The shared @key, which holds a list of paths. */
GStrv sift_settings_dup_paths (const char *key);
/* Puts @path first, and keeps no more than @most. */
void sift_settings_add_path (const char *key, const char *path, guint most);
void sift_settings_remove_path (const char *key, const char *path);

/* The example recording, of the build folder or of the installation that this program is in; or NULL. */
char *sift_find_example (void);
