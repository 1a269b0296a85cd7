#include "perfdata/sift-perf-sample.h"

#include "util/sift-layout.h"

#define WORD sizeof (guint64)

static inline guint64
read_if (SiftCursor *body, guint64 is_present)
{
  return is_present ? sift_cursor_u64 (body) : 0;
}

static inline guint64
count_time_words (guint64 read_format)
{
  return sift_count_bits (read_format & (PERF_FORMAT_TOTAL_TIME_ENABLED | PERF_FORMAT_TOTAL_TIME_RUNNING));
}

static SiftCursor
slice_counters (SiftCursor *body, guint64 format)
{
  guint64 words_each = 1 + sift_count_bits (format & (PERF_FORMAT_ID | PERF_FORMAT_LOST));
  guint64 n_counters;

  if (!(format & PERF_FORMAT_GROUP))
    return sift_cursor_slice (body, words_each + count_time_words (format), WORD);
  n_counters = sift_cursor_u64 (body);
  sift_cursor_consume_array (body, count_time_words (format), WORD);
  return sift_cursor_slice (body, n_counters, words_each * WORD);
}

gboolean
sift_perf_sample_next_counter (SiftPerfSample *self, guint64 *id, guint64 *total)
{
  guint64 format = self->attr->read_format;

  if (sift_cursor_remaining (&self->counters) == 0)
    return FALSE;
  *total = sift_cursor_u64 (&self->counters);
  if (!(format & PERF_FORMAT_GROUP))
    sift_cursor_consume_array (&self->counters, count_time_words (format), WORD);
  *id = read_if (&self->counters, format & PERF_FORMAT_ID);
  read_if (&self->counters, format & PERF_FORMAT_LOST);
  return TRUE;
}

/* Counts follow the branches if any member of the event's group asks for them. */
static gboolean
has_branch_counters (const SiftPerfFile *file, guint32 event)
{
  SiftCursor groups = sift_perf_file_get_feature (file, SIFT_FEATURE_GROUP_DESC);
  guint64 first = event;
  guint64 end = event + 1;

  for (guint32 n_left = sift_cursor_u32 (&groups); n_left > 0 && !groups.overrun; n_left--)
    {
      guint64 leader, n_members;

      sift_layout_read_bytes (&groups);
      leader = sift_cursor_u32 (&groups);
      n_members = sift_cursor_u32 (&groups);
      if (event - leader < n_members)
        {
          first = leader;
          end = MIN (leader + n_members, file->events->len);
        }
    }
  for (guint64 i = first; i < end; i++)
    if (sift_perf_file_get_event (file, (guint32) i)->attr.branch_sample_type & SIFT_BRANCH_COUNTERS)
      return TRUE;
  return FALSE;
}

static void
parse_branches (SiftPerfSample *self, const SiftPerfFile *file, SiftCursor *body)
{
  guint64 n_branches = sift_cursor_u64 (body);

  read_if (body, self->attr->branch_sample_type & PERF_SAMPLE_BRANCH_HW_INDEX);
  self->branches = sift_cursor_slice (body, n_branches, 3 * WORD);
  if ((self->attr->sample_type &
       (PERF_SAMPLE_REGS_USER | PERF_SAMPLE_STACK_USER | PERF_SAMPLE_CGROUP | SIFT_PERF_ACCESS_FIELDS)) &&
      has_branch_counters (file, self->event))
    sift_cursor_consume_array (body, n_branches, WORD);
}

static SiftCursor
slice_registers (SiftCursor *body, guint64 mask, guint64 *abi)
{
  SiftCursor registers;
  guint64 n_words = 0;

  *abi = sift_cursor_u64 (body);
  registers = sift_cursor_slice (body, *abi != 0 ? sift_count_bits (mask) : 0, WORD);
  /* The counts and lengths of the vector and the predicate registers, and then those. */
  for (guint i = 0; i < 2 && *abi & SIFT_REGS_ABI_SIMD; i++)
    {
      guint64 n_registers = sift_cursor_u64 (body);

      n_words += n_registers * sift_cursor_u64 (body);
    }
  sift_cursor_consume_array (body, n_words, WORD);
  *abi &= ~(guint64) SIFT_REGS_ABI_SIMD;
  return registers;
}

static void
parse_user_state (SiftPerfSample *self, SiftCursor *body)
{
  guint64 fields = self->attr->sample_type;
  guint64 size;

  self->regs_abi = 0;
  if (fields & PERF_SAMPLE_REGS_USER)
    self->regs = slice_registers (body, self->attr->sample_regs_user, &self->regs_abi);

  /* With the count of its real bytes, which is left unread: it is pages away, and the index needs no stack.
   */
  size = read_if (body, fields & PERF_SAMPLE_STACK_USER);
  if (size > 0)
    self->stack = sift_cursor_slice (body, MIN (size, G_MAXUINT32) + WORD, 1);
}

