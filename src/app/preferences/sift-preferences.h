/* The stored places to look for binaries and their names. A flag on the command line takes the place of its
 * preference. */

#pragma once

#include "symbols/sift-symbol-paths.h"

#define SIFT_SYSROOT_KEY "sysroot"
#define SIFT_BINARY_PATHS_KEY "binary-paths"
#define SIFT_DEBUG_PATHS_KEY "debug-paths"
#define SIFT_SOURCE_PATHS_KEY "source-paths"
#define SIFT_DEBUGINFOD_KEY "debuginfod"
#define SIFT_SERVERS_KEY "debuginfod-servers"

/* These two are not among the paths. */
#define SIFT_EDITOR_KEY "editor-command"
#define SIFT_INTEL_SYNTAX_KEY "intel-syntax"

gboolean sift_is_preference (const char *key);
/* A copy of @flags, with the preferences wherever it says nothing. Folders that are gone are left out. */
SiftSymbolPaths *sift_preferences_complete (const SiftSymbolPaths *flags);
/* Fails if the flag for such a list could not name @path. */
gboolean sift_check_listable (const char *path, GError **error);

/* libdebuginfod knows only the servers in DEBUGINFOD_URLS, so the stored ones are added to that variable.
 * Reserving must come before any thread starts, and following before any window is made. */
void sift_servers_reserve (void);
void sift_servers_follow_preference (void);
/* What the variable held when the program started. */
const char *sift_servers_get_inherited (void);
/* What it holds now, or NULL if that is still the same. */
const char *sift_servers_get_changed (void);
/* Fails unless each word of @text is the address of a server. */
gboolean sift_servers_check (const char *text, GError **error);
