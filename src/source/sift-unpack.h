/* Unpacks a compressed file or an archive into a private temporary folder. Every name there is our own,
 * so no path in an archive can lead out of it. */

#pragma once

#include "util/sift-progress.h"

typedef struct
{
  char *folder;
  char
      *recording; /* a path in it. What belongs to a perf.data folder lies beside it, under the usual names */
  char *cache;    /* laid out like perf's build-id cache; NULL if the archive has no `perf archive` output */
  time_t modified; /* the recording's time in the archive, or 0 */
  char *damage;    /* why unpacking ended early, or NULL */
} SiftUnpacked;

/* Fails unless it finds one recording. @name is for messages. */
SiftUnpacked *sift_unpack (int fd, const char *name, SiftProgress *progress, GError **error);
/* The same for the output of `perf archive`, which has no recording. */
SiftUnpacked *sift_unpack_cache (const char *path, SiftProgress *progress, GError **error);
/* Removes the folder. */
void sift_unpacked_free (SiftUnpacked *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (SiftUnpacked, sift_unpacked_free)
