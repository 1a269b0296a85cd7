#include "config.h"

#include "import/sift-perf-index.h"

#include <glib/gi18n-lib.h>

#include "import/sift-perf-binaries.h"
#include "import/sift-perf-replay.h"
#include "perfdata/sift-perf-features.h"
#include "perfdata/sift-perf-sample.h"
#include "perfdata/sift-perf-stream.h"
#include "util/sift-text.h"

#define RECORDS_BETWEEN_REPORTS 2048

typedef struct
{
  SiftPerfFile *file;
  SiftIndex *index;
  SiftPerfBinaries *binaries;
  GArray *changes; /* SiftChange, in file order */

  /* A record without a time takes effect where it stands. In time, that is after all that perf would have
   * released by then: the records up to the highest time seen two FINISHED_ROUNDs back. */
  guint64 highest_ns;
  guint64 last_round_ns;
  guint64 released_ns;

  SiftInterner *counters; /* with `totals`: what leader-sampled counters last read */
  GArray *totals;

  guint64 n_unreadable;
  guint64 n_lost_records;
  guint64 n_lost_samples;
  gboolean has_hardware_trace;
} Scan;

static SiftMode
get_mode (guint cpumode)
{
  if (cpumode == PERF_RECORD_MISC_KERNEL)
    return SIFT_MODE_KERNEL;
  return cpumode == PERF_RECORD_MISC_USER || cpumode == PERF_RECORD_MISC_CPUMODE_UNKNOWN ? SIFT_MODE_USER
                                                                                         : SIFT_MODE_OTHER;
}

static gboolean
add_row (Scan *scan,
         const SiftPerfSample *sample,
         guint64 position,
         guint32 event,
         guint64 cost,
         GError **error)
{
  SiftRows *rows = &scan->index->rows;
  guint32 row = sift_rows_add (rows, error);

  if (row == SIFT_NONE)
    return FALSE;
  rows->time_ns[row] = sample->time_ns != G_MAXUINT64 ? sample->time_ns : 0;
  rows->cost[row] = cost;
  rows->address[row] = sample->ip;
  rows->position[row] = position;
  rows->cpu[row] = (guint16) MIN (sample->cpu, SIFT_CPU_UNKNOWN);
  rows->event[row] = (guint16) event;
  rows->mode[row] = get_mode (sample->cpumode);
  sift_perf_replay_park_task (rows, row, (SiftTaskId){ sample->pid, sample->tid });
  scan->highest_ns = MAX (scan->highest_ns, rows->time_ns[row]);
  return TRUE;
}

/* A group's leader samples the running totals of all members. Each that moved is a sample of its own. */
static gboolean
add_counter_rows (Scan *scan, SiftPerfSample *sample, guint64 position, GError **error)
{
  gboolean is_per_thread = sift_perf_attr_has_flag (sample->attr, SIFT_ATTR_INHERIT);
  guint64 key[2] = { 0, is_per_thread ? (guint32) sample->tid : 0 };
  guint64 total;

  while (sift_perf_sample_next_counter (sample, &key[0], &total))
    {
      guint32 event = sift_perf_file_find_event (scan->file, key[0]);
      guint32 counter = sift_interner_add (scan->counters, key, sizeof key);
      guint64 previous;

      g_array_set_size (scan->totals, sift_interner_get_count (scan->counters));
      previous = g_array_index (scan->totals, guint64, counter);
      g_array_index (scan->totals, guint64, counter) = total;
      /* A total that fell is that of a new thread with a reused id. */
      if (event == SIFT_NONE)
        scan->n_unreadable++;
      else if (total != previous &&
               !add_row (scan, sample, position, event, total > previous ? total - previous : total, error))
        return FALSE;
    }
  return TRUE;
}

static gboolean
scan_sample (Scan *scan, const SiftPerfRecord *record, GError **error)
{
  SiftPerfSample sample;

  if (!sift_perf_sample_parse (&sample, scan->file, record))
    {
      scan->n_unreadable++;
      return TRUE;
    }
  if (sample.attr->sample_type & PERF_SAMPLE_READ && sample.attr->read_format & PERF_FORMAT_ID)
    return add_counter_rows (scan, &sample, record->position, error);
  return add_row (scan, &sample, record->position, sample.event, sample.period, error);
}

