#include "export/sift-perf-data-records.h"

#define WORD sizeof (guint64)

static gsize
count_bytes (guint64 fields)
{
  return (gsize) __builtin_popcountll (fields) * WORD;
}

static void
put_between (SiftPen pen, const guint8 *start, const guint8 *end)
{
  sift_pen_bytes (pen, start, (gsize) (end - start));
}

/* Returns where it starts. */
static gsize
put_whole (SiftPen pen, const SiftPerfRecord *record)
{
  gsize start = pen.out->len;

  put_between (pen, record->body.at - SIFT_RECORD_HEADER_SIZE, record->body.end);
  return start;
}

void
sift_put_padded (SiftPen pen, guint32 type, const SiftPerfRecord *record)
{
  gsize start = put_whole (pen, record);

  sift_pen_set_u32 (pen, start, type);
  if (pen.out->len - start + WORD <= G_MAXUINT16)
    sift_pen_align (pen, start);
  sift_pen_end_record (pen, start);
}

/* Where @field is in the trailer of the last record. It is TID, TIME or CPU, and among @fields. */
static gsize
locate_in_trailer (SiftPen pen, guint64 fields, guint64 field)
{
  guint64 before = field == PERF_SAMPLE_TID ? 0
                   : field == PERF_SAMPLE_TIME
                       ? PERF_SAMPLE_TID
                       : PERF_SAMPLE_TID | PERF_SAMPLE_TIME | PERF_SAMPLE_ID | PERF_SAMPLE_STREAM_ID;

  return pen.out->len - count_bytes (fields) + count_bytes (fields & before);
}

static void
set_time (SiftPen pen, guint64 fields, guint64 time_ns)
{
  if (fields & PERF_SAMPLE_TIME)
    sift_pen_set_u64 (pen, locate_in_trailer (pen, fields, PERF_SAMPLE_TIME), time_ns);
}

void
sift_put_side_band (SiftPen pen, const SiftPerfRecord *record, const SiftPerfSideBand *parsed)
{
  const guint8 *trailer = record->body.end - count_bytes (parsed->trailer_fields);
  const guint8 *name_end;
  gsize length;

  put_whole (pen, record);
  if (trailer < parsed->name.at)
    return;
  set_time (pen, parsed->trailer_fields, parsed->time_ns);

  /* perf makes records in a buffer that it does not always clear. */
  if (parsed->kind != SIFT_SIDE_BAND_COMM && parsed->kind != SIFT_SIDE_BAND_MAP &&
      parsed->kind != SIFT_SIDE_BAND_KSYMBOL && parsed->kind != SIFT_SIDE_BAND_CGROUP)
    return;
  name_end = (const guint8 *) sift_cursor_peek_text (&parsed->name, &length) + length;
  if (name_end < trailer)
    memset (pen.out->str + pen.out->len - (record->body.end - name_end), 0, (gsize) (trailer - name_end));
}

/* A COMM record for the task of @model, which is a fork or an exec, and at its time. */
static void
put_name (SiftPen pen, const SiftLog *log, guint32 model, const char *name, gsize length)
{
  SiftPerfRecord record = sift_log_get_record (log, model);
  SiftPerfSideBand parsed = sift_log_parse (log, model);
  gsize start = sift_pen_begin_record (pen, PERF_RECORD_COMM, parsed.is_exec ? record.misc : 0);

  sift_pen_u32 (pen, (guint32) parsed.pid);
  sift_pen_u32 (pen, (guint32) parsed.tid);
  sift_pen_bytes (pen, name, length);
  sift_pen_zeros (pen, 1);
  sift_pen_align (pen, start);
  sift_pen_copy (pen, sift_cursor_slice_end (&record.body, count_bytes (parsed.trailer_fields)));
  if (parsed.trailer_fields & PERF_SAMPLE_TID)
    memcpy (pen.out->str + locate_in_trailer (pen, parsed.trailer_fields, PERF_SAMPLE_TID),
            pen.out->str + start + SIFT_RECORD_HEADER_SIZE, WORD);
  sift_pen_end_record (pen, start);
}

/* The name is what perf calls any thread that has none. */
static void
put_nameless_exec (SiftPen pen, const SiftLog *log, guint32 exec)
{
  g_autofree char *name = g_strdup_printf (":%d", sift_log_parse (log, exec).tid);

  put_name (pen, log, exec, name, strlen (name));
}

static void
put_inherited_name (SiftPen pen, const SiftLog *log, const SiftStep *step)
{
  SiftPerfSideBand comm = sift_log_parse (log, step->name);
  gsize length;
  const char *name = sift_cursor_peek_text (&comm.name, &length);

  put_name (pen, log, step->source, name, length);
}

