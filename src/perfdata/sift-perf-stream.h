/* The records of a perf.data, one by one in file order, with compressed ones unpacked in their place. */

#pragma once

#include "perfdata/sift-perf-file.h"

typedef struct _SiftPerfStream SiftPerfStream;

SiftPerfStream *sift_perf_stream_new (const SiftPerfFile *file);
void sift_perf_stream_free (SiftPerfStream *self);

/* The record is lent until the next call. FALSE without an @error, which is not optional, is the end of what
 * is usable. */
gboolean sift_perf_stream_next (SiftPerfStream *self, SiftPerfRecord *record, GError **error);

/* How far into the file it has come. */
guint64 sift_perf_stream_get_offset (const SiftPerfStream *self);
/* For reading on by other means: where the part ends that the next record is in, or 0 once records have been
 * compressed. @offset must be that of a record before there, or that end. */
guint64 sift_perf_stream_get_plain_end (const SiftPerfStream *self);
void sift_perf_stream_skip_to (SiftPerfStream *self, guint64 offset);
/* Why it ended early, or NULL. */
const char *sift_perf_stream_get_damage (const SiftPerfStream *self);
/* Whether perf itself left the last compressed bytes unwritten, as 6.1 does when they fill its last record.
 */
gboolean sift_perf_stream_has_unflushed_tail (const SiftPerfStream *self);
/* Whether it has met compressed records. */
gboolean sift_perf_stream_is_compressed (const SiftPerfStream *self);

/* Frames the record at the start of @bytes, and steps over it. FALSE if it is not all there, or is none. */
gboolean sift_perf_record_take (SiftPerfRecord *record, SiftCursor *bytes);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (SiftPerfStream, sift_perf_stream_free)
