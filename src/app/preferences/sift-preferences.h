/* The stored places to look for binaries and their names. A flag on the command line takes the place of its
 * preference. */

#pragma once

#include "symbols/sift-symbol-paths.h"

#define SIFT_SYSROOT_KEY "sysroot"
#define SIFT_BINARY_PATHS_KEY "binary-paths"
#define SIFT_DEBUG_PATHS_KEY "debug-paths"
#define SIFT_SOURCE_PATHS_KEY "source-paths"
#define SIFT_DEBUGINFOD_KEY "debuginfod"

/* These two are not among the paths. */
#define SIFT_EDITOR_KEY "editor-command"
#define SIFT_INTEL_SYNTAX_KEY "intel-syntax"

gboolean sift_is_preference (const char *key);
/* A copy of @flags, with the preferences wherever it says nothing. Folders that are gone are left out. */
SiftSymbolPaths *sift_preferences_complete (const SiftSymbolPaths *flags);
/* Fails if the flag for such a list could not name @path. */
gboolean sift_check_listable (const char *path, GError **error);
