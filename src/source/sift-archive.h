/* A libarchive reader of the packings that Perfsift accepts. gzip goes through zlib instead, because
 * libarchive does not check its checksum, and a flipped bit would give wrong numbers without a word. */

#pragma once

#include <archive.h>
#include <zlib.h>

#include "util/sift-common.h"

typedef struct
{
  struct archive *archive;
  gzFile gzip; /* NULL unless the file is one */
  guint8 buffer[16384];
} SiftArchive;

SiftArchive *sift_archive_new (void);
void sift_archive_free (SiftArchive *self);

/* @fd is at its start. Returns libarchive's status. */
int sift_archive_open (SiftArchive *self, int fd);
/* Call after the last entry. FALSE, with the archive's error set, if the checksum is wrong. */
gboolean sift_archive_finish (SiftArchive *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (SiftArchive, sift_archive_free)
