/* The file that a run writes. Each run has a new one, so none can harm an earlier recording. */

#pragma once

#include "util/sift-common.h"

typedef struct
{
  gboolean is_finished; /* perf has got to its end */
  gboolean has_samples;
} SiftRecordFileState;

/* The first of "@folder/@name-1.perf.data", "…-2…" and so on that is not taken. */
char *sift_record_file_dup_free_path (const char *folder, const char *name);
/* Makes @path, empty and private, or fails if it is there. perf takes over an empty file, whereas it renames
 * any other to ".old", over an earlier one. */
gboolean sift_record_file_reserve (const char *path, GError **error);

/* These grow with the file, so call them on a worker. */
SiftRecordFileState sift_record_file_inspect (const char *path);
/* Puts the sampled binaries and @program, which may be NULL, into perf's build-id cache, so that the
 * recording keeps its names after a rebuild. perf does so itself, but not for a compressed file. */
void sift_record_file_cache_binaries (const char *path, const char *program, GCancellable *cancellable);
