#include "config.h"

#include "export/sift-perf-data-log.h"

#include <glib/gi18n-lib.h>
#include <unistd.h>

#include "export/sift-perf-data-reader.h"
#include "export/sift-perf-data-records.h"
#include "perfdata/sift-perf-stream.h"
#include "unwind/sift-arch.h"
#include "util/sift-facts.h"
#include "util/sift-sort.h"

#define RECORDS_BETWEEN_REPORTS 2048
/* Clues repeat themselves beyond this many maps, which only costs room. */
#define MAX_ADDRESSES_TO_COMPARE 32

typedef struct
{
  guint64 time_ns;
  gint32 tid;
  gboolean is_out;
} Switch;

typedef struct
{
  SiftLog *log;
  GArray *rows; /* those that are wanted, in file order */
  guint n_found;
  SiftInterner *counters;
  SiftInterner *clues;
  SiftSpooler spooler;

  const char *arch_name;
  GArray *words;     /* the clues of the sample at hand */
  SiftMap last_map;  /* of its last address; empty if that has none */
  guint32 spaces[2]; /* its user and kernel maps */

  /* Records without a time get the one that the index gave them. */
  guint64 highest_ns;
  guint64 last_round_ns;
  guint64 released_ns;
} Scan;

SiftPerfRecord
sift_log_get_record (const SiftLog *self, guint32 entry)
{
  gsize offset = sift_log_get_entry (self, entry)->offset;
  SiftCursor bytes =
      sift_cursor_make (self->bytes->str + offset, self->bytes->len - offset, self->file->swapped);
  SiftPerfRecord record = { 0 };

  sift_perf_record_take (&record, &bytes);
  return record;
}

SiftPerfSideBand
sift_log_parse (const SiftLog *self, guint32 entry)
{
  SiftPerfRecord record = sift_log_get_record (self, entry);
  SiftPerfSideBand side_band = { 0 };

  if (record.type < SIFT_RECORD_FIRST_OF_TOOL)
    sift_perf_side_band_parse (&side_band, self->file, &record);
  return side_band;
}

SiftLogWait *
sift_log_find_wait (const SiftLog *self, const SiftPerfSideBand *record)
{
  Switch key = { record->time_ns, record->tid, record->is_switch_out };
  guint32 id = sift_interner_find (self->switches, &key, sizeof key);

  return id != SIFT_NONE ? &self->waits[g_array_index (self->wait_of_switch, guint32, id)] : NULL;
}

static void
add_address (Scan *scan, guint64 address)
{
  const guint64 *words = (const guint64 *) scan->words->data;
  const SiftAddressSpaces *spaces = scan->log->index->spaces;
  SiftMap *map = &scan->last_map;

  if (address == 0 || (address >= map->start && address < map->end))
    return;
  /* With the start of its map in its place, most samples have the same clues. */
  if (sift_address_spaces_find (spaces, scan->spaces[0], address, map) ||
      sift_address_spaces_find (spaces, scan->spaces[1], address, map))
    address = map->start;
  else
    *map = (SiftMap){ 0 };
  for (guint i = SIFT_CLUE_FIRST_ADDRESS; i < MIN (scan->words->len, MAX_ADDRESSES_TO_COMPARE); i++)
    if (words[i] == address)
      return;
  g_array_append_val (scan->words, address);
}

static void
add_chain (Scan *scan, const SiftPerfSample *sample)
{
  for (SiftCursor chain = sample->callchain; sift_cursor_remaining (&chain) > 0;)
    {
      guint64 address = sift_cursor_u64 (&chain);

      if (address == SIFT_CONTEXT_USER_DEFERRED && chain.end == sample->callchain.end)
        {
          guint64 cookie = sift_cursor_u64 (&chain);

          g_array_index (scan->words, guint64, SIFT_CLUE_IS_DEFERRED) = TRUE;
          g_array_index (scan->words, guint64, SIFT_CLUE_COOKIE) = cookie;
          chain = sift_perf_deferred_find (scan->log->file->deferred, sample->tid, cookie);
        }
      else if (address < (guint64) PERF_CONTEXT_MAX)
        add_address (scan, address);
    }
}

