/* A path or standard input as bytes that can be read twice, from any thread. */

#pragma once

#include <sys/stat.h>

#include "util/sift-progress.h"

typedef struct _SiftSource SiftSource;

typedef enum
{
  SIFT_FORMAT_PERF_DATA,
  SIFT_FORMAT_PERFPARSER,
} SiftSourceFormat;

/* A mapped piece of a source, for one thread. Start it with all zeros. */
typedef struct
{
  guint8 *mapping;
  guint64 offset;
  gsize size;
} SiftView;

/* "-" is standard input. What cannot seek is first copied to an unnamed temporary file. It fails, saying why,
 * unless the content starts like a recording. */
SiftSource *sift_source_open (const char *path, SiftProgress *progress, GError **error);
void sift_source_free (SiftSource *self);

/* For messages: printable text. */
const char *sift_source_get_name (const SiftSource *self);
SiftSourceFormat sift_source_get_format (const SiftSource *self);
guint64 sift_source_get_size (const SiftSource *self);
/* Of the file as it was when it was opened. */
const struct stat *sift_source_get_status (const SiftSource *self);
/* Call this after reading: it fails if what was read cannot be trusted. */
gboolean sift_source_check_unchanged (const SiftSource *self, GError **error);

/* Lends @size bytes at @offset, which must lie inside the source, until @view is next used. Views are a few
 * megabytes long, so memory and address space stay flat however large the file is. */
const guint8 *sift_source_view (const SiftSource *self,
                                SiftView *view,
                                guint64 offset,
                                gsize size,
                                GError **error);
void sift_view_clear (SiftView *view);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (SiftSource, sift_source_free)
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (SiftView, sift_view_clear)
