/* A path or standard input as bytes that can be read twice, from any thread.
 *
 * `perf record --threads` writes a folder of files. They are the parts of one source, with offsets that run
 * on from one to the next. Any other source has a single part. */

#pragma once

#include <sys/stat.h>

#include "source/sift-sniff.h"
#include "util/sift-progress.h"

typedef struct _SiftSource SiftSource;

/* A mapped piece of a source, for one thread. Start it with all zeros. */
typedef struct
{
  guint8 *mapping;
  guint64 offset;
  gsize size;
} SiftView;

/* What came with a recording. Each is NULL if nothing did. */
typedef struct
{
  const char *cache;    /* the output of `perf archive`, as a build-id cache */
  const char *kallsyms; /* from `perf record --kcore` */
  const char *damage;   /* why it could not be unpacked whole */
  const char *archive;  /* the output of `perf archive` beside it, still packed */
} SiftExtras;

/* "-" is standard input, and a folder is searched for perf.data. What cannot seek, or is packed, goes to
 * temporary files first. It fails, saying why, unless it finds what starts like a recording. */
SiftSource *sift_source_open (const char *path, SiftProgress *progress, GError **error);
void sift_source_free (SiftSource *self);

/* For messages: printable text. */
const char *sift_source_get_name (const SiftSource *self);
/* PERF_DATA or PERFPARSER. */
SiftSourceFormat sift_source_get_format (const SiftSource *self);
/* Of the first part, and of all. */
guint64 sift_source_get_size (const SiftSource *self);
guint64 sift_source_get_total_size (const SiftSource *self);
guint sift_source_count_parts (const SiftSource *self);
/* Where the part that holds @offset ends. */
guint64 sift_source_find_part_end (const SiftSource *self, guint64 offset);
SiftExtras sift_source_get_extras (const SiftSource *self);

/* When the recording was last written, and the permissions of the file that the user has. */
struct timespec sift_source_get_modified (const SiftSource *self);
mode_t sift_source_get_mode (const SiftSource *self);
/* When that file came to be, since 1970, or 0 if its file system does not say. */
gint64 sift_source_get_created_ns (const SiftSource *self);
/* Whether @status is of a file that the source is read from. */
gboolean sift_source_includes (const SiftSource *self, const struct stat *status);
/* Call this after reading: it fails if what was read cannot be trusted. */
gboolean sift_source_check_unchanged (const SiftSource *self, GError **error);
/* For when what the first pass saw is no longer there. Sets *@error unless it is set, and returns FALSE. */
gboolean sift_source_fail_as_changed (const SiftSource *self, GError **error);

/* Lends @size bytes at @offset, which must lie inside one part, until @view is next used. Views are a few
 * megabytes long, so memory and address space stay flat however large the file is. */
const guint8 *sift_source_view (const SiftSource *self,
                                SiftView *view,
                                guint64 offset,
                                gsize size,
                                GError **error);
void sift_view_clear (SiftView *view);
/* Copies bytes that may span parts. For scattered records this costs less than a view. */
gboolean sift_source_read (const SiftSource *self, guint64 offset, guint8 *bytes, gsize size, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (SiftSource, sift_source_free)
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (SiftView, sift_view_clear)
