/* What a perf.data says about itself: its layout, its events and its feature sections.
 * A pipe tells these in records, so it is complete only when every record has been offered to it. */

#pragma once

#include "perfdata/sift-perf-attr.h"
#include "perfdata/sift-perf-deferred.h"
#include "perfdata/sift-perf-tracing.h"
#include "source/sift-source.h"
#include "util/sift-diagnostic.h"
#include "util/sift-id-table.h"
#include "util/sift-interner.h"

#define SIFT_PERF_MAX_EVENTS G_MAXUINT16

typedef struct
{
  guint32 type;
  guint16 misc;
  guint64 position;     /* rises through the file; it is the file offset if nothing is compressed */
  SiftCursor body;      /* after the header */
  guint64 payload_size; /* of what follows a few kinds of record, outside their own size */
  guint64 payload_offset;
} SiftPerfRecord;

typedef struct
{
  SiftPerfAttr attr;
  GBytes *attr_bytes; /* as recorded */
  char *name;
  GArray *ids; /* guint64 */
} SiftPerfEvent;

typedef struct
{
  const SiftSource *source;
  gboolean swapped;
  gboolean is_pipe;
  guint version;
  guint64 data_offset; /* as the header states them: 0 in a pipe */
  guint64 data_size;
  guint64 records_start; /* where the records really are */
  guint64 records_end;
  gboolean has_too_many_events;
  gboolean is_cut;        /* it ends before its records should */
  gboolean is_compressed; /* known once every record has been seen */
  gboolean has_parts;     /* the source's other parts hold records too */

  GArray *events;           /* SiftPerfEvent */
  SiftIdTable *event_of_id; /* guint32 */
  GByteArray *features[SIFT_N_FEATURES];
  SiftPerfTracing *tracing;
  SiftPerfDeferred *deferred;
  GPtrArray *diagnostics;
} SiftPerfFile;

/* @source must outlive it. */
SiftPerfFile *sift_perf_file_open (const SiftSource *source, GError **error);
/* A pipe describes its events as it goes, so ask again after sift_perf_file_offer(). */
gboolean sift_perf_file_check_limits (const SiftPerfFile *self, GError **error);
void sift_perf_file_free (SiftPerfFile *self);

/* Takes note of @record if it describes the file. Returns FALSE if it should, but is damaged. */
gboolean sift_perf_file_offer (SiftPerfFile *self, const SiftPerfRecord *record);
/* Call after the last record: gives every event a name. */
void sift_perf_file_finish (SiftPerfFile *self);

/* Notes a SIFT_CAUSE_FILE_DAMAGED. The message follows the file's name. */
void sift_perf_file_add_damage (SiftPerfFile *self, const char *format, ...) G_GNUC_PRINTF (2, 3);

/* A cursor that is already overrun if the file lacks the feature. */
SiftCursor sift_perf_file_get_feature (const SiftPerfFile *self, guint feature);
/* These two give SIFT_NONE if there is no such event. */
guint32 sift_perf_file_find_event (const SiftPerfFile *self, guint64 id);
guint32 sift_perf_file_find_event_of_record (const SiftPerfFile *self, const SiftPerfRecord *record);

/* Whether any event's samples have this PERF_SAMPLE_ bit. */
gboolean sift_perf_file_has_field (const SiftPerfFile *self, guint64 field);
/* Whether the records other than samples have times too. If not, the file's order is that of time. */
gboolean sift_perf_file_is_all_timed (const SiftPerfFile *self);

static inline const SiftPerfEvent *
sift_perf_file_get_event (const SiftPerfFile *self, guint32 event)
{
  return sift_array_at (self->events, SiftPerfEvent, event);
}

/* Such as "sched:sched_switch", whatever the event was named; NULL if it is no tracepoint that the file
 * knows. */
char *sift_perf_file_dup_tracepoint_name (const SiftPerfFile *self, guint32 event);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (SiftPerfFile, sift_perf_file_free)