/* Inside execve(), that is still an address of the old program. */
static void
add_user_pc (Scan *scan, const SiftPerfSample *sample)
{
  guint64 mask = sample->attr->sample_regs_user;
  const SiftArch *arch = sift_arch_find (scan->arch_name, sample->regs_abi, mask);

  for (SiftCursor regs = sample->regs; arch != NULL && mask != 0; mask &= mask - 1)
    {
      guint64 value = sift_cursor_u64 (&regs);

      if (arch->from_perf[__builtin_ctzll (mask)] == arch->pc + 1)
        add_address (scan, value);
    }
}

static guint32
gather_clues (Scan *scan, const SiftPerfSample *sample, guint32 row)
{
  const SiftIndex *index = scan->log->index;

  g_array_set_size (g_array_set_size (scan->words, 0), SIFT_CLUE_FIRST_ADDRESS);
  g_array_index (scan->words, guint64, SIFT_CLUE_CGROUP) = sift_perf_sample_get_cgroup (sample);
  scan->last_map = (SiftMap){ 0 };
  scan->spaces[0] = index->rows.space[row];
  scan->spaces[1] = sift_index_get_kernel_space (index, index->rows.time_ns[row]);

  add_address (scan, sample->ip);
  add_address (scan, sample->data_addr);
  add_chain (scan, sample);
  for (SiftCursor branches = sample->branches; sift_cursor_remaining (&branches) > 0;
       sift_cursor_u64 (&branches))
    {
      add_address (scan, sift_cursor_u64 (&branches));
      add_address (scan, sift_cursor_u64 (&branches));
    }
  if (sample->regs_abi != 0 && sample->cpumode != PERF_RECORD_MISC_USER)
    add_user_pc (scan, sample);
  return sift_interner_add (scan->clues, scan->words->data, scan->words->len * sizeof (guint64));
}

static guint32
find_counter (Scan *scan, SiftPerfSample sample, guint32 event)
{
  guint64 key[2] = { 0, sift_perf_attr_has_flag (sample.attr, SIFT_ATTR_INHERIT) ? (guint32) sample.tid : 0 };
  guint64 total;

  while (sample.attr->read_format & PERF_FORMAT_ID &&
         sift_perf_sample_next_counter (&sample, &key[0], &total))
    if (sift_perf_file_find_event (scan->log->file, key[0]) == event)
      return sift_interner_add (scan->counters, key, sizeof key) + 1;
  return 0;
}

/* The next wanted row if it is of @record, or SIFT_NONE. */
static guint32
take_row (Scan *scan, const SiftPerfRecord *record)
{
  const guint32 *rows = (const guint32 *) scan->rows->data;

  if (scan->n_found == scan->rows->len ||
      scan->log->index->rows.position[rows[scan->n_found]] != record->position)
    return SIFT_NONE;
  return rows[scan->n_found++];
}

static void
scan_sample (Scan *scan, const SiftPerfRecord *record)
{
  SiftLog *log = scan->log;
  SiftPerfSample sample;
  SiftLogRow found;
  guint32 row;

  if (!sift_perf_sample_parse (&sample, log->file, record))
    return;
  if (sample.time_ns != G_MAXUINT64)
    scan->highest_ns = MAX (scan->highest_ns, sample.time_ns);
  if ((row = take_row (scan, record)) == SIFT_NONE)
    return;

  found = (SiftLogRow){ gather_clues (scan, &sample, row), 0, record->position,
                        SIFT_RECORD_HEADER_SIZE + sift_cursor_remaining (&record->body) };
  if (log->spool >= 0)
    sift_spooler_add (&scan->spooler, record, &sample, &found);
  for (; row != SIFT_NONE; row = take_row (scan, record))
    {
      found.counter = find_counter (scan, sample, log->index->rows.event[row]);
      log->rows[row] = found;
    }
}

/* Call this before the entry's bytes are appended. */
static SiftPen
add_entry (SiftLog *log, const SiftPerfRecord *record, guint64 time_ns)
{
  sift_array_add (log->entries, &(SiftLogEntry){ record->position, time_ns, log->bytes->len, SIFT_NONE,
                                                 SIFT_NONE, SIFT_NONE, SIFT_NONE, SIFT_NONE, SIFT_NONE });
  return (SiftPen){ log->bytes, log->file->swapped };
}

