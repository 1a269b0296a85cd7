/* Finding files in folders that the user named. */

#pragma once

#include "util/sift-common.h"

/* File name → a GPtrArray of the paths that have it, in and below @folders, which may be NULL. */
GHashTable *sift_folders_list (GStrv folders, GCancellable *cancellable);

/* @path as a process sees it whose root is @root, or NULL for the host's. Absolute links lead to @root's
 * files, and only to ours if @root has none there. */
char *sift_folders_resolve (const char *root, const char *path);
