#include "config.h"

#include "import/sift-perf-index.h"

#include <glib/gi18n-lib.h>

#include "import/sift-perf-binaries.h"
#include "import/sift-perf-counters.h"
#include "import/sift-perf-notices.h"
#include "import/sift-perf-sched.h"
#include "import/sift-perf-skim.h"
#include "perfdata/sift-perf-features.h"
#include "perfdata/sift-perf-sample.h"
#include "perfdata/sift-perf-stream.h"

#define RECORDS_BETWEEN_REPORTS 256
#define MAX_BRANCHES 2000000000U

typedef struct
{
  SiftPerfFile *file;
  SiftIndex *index;
  SiftPerfBinaries *binaries;
  SiftPerfSched *sched;
  SiftPerfCounters *counters;
  GArray *changes; /* SiftChange, in file order */

  /* A record without a time takes effect where it stands. In time, that is after all that perf would have
   * released by then: the records up to the highest time seen two FINISHED_ROUNDs back. A sample or
   * a loss without one gets the highest time so far, so that it does not stretch the recording. */
  guint64 highest_ns;
  guint64 last_round_ns;
  guint64 released_ns;

  guint64 kernel_addr; /* the highest that an event for the kernel sampled there, or 0 */
  SiftPerfOddities oddities;
} Scan;

static void
note_unreadable (Scan *scan, guint64 position)
{
  if (scan->oddities.n_unreadable++ == 0)
    scan->oddities.first_unreadable = position;
}

static gboolean
add_rows (gpointer data, const SiftSkimmedRow *added, guint n_added, GError **error)
{
  Scan *scan = data;
  SiftRows *rows = &scan->index->rows;

  for (guint i = 0; i < n_added; i++)
    {
      guint32 row = sift_rows_add (rows, error);

      if (row == SIFT_NONE)
        return FALSE;
      rows->time_ns[row] = added[i].time_ns;
      rows->cost[row] = added[i].cost;
      rows->address[row] = added[i].address;
      rows->position[row] = added[i].position;
      rows->cpu[row] = added[i].cpu;
      rows->event[row] = added[i].event;
      rows->mode[row] = added[i].mode;
      sift_perf_replay_park_task (rows, row, added[i].task);
      scan->highest_ns = MAX (scan->highest_ns, added[i].time_ns);
      scan->kernel_addr = MAX (scan->kernel_addr, added[i].tells_of_kernel ? added[i].address : 0);
    }
  return TRUE;
}

static gboolean
add_counter_rows (Scan *scan, SiftPerfSample *sample, SiftSkimmedRow row, GError **error)
{
  gint32 tid = sift_perf_attr_has_flag (sample->attr, SIFT_ATTR_INHERIT) ? sample->tid : 0;
  guint64 id;

  while (sift_perf_sample_next_counter (sample, &id, &row.cost))
    {
      guint32 event = sift_perf_file_find_event (scan->file, id);

      row.event = (guint16) event;
      if (event == SIFT_NONE)
        note_unreadable (scan, row.position);
      else if (add_rows (scan, &row, 1, error))
        sift_perf_counters_add (scan->counters, scan->index->rows.count - 1, id, tid);
      else
        return FALSE;
    }
  return TRUE;
}

static gboolean
add_branches (Scan *scan, SiftCursor branches, guint64 position, GError **error)
{
  SiftBranchRun run = { position, scan->index->branches->len };

  if (run.first > MAX_BRANCHES)
    return sift_fail (error, SIFT_ERROR_LIMIT, _ ("The recording has more than %u branches"), MAX_BRANCHES);
  for (; sift_cursor_remaining (&branches) > 0; run.count++)
    {
      SiftBranch branch;

      branch.from = sift_cursor_u64 (&branches);
      branch.to = sift_cursor_u64 (&branches);
      sift_cursor_u64 (&branches);
      g_array_append_val (scan->index->branches, branch);
    }
  g_array_append_val (scan->index->branch_runs, run);
  return TRUE;
}