gboolean
sift_perf_sample_parse (SiftPerfSample *self, const SiftPerfFile *file, const SiftPerfRecord *record)
{
  SiftCursor body = record->body;
  guint64 fields;

  self->event = sift_perf_file_find_event_of_record (file, record);
  if (self->event == SIFT_NONE)
    return FALSE;
  self->attr = &sift_perf_file_get_event (file, self->event)->attr;
  self->cpumode = record->misc & PERF_RECORD_MISC_CPUMODE_MASK;
  self->counters = self->callchain = self->raw = self->branches = self->regs = self->stack =
      sift_cursor_make (NULL, 0, body.swapped);
  fields = self->attr->sample_type;

  read_if (&body, fields & PERF_SAMPLE_IDENTIFIER);
  self->ip = read_if (&body, fields & PERF_SAMPLE_IP);
  self->pid = fields & PERF_SAMPLE_TID ? (gint32) sift_cursor_u32 (&body) : -1;
  self->tid = fields & PERF_SAMPLE_TID ? (gint32) sift_cursor_u32 (&body) : -1;
  self->time_ns = read_if (&body, fields & PERF_SAMPLE_TIME);
  self->data_addr = read_if (&body, fields & PERF_SAMPLE_ADDR);
  read_if (&body, fields & PERF_SAMPLE_ID);
  read_if (&body, fields & PERF_SAMPLE_STREAM_ID);
  self->cpu = SIFT_PERF_NO_CPU;
  if (fields & PERF_SAMPLE_CPU)
    {
      self->cpu = sift_cursor_u32 (&body);
      sift_cursor_u32 (&body);
    }
  self->period = fields & PERF_SAMPLE_PERIOD ? sift_cursor_u64 (&body) : self->attr->sample_period;

  if (fields & PERF_SAMPLE_READ)
    self->counters = slice_counters (&body, self->attr->read_format);
  if (fields & PERF_SAMPLE_CALLCHAIN)
    self->callchain = sift_cursor_slice (&body, sift_cursor_u64 (&body), WORD);
  if (fields & PERF_SAMPLE_RAW)
    self->raw = sift_cursor_slice (&body, sift_cursor_u32 (&body), 1);
  if (fields & PERF_SAMPLE_BRANCH_STACK)
    parse_branches (self, file, &body);
  parse_user_state (self, &body);
  self->rest = body;
  return !body.overrun;
}

SiftCursor
sift_perf_sample_get_stack (const SiftPerfSample *self, gboolean *is_full)
{
  SiftCursor dump = self->stack;
  SiftCursor count = sift_cursor_slice_end (&dump, WORD);
  guint64 n_real_bytes = sift_cursor_u64 (&count);

  /* Unwinding reads a word here and there, each after the last, so it is worth asking for them all at once.
   */
  for (gsize at = 0; at < MIN (MIN (n_real_bytes, sift_cursor_remaining (&dump)), 2048); at += 64)
    __builtin_prefetch (dump.at + at);
  *is_full = n_real_bytes > 0 && n_real_bytes >= sift_cursor_remaining (&dump);
  return sift_cursor_slice (&dump, MIN (n_real_bytes, sift_cursor_remaining (&dump)), 1);
}

guint64
sift_perf_sample_get_cgroup (const SiftPerfSample *self)
{
  guint64 fields = self->attr->sample_type;
  SiftCursor rest = self->rest;
  guint64 abi;

  if (!(fields & PERF_SAMPLE_CGROUP))
    return 0;
  read_if (&rest, fields & (PERF_SAMPLE_WEIGHT | PERF_SAMPLE_WEIGHT_STRUCT));
  read_if (&rest, fields & PERF_SAMPLE_DATA_SRC);
  read_if (&rest, fields & PERF_SAMPLE_TRANSACTION);
  if (fields & PERF_SAMPLE_REGS_INTR)
    slice_registers (&rest, self->attr->sample_regs_intr, &abi);
  read_if (&rest, fields & PERF_SAMPLE_PHYS_ADDR);
  return sift_cursor_u64 (&rest);
}

SiftPerfAccess
sift_perf_sample_get_access (const SiftPerfSample *self)
{
  guint64 fields = self->attr->sample_type;
  SiftCursor rest = self->rest;
  SiftPerfAccess access = { self->data_addr };

  access.weight = read_if (&rest, fields & PERF_SAMPLE_WEIGHT_TYPE);
  /* The upper half then holds two further latencies. */
  if (fields & PERF_SAMPLE_WEIGHT_STRUCT)
    access.weight &= G_MAXUINT32;
  access.data_src = read_if (&rest, fields & PERF_SAMPLE_DATA_SRC);
  access.transaction = read_if (&rest, fields & PERF_SAMPLE_TRANSACTION);
  return access;
}