static SiftRenameKind
get_rename_kind (const Scan *scan, const SiftPerfSideBand *record)
{
  if (record->is_exec)
    return SIFT_RENAME_EXEC;
  for (guint32 i = 0; i < scan->file->events->len; i++)
    if (sift_perf_attr_has_flag (&sift_perf_file_get_event (scan->file, i)->attr, SIFT_ATTR_COMM_EXEC))
      return SIFT_RENAME_PLAIN;
  return SIFT_RENAME_MAYBE_EXEC;
}

/* FALSE if the record changes no task. */
static gboolean
describe_change (Scan *scan, const SiftPerfSideBand *record, SiftChange *change)
{
  const char *name;
  gsize length;

  switch (record->kind)
    {
    case SIFT_SIDE_BAND_FORK:
      change->kind = SIFT_CHANGE_FORK;
      change->fork.parent = (SiftTaskId){ record->parent_pid, record->parent_tid };
      change->fork.copies_maps = !record->is_made_up;
      return TRUE;
    case SIFT_SIDE_BAND_COMM:
      name = sift_cursor_peek_text (&record->name, &length);
      change->kind = SIFT_CHANGE_RENAME;
      change->rename.name = sift_interner_add_text (scan->index->strings, name, (gssize) length);
      change->rename.kind = get_rename_kind (scan, record);
      return TRUE;
    case SIFT_SIDE_BAND_EXIT:
      change->kind = SIFT_CHANGE_EXIT;
      return TRUE;
    case SIFT_SIDE_BAND_MAP:
    case SIFT_SIDE_BAND_KSYMBOL:
      if (get_mode (record->cpumode) == SIFT_MODE_OTHER)
        return FALSE;
      change->kind = record->kind == SIFT_SIDE_BAND_KSYMBOL || record->cpumode == PERF_RECORD_MISC_KERNEL
                         ? SIFT_CHANGE_KERNEL_MAP
                         : SIFT_CHANGE_MAP;
      change->map = sift_perf_binaries_make_map (scan->binaries, record);
      return TRUE;
    case SIFT_SIDE_BAND_LOST:
      scan->n_lost_records += record->n_lost;
      return FALSE;
    case SIFT_SIDE_BAND_LOST_SAMPLES:
      scan->n_lost_samples += record->n_lost;
      return FALSE;
    default:
      return FALSE;
    }
}

static void
scan_side_band (Scan *scan, const SiftPerfRecord *record)
{
  SiftChange change = { .position = record->position };
  SiftPerfSideBand side_band;

  if (!sift_perf_side_band_parse (&side_band, scan->file, record))
    {
      scan->n_unreadable++;
      return;
    }
  change.time_ns = side_band.time_ns != 0 ? side_band.time_ns : scan->released_ns;
  change.task = (SiftTaskId){ side_band.pid, side_band.tid };
  scan->highest_ns = MAX (scan->highest_ns, change.time_ns);
  if (describe_change (scan, &side_band, &change))
    g_array_append_val (scan->changes, change);
}

static gboolean
scan_record (Scan *scan, const SiftPerfRecord *record, GError **error)
{
  if (record->type == PERF_RECORD_SAMPLE)
    return scan_sample (scan, record, error);

  if (record->type < SIFT_RECORD_FIRST_OF_TOOL)
    scan_side_band (scan, record);
  else if (record->type == SIFT_RECORD_FINISHED_ROUND)
    {
      scan->released_ns = scan->last_round_ns;
      scan->last_round_ns = scan->highest_ns;
    }
  else if (record->type == SIFT_RECORD_AUXTRACE)
    scan->has_hardware_trace = TRUE;
  else if (!sift_perf_file_offer (scan->file, record))
    scan->n_unreadable++;
  return TRUE;
}

static gboolean
scan_stream (Scan *scan, SiftPerfStream *stream, SiftProgress *progress, GError **error)
{
  g_autoptr (GError) failure = NULL;
  guint64 reported = 0;
  SiftPerfRecord record;

  sift_progress_begin (progress, _ ("Reading the recording"), scan->file->records_end);
  for (guint64 n_seen = 0; sift_perf_stream_next (stream, &record, &failure); n_seen++)
    {
      if (!scan_record (scan, &record, error))
        return FALSE;
      if (n_seen % RECORDS_BETWEEN_REPORTS == 0)
        {
          if (!sift_progress_advance (progress, sift_perf_stream_get_offset (stream) - reported, error))
            return FALSE;
          reported = sift_perf_stream_get_offset (stream);
        }
    }
  if (failure == NULL)
    return TRUE;
  g_propagate_error (error, g_steal_pointer (&failure));
  return FALSE;
}