static gboolean
scan_sample (Scan *scan, const SiftPerfRecord *record, GError **error)
{
  SiftPerfSample sample;
  SiftSkimmedRow row;
  SiftChange change;

  if (!sift_perf_sample_parse (&sample, scan->file, record))
    {
      note_unreadable (scan, record->position);
      return TRUE;
    }

  scan->index->has_too_high_cpus |= sift_cpu_is_too_high (sample.cpu);
  scan->index->lacks_times |= !(sample.attr->sample_type & PERF_SAMPLE_TIME);
  if (sample.time_ns == 0 || sample.time_ns == G_MAXUINT64)
    sample.time_ns = scan->highest_ns;
  change = (SiftChange){ sample.time_ns, record->position, { sample.pid, sample.tid } };
  if (sift_perf_sched_describe (scan->sched, &sample, &change))
    g_array_append_val (scan->changes, change);
  /* With --call-graph lbr the field is a call stack, not a history. */
  if (sift_cursor_remaining (&sample.branches) > 0 &&
      !(sample.attr->branch_sample_type & PERF_SAMPLE_BRANCH_CALL_STACK) &&
      !add_branches (scan, sample.branches, record->position, error))
    return FALSE;

  row = sift_skimmed_row_make (&sample, record->position);
  if (sample.attr->sample_type & PERF_SAMPLE_READ && sample.attr->read_format & PERF_FORMAT_ID)
    return add_counter_rows (scan, &sample, row, error);
  return add_rows (scan, &row, 1, error);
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

/* FALSE if the record has no part in the replay. */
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
      if (sift_mode_from_perf (record->cpumode) == SIFT_MODE_OTHER)
        return FALSE;
      change->kind = record->kind == SIFT_SIDE_BAND_KSYMBOL || record->cpumode == PERF_RECORD_MISC_KERNEL
                         ? SIFT_CHANGE_KERNEL_MAP
                         : SIFT_CHANGE_MAP;
      change->map = sift_perf_binaries_make_map (scan->binaries, record);
      return TRUE;
    case SIFT_SIDE_BAND_SWITCH:
      change->kind = record->is_switch_out ? SIFT_CHANGE_SWITCH_OUT : SIFT_CHANGE_SWITCH_IN;
      change->switch_.other = (SiftTaskId){ record->other_pid, record->other_tid };
      change->switch_.is_preempted = record->is_preempted;
      return record->time_ns != 0;
    case SIFT_SIDE_BAND_LOST:
    case SIFT_SIDE_BAND_LOST_SAMPLES:
      change->kind = record->kind == SIFT_SIDE_BAND_LOST_SAMPLES && record->time_ns == 0
                         ? SIFT_CHANGE_LOSS_TOTAL
                         : SIFT_CHANGE_LOSS;
      change->time_ns = record->time_ns != 0 ? record->time_ns : scan->highest_ns;
      change->n_lost = record->n_lost;
      return record->n_lost > 0;
    case SIFT_SIDE_BAND_THROTTLE:
      scan->oddities.n_throttles++;
      return FALSE;
    case SIFT_SIDE_BAND_DEFERRED_CHAIN:
      sift_perf_deferred_add (scan->file->deferred, record->tid, record->cookie, record->chain);
      return FALSE;
    default:
      return FALSE;
    }
}

static void
add_side_band (Scan *scan, const SiftPerfRecord *record, const SiftPerfSideBand *side_band)
{
  SiftChange change = { .position = record->position };

  scan->oddities.has_cpu_wide_switches |= record->type == PERF_RECORD_SWITCH_CPU_WIDE;
  change.time_ns = side_band->time_ns != 0 ? side_band->time_ns : scan->released_ns;
  change.task = (SiftTaskId){ side_band->pid, side_band->tid };
  change.cpu = (guint16) MIN (side_band->cpu, SIFT_CPU_UNKNOWN);
  scan->highest_ns = MAX (scan->highest_ns, change.time_ns);
  if (describe_change (scan, side_band, &change))
    g_array_append_val (scan->changes, change);
}

static void
scan_side_band (Scan *scan, const SiftPerfRecord *record)
{
  SiftPerfSideBand side_band;

  if (sift_perf_side_band_parse (&side_band, scan->file, record))
    add_side_band (scan, record, &side_band);
  else
    note_unreadable (scan, record->position);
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
    scan->oddities.has_hardware_trace = TRUE;
  else if (!sift_perf_file_offer (scan->file, record))
    note_unreadable (scan, record->position);
  return sift_perf_file_check_limits (scan->file, error);
}

static gboolean
take_skimmed (gpointer scan, const SiftPerfRecord *record, const SiftPerfSideBand *side_band, GError **error)
{
  if (side_band == NULL)
    return scan_record (scan, record, error);
  add_side_band (scan, record, side_band);
  return TRUE;
}