static void
scan_side_band (Scan *scan, const SiftPerfRecord *record)
{
  gboolean is_all_timed = sift_perf_file_is_all_timed (scan->log->file);
  SiftPerfSideBand side_band;
  guint64 time_ns;

  if (!sift_perf_side_band_parse (&side_band, scan->log->file, record))
    return;
  scan->highest_ns = MAX (scan->highest_ns, side_band.time_ns);
  if (side_band.kind == SIFT_SIDE_BAND_SWITCH && sift_log_find_wait (scan->log, &side_band) == NULL)
    return;

  if (side_band.time_ns != 0)
    time_ns = side_band.time_ns;
  else if (!is_all_timed || side_band.kind == SIFT_SIDE_BAND_LOST ||
           side_band.kind == SIFT_SIDE_BAND_LOST_SAMPLES)
    time_ns = scan->highest_ns;
  else /* The export has rounds of its own, so the record must now say when it takes effect. */
    time_ns = side_band.time_ns = scan->released_ns;
  sift_put_side_band (add_entry (scan->log, record, time_ns), record, &side_band);
}

static gboolean
keep_tracing_data (SiftLog *log, const SiftPerfRecord *record, GError **error)
{
  SiftCursor body = record->body;

  if (log->tracing_data->len > 0 || record->payload_size > G_MAXINT32)
    return TRUE;
  if (record->payload_size > 0)
    return sift_source_read (log->file->source, record->payload_offset,
                             (guint8 *) g_string_set_size (log->tracing_data, record->payload_size)->str,
                             record->payload_size, error);
  sift_cursor_u32 (&body);
  if (sift_cursor_remaining (&body) > sizeof (guint32))
    sift_pen_copy ((SiftPen){ log->tracing_data }, body);
  return TRUE;
}

/* Records of unknown kinds are left out, since they could name anything. */
static gboolean
scan_record (Scan *scan, const SiftPerfRecord *record, GError **error)
{
  switch (record->type)
    {
    case PERF_RECORD_SAMPLE:
      scan_sample (scan, record);
      return scan->log->spool < 0 || sift_spooler_drain (&scan->spooler, FALSE, error);
    case SIFT_RECORD_FINISHED_ROUND:
      scan->released_ns = scan->last_round_ns;
      scan->last_round_ns = scan->highest_ns;
      return TRUE;
    case SIFT_RECORD_TRACING_DATA:
      return keep_tracing_data (scan->log, record, error);
    case SIFT_RECORD_AUXTRACE:
      scan->log->has_trace = TRUE;
      return TRUE;
    case SIFT_RECORD_AUXTRACE_INFO:
    case SIFT_RECORD_ID_INDEX:
    case SIFT_RECORD_EVENT_UPDATE:
    case SIFT_RECORD_TIME_CONV:
    case SIFT_RECORD_FINISHED_INIT:
      if (record->type != SIFT_RECORD_AUXTRACE_INFO ||
          sift_perf_file_has_field (scan->log->file, PERF_SAMPLE_AUX))
        sift_put_padded (add_entry (scan->log, record, scan->released_ns), record->type, record);
      return TRUE;
    default:
      if (record->type < SIFT_RECORD_FIRST_OF_TOOL)
        scan_side_band (scan, record);
      return TRUE;
    }
}

static gboolean
scan_file (Scan *scan, SiftProgress *progress, GError **error)
{
  const SiftSource *source = scan->log->file->source;
  g_autoptr (SiftPerfStream) stream = sift_perf_stream_new (scan->log->file);
  guint64 reported = 0;
  SiftPerfRecord record;

  sift_progress_begin (progress, _ ("Gathering names and maps"), sift_source_get_total_size (source));
  for (guint64 n_seen = 0; sift_perf_stream_next (stream, &record, error); n_seen++)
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
  if (*error != NULL || scan->n_found < scan->rows->len)
    return sift_source_fail_as_changed (source, error);
  return sift_source_check_unchanged (source, error) &&
         (scan->log->spool < 0 || sift_spooler_drain (&scan->spooler, TRUE, error));
}

static GArray *
list_wanted_rows (const SiftSelection *selection)
{
  const SiftRows *all = &selection->index->rows;
  g_autofree guint8 *is_wanted = g_new0 (guint8, (gsize) all->count + 1);
  GArray *rows = sift_array_new (guint32);

  for (guint32 i = 0; i < selection->n_rows; i++)
    is_wanted[selection->rows[i]] = TRUE;
  for (guint i = 0; i < selection->waits->len; i++)
    if (sift_selection_get_stack_row (selection, i) != SIFT_NONE)
      is_wanted[sift_selection_get_stack_row (selection, i)] = TRUE;
  for (guint32 row = 0; row < all->count; row++)
    if (is_wanted[row])
      g_array_append_val (rows, row);
  sift_sort_indices ((guint32 *) rows->data, rows->len, all->position);
  return rows;
}