static void
add_diagnostics (Scan *scan, const SiftPerfStream *stream)
{
  const char *name = sift_source_get_name (scan->file->source);
  GPtrArray *diagnostics = scan->index->diagnostics;
  /* Since 6.1, perf ends a file by stating the same losses again, as samples. */
  guint64 n_lost = MAX (scan->n_lost_records, scan->n_lost_samples);

  if (sift_perf_stream_get_damage (stream) != NULL && scan->file->diagnostics->len == 0)
    sift_perf_file_add_damage (scan->file, "%s", sift_perf_stream_get_damage (stream));
  if (scan->n_unreadable > 0)
    {
      g_autofree char *count = sift_format_count (scan->n_unreadable);

      sift_perf_file_add_damage (scan->file,
                                 g_dngettext (GETTEXT_PACKAGE, "%s record makes no sense and is left out",
                                              "%s records make no sense and are left out",
                                              scan->n_unreadable),
                                 count);
    }
  for (guint i = 0; i < scan->file->diagnostics->len; i++)
    g_ptr_array_add (diagnostics, sift_diagnostic_copy (scan->file->diagnostics->pdata[i]));

  if (n_lost > 0)
    g_ptr_array_add (diagnostics, sift_diagnostic_new_losses (name, n_lost));
  if (sift_perf_stream_has_unflushed_tail (stream))
    g_ptr_array_add (diagnostics,
                     sift_diagnostic_new (SIFT_CAUSE_EVENTS_LOST, name,
                                          _ ("perf did not write out the very end of its compressed data, so "
                                             "the last few events are missing")));
  if (scan->has_hardware_trace)
    g_ptr_array_add (
        diagnostics,
        sift_diagnostic_new (
            SIFT_CAUSE_NOT_DECODED, name,
            _ ("The hardware trace in “%s” is not decoded; “perf inject --itrace” turns it into samples"),
            name));
}

static void
add_events (SiftIndex *index, const SiftPerfFile *file)
{
  for (guint32 i = 0; i < file->events->len; i++)
    {
      const SiftPerfEvent *event = sift_perf_file_get_event (file, i);

      sift_array_add (index->events,
                      &(SiftEvent){
                          .name = sift_interner_add_text (index->strings, event->name, -1),
                          .type = (guint32) event->attr.type,
                          .config = event->attr.config,
                          .uses_frequency = sift_perf_attr_has_flag (&event->attr, SIFT_ATTR_FREQ),
                          .rate = event->attr.sample_period,
                      });
    }
}

/* Whether the records other than samples have times too. */
static gboolean
is_all_timed (const SiftPerfFile *file)
{
  const SiftPerfAttr *attr = &sift_perf_file_get_event (file, 0)->attr;

  return sift_perf_attr_has_flag (attr, SIFT_ATTR_SAMPLE_ID_ALL) && attr->sample_type & PERF_SAMPLE_TIME;
}

SiftIndex *
sift_perf_index_read (SiftPerfFile *file, gboolean *is_compressed, SiftProgress *progress, GError **error)
{
  g_autoptr (SiftIndex) index = sift_index_new ();
  g_autoptr (SiftPerfBinaries) binaries = sift_perf_binaries_new (index);
  g_autoptr (SiftPerfStream) stream = sift_perf_stream_new (file);
  g_autoptr (GArray) changes = sift_array_new (SiftChange);
  g_autoptr (SiftInterner) counters = sift_interner_new ();
  g_autoptr (GArray) totals = sift_array_new (guint64);
  Scan scan = { file, index, binaries, changes, .counters = counters, .totals = totals };

  if (!scan_stream (&scan, stream, progress, error))
    return NULL;
  if (file->events->len == 0)
    {
      g_set_error (error, SIFT_ERROR, SIFT_ERROR_DAMAGED,
                   _ ("“%s” cannot be read: it ends before it describes any event"),
                   sift_source_get_name (file->source));
      return NULL;
    }
  *is_compressed = sift_perf_stream_is_compressed (stream);

  sift_perf_file_finish (file);
  sift_index_set_header (index, sift_perf_features_describe (file));
  add_events (index, file);
  add_diagnostics (&scan, stream);
  sift_perf_replay (index, changes, is_all_timed (file));
  return g_steal_pointer (&index);
}
