/* Recordings in folders. With --threads or --kcore, perf.data is itself one:
 *
 *   perf.data/data   perf.data/data.0   perf.data/data.1   perf.data/kcore_dir/kallsyms */

#pragma once

#include "util/sift-common.h"

/* The file to open for @path: itself, unless it is a folder. */
char *sift_folder_find_recording (const char *path, GError **error);

/* These two give what lies beside the file at @path, if that is a folder's "data". The parts go by number. */
GStrv sift_folder_list_parts (const char *path);
char *sift_folder_find_kallsyms (const char *path);
/* What `perf archive` wrote beside the recording at @path, or NULL. */
char *sift_folder_find_archive (const char *path);