static void
put_switch (SiftPen pen, const SiftLog *log, const SiftStep *step)
{
  SiftPerfRecord record = sift_log_get_record (log, step->source);
  SiftPerfSideBand parsed = sift_log_parse (log, step->source);
  gboolean is_out = step->kind == SIFT_STEP_SWITCH_OUT;
  gsize start = put_whole (pen, &record);

  set_time (pen, parsed.trailer_fields, step->time_ns);
  if (is_out == parsed.is_switch_out)
    return;
  record.misc &= (guint16) ~(PERF_RECORD_MISC_SWITCH_OUT | PERF_RECORD_MISC_SWITCH_OUT_PREEMPT);
  sift_pen_set_u16 (pen, start + offsetof (struct perf_event_header, misc),
                    record.misc | (is_out ? PERF_RECORD_MISC_SWITCH_OUT : 0));
  /* Nothing says which CPU the thread left before the recording began. */
  if (is_out && parsed.trailer_fields & PERF_SAMPLE_CPU)
    sift_pen_set_u32 (pen, locate_in_trailer (pen, parsed.trailer_fields, PERF_SAMPLE_CPU), SIFT_PERF_NO_CPU);
}

void
sift_put_step (SiftPen pen, const SiftLog *log, const SiftStep *step)
{
  SiftPerfRecord record = sift_log_get_record (log, step->source);

  if (step->kind == SIFT_STEP_ENTRY)
    put_whole (pen, &record);
  else if (step->kind == SIFT_STEP_NAMELESS_EXEC)
    put_nameless_exec (pen, log, step->source);
  else if (step->kind == SIFT_STEP_INHERITED_NAME)
    put_inherited_name (pen, log, step);
  else
    put_switch (pen, log, step);
}

static const SiftStep *
find_step (const SiftLog *log, const SiftStep *steps, guint n_steps, guint32 event)
{
  for (guint i = 0; i < n_steps; i++)
    if (log->index->rows.event[steps[i].source] == event)
      return &steps[i];
  return NULL;
}

/* Only the counters of @steps, with their new totals. All that precedes them in the record is there already.
 */
static void
put_counters (SiftPen pen, const SiftLog *log, SiftPerfSample sample, const SiftStep *steps, guint n_steps)
{
  guint64 format = sample.attr->read_format;
  gsize counters_start = pen.out->len;
  const guint8 *counter = sample.counters.at;
  const SiftStep *step;
  guint64 n_kept = 0;
  guint64 id, total;

  for (; sift_perf_sample_next_counter (&sample, &id, &total); counter = sample.counters.at)
    if ((step = find_step (log, steps, n_steps, sift_perf_file_find_event (log->file, id))) != NULL)
      {
        n_kept++;
        sift_pen_u64 (pen, step->total);
        put_between (pen, counter + WORD, sample.counters.at);
      }
  if (format & PERF_FORMAT_GROUP)
    sift_pen_set_u64 (
        pen,
        counters_start -
            count_bytes (format & (PERF_FORMAT_TOTAL_TIME_ENABLED | PERF_FORMAT_TOTAL_TIME_RUNNING)) - WORD,
        n_kept);
}

/* The kernel leaves the end of a dump as it was in its buffer, which is full of other tasks' records. One
 * spare word stays, by which a reader sees that the stack had no more. The dump's size is the last word so
 * far. */
static void
put_stack (SiftPen pen, const SiftPerfSample *sample)
{
  gboolean is_full;
  SiftCursor stack = sift_perf_sample_get_stack (sample, &is_full);
  gsize n_real = sift_cursor_remaining (&stack);
  gsize size = MIN ((n_real / WORD + 1) * WORD, sift_cursor_remaining (&sample->stack) - WORD);

  sift_pen_set_u64 (pen, pen.out->len - WORD, size);
  sift_pen_copy (pen, stack);
  sift_pen_zeros (pen, size - n_real);
  sift_pen_u64 (pen, n_real);
}

void
sift_put_sample (SiftPen pen,
                 const SiftLog *log,
                 const SiftPerfRecord *record,
                 const SiftPerfSample *sample,
                 const SiftStep *steps,
                 guint n_steps)
{
  const guint8 *done = record->body.at - SIFT_RECORD_HEADER_SIZE;
  guint64 fields = sample->attr->sample_type;
  gsize start = pen.out->len;

  if (n_steps > 0 && log->rows[steps->source].counter != 0)
    {
      put_between (pen, done, sample->counters.at);
      put_counters (pen, log, *sample, steps, n_steps);
      done = sample->counters.end;
    }
  if (sift_cursor_remaining (&sample->stack) > 0)
    {
      put_between (pen, done, sample->stack.at);
      put_stack (pen, sample);
      done = sample->stack.end;
    }
  put_between (pen, done, record->body.end);
  sift_pen_end_record (pen, start);

  if (n_steps > 0 && steps->kind == SIFT_STEP_REPEATED_SAMPLE && fields & PERF_SAMPLE_TIME)
    sift_pen_set_u64 (pen,
                      start + SIFT_RECORD_HEADER_SIZE +
                          count_bytes (fields & (PERF_SAMPLE_IDENTIFIER | PERF_SAMPLE_IP | PERF_SAMPLE_TID)),
                      steps->time_ns);
}