static gboolean
skim_ahead (Scan *scan, SiftPerfStream *stream, guint n_jobs, SiftProgress *progress, GError **error)
{
  static const SiftSkimFuncs funcs = { add_rows, take_skimmed };
  guint64 offset = sift_perf_stream_get_offset (stream);
  guint64 end = sift_perf_stream_get_plain_end (stream);

  if (end <= offset || !sift_perf_skim_pays (end - offset, n_jobs))
    return TRUE;
  sift_perf_stream_skip_to (stream, offset);
  if (!sift_perf_skim (scan->file, &offset, end, &funcs, scan, n_jobs, progress, error))
    return FALSE;
  sift_perf_stream_skip_to (stream, offset);
  return TRUE;
}

static gboolean
scan_stream (Scan *scan, SiftPerfStream *stream, guint n_jobs, SiftProgress *progress, GError **error)
{
  g_autoptr (GError) failure = NULL;
  guint64 reported = 0;
  guint64 next_skim = 0;
  SiftPerfRecord record;

  sift_progress_begin (progress, _ ("Reading the recording"),
                       sift_source_get_total_size (scan->file->source));
  for (guint64 n_seen = 1; sift_perf_stream_next (stream, &record, &failure); n_seen++)
    {
      if (!scan_record (scan, &record, error))
        return FALSE;
      if (n_seen % RECORDS_BETWEEN_REPORTS != 0)
        continue;
      if (!sift_progress_advance (progress, sift_perf_stream_get_offset (stream) - reported, error))
        return FALSE;
      /* Where skimming is stopped again and again, as by a hardware trace, it is tried less and less. */
      if (n_seen >= next_skim)
        {
          next_skim = n_seen + n_seen / 8;
          if (!skim_ahead (scan, stream, n_jobs, progress, error))
            return FALSE;
        }
      reported = sift_perf_stream_get_offset (stream);
    }
  if (failure == NULL)
    return TRUE;
  g_propagate_error (error, g_steal_pointer (&failure));
  return FALSE;
}

static void
add_events (SiftIndex *index, const SiftPerfFile *file)
{
  for (guint32 i = 0; i < file->events->len; i++)
    {
      const SiftPerfEvent *event = sift_perf_file_get_event (file, i);
      g_autofree char *tracepoint = sift_perf_file_dup_tracepoint_name (file, i);

      sift_index_add_event (index, event->name,
                            (SiftEvent){
                                .is_sched_switch = g_strcmp0 (tracepoint, SIFT_SCHED_SWITCH) == 0,
                                .type = (guint32) event->attr.type,
                                .config = event->attr.config,
                                .uses_frequency = sift_perf_attr_has_flag (&event->attr, SIFT_ATTR_FREQ),
                                .rate = event->attr.sample_period,
                            });
    }
}

/* perf writes no map for a kernel that hides its addresses. A 64-bit one has the upper half to itself. */
static void
map_hidden_kernel (Scan *scan)
{
  SiftChange change = { .kind = SIFT_CHANGE_KERNEL_MAP };

  if (scan->kernel_addr != 0 && sift_perf_binaries_make_hidden_kernel (
                                    scan->binaries, scan->kernel_addr & (guint64) 1 << 63, &change.map))
    g_array_prepend_val (scan->changes, change);
}

static gboolean
has_monotonic_times (const SiftPerfFile *file)
{
  const SiftPerfAttr *attr = &sift_perf_file_get_event (file, 0)->attr;

  return sift_perf_attr_has_flag (attr, SIFT_ATTR_USE_CLOCKID) && attr->clockid == CLOCK_MONOTONIC &&
         attr->sample_type & PERF_SAMPLE_TIME;
}

SiftIndex *
sift_perf_index_read (SiftPerfFile *file,
                      gboolean *is_compressed,
                      guint n_jobs,
                      SiftProgress *progress,
                      GError **error)
{
  g_autoptr (SiftIndex) index = sift_index_new ();
  g_autoptr (SiftPerfBinaries) binaries = sift_perf_binaries_new (index);
  g_autoptr (SiftPerfSched) sched = sift_perf_sched_new (file);
  g_autoptr (SiftPerfStream) stream = sift_perf_stream_new (file);
  g_autoptr (GArray) changes = sift_array_new (SiftChange);
  g_autoptr (SiftPerfCounters) counters = sift_perf_counters_new ();
  Scan scan = { file, index, binaries, sched, counters, changes };

  if (!scan_stream (&scan, stream, n_jobs, progress, error))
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
  index->has_monotonic_times = has_monotonic_times (file);
  sift_perf_notices_add (index, file, stream, &scan.oddities);
  map_hidden_kernel (&scan);
  sift_perf_binaries_finish (binaries);
  sift_perf_counters_settle (counters, &index->rows);
  sift_perf_replay (index, changes, sift_perf_file_is_all_timed (file), n_jobs);
  return g_steal_pointer (&index);
}