static void
want_switch (SiftLog *self, Switch key, guint32 wait)
{
  if (sift_interner_add (self->switches, &key, sizeof key) == self->wait_of_switch->len)
    g_array_append_val (self->wait_of_switch, wait);
}

static void
want_waits (SiftLog *self, const SiftSelection *selection)
{
  for (guint i = 0; i < selection->waits->len; i++)
    {
      guint32 id = sift_selection_get_piece (selection, i)->wait;
      const SiftWait *wait = sift_index_get_wait (self->index, id);
      gint32 tid =
          sift_index_get_thread (self->index, sift_index_get_state (self->index, wait->state)->thread)->tid;

      self->waits[id] = (SiftLogWait){ SIFT_NONE, SIFT_NONE, SIFT_NONE };
      want_switch (self, (Switch){ wait->start_ns, tid, TRUE }, id);
      want_switch (self, (Switch){ wait->end_ns, tid, FALSE }, id);
    }
}

static void
clear_thread (gpointer thread)
{
  g_clear_pointer (&((SiftLogThread *) thread)->remarks, g_array_unref);
}

static SiftLog *
new_log (const SiftPerfFile *file, const SiftIndex *index)
{
  SiftLog *self = g_new (SiftLog, 1);

  *self = (SiftLog){
    .file = file,
    .index = index,
    .bytes = g_string_new (NULL),
    .entries = sift_array_new (SiftLogEntry),
    .threads = sift_array_new (SiftLogThread),
    .contexts = sift_interner_new (),
    .lists = sift_interner_new (),
    .rows = g_new0 (SiftLogRow, index->rows.count),
    .waits = g_new0 (SiftLogWait, index->waits->len),
    .switches = sift_interner_new (),
    .wait_of_switch = sift_array_new (guint32),
    .basics = sift_array_new (guint32),
    .losses = sift_array_new (guint32),
    .loss_totals = sift_array_new (guint32),
    .guests = sift_array_new (guint32),
    .bpf_events = sift_array_new (guint32),
    .tracing_data = g_string_new (NULL),
    .spool = -1,
  };
  g_array_set_clear_func (self->threads, clear_thread);
  return self;
}

SiftLog *
sift_log_new (SiftWriting *writing, GError **error)
{
  const SiftSelection *selection = writing->selection;
  g_autoptr (SiftLog) self = new_log (writing->perf_file, selection->index);
  g_autoptr (GArray) rows = list_wanted_rows (selection);
  g_autoptr (SiftInterner) counters = sift_interner_new ();
  g_autoptr (SiftInterner) clues = sift_interner_new ();
  g_autoptr (GArray) words = sift_array_new (guint64);
  g_autoptr (GString) spooled = g_string_new (NULL);
  Scan scan = {
    self, rows, 0, counters, clues, { self, spooled }, sift_facts_get_text (selection->index->header, "arch"),
    words
  };

  if (self->file->is_compressed && writing->options->split_by != SIFT_SPLIT_NONE &&
      !sift_spooler_open (&scan.spooler, error))
    return NULL;
  want_waits (self, selection);
  if (!scan_file (&scan, writing->progress, error))
    return NULL;
  sift_log_replay (self, rows, clues);
  return g_steal_pointer (&self);
}

void
sift_log_free (SiftLog *self)
{
  if (self->spool >= 0)
    close (self->spool);
  g_string_free (self->bytes, TRUE);
  g_array_unref (self->entries);
  g_array_unref (self->threads);
  sift_interner_free (self->contexts);
  sift_interner_free (self->lists);
  g_free (self->rows);
  g_free (self->waits);
  sift_interner_free (self->switches);
  g_array_unref (self->wait_of_switch);
  g_array_unref (self->basics);
  g_array_unref (self->losses);
  g_array_unref (self->loss_totals);
  g_array_unref (self->guests);
  g_array_unref (self->bpf_events);
  g_string_free (self->tracing_data, TRUE);
  g_free (self);
}
