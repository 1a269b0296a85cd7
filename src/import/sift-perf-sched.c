#include "import/sift-perf-sched.h"

/* In prev_state, these bits are the ways to sleep. A higher one, which has moved over the years, is "R+". */
#define SLEEPING_STATES 0xff
/* In common_flags: a hard interrupt, a soft one, an NMI. */
#define IN_INTERRUPT (0x08 | 0x10 | 0x40)

/* Each is NULL unless the event has it and it means that. */
typedef struct
{
  gboolean was_looked_up;
  const SiftPerfField *previous_state;
  const SiftPerfField *woken_tid;
  const SiftPerfField *own_tid;
  const SiftPerfField *flags;
} Fields;

struct _SiftPerfSched
{
  const SiftPerfFile *file;
  GArray *fields; /* by event */
};

SiftPerfSched *
sift_perf_sched_new (const SiftPerfFile *file)
{
  SiftPerfSched *self = g_new0 (SiftPerfSched, 1);

  self->file = file;
  self->fields = sift_array_new (Fields);
  return self;
}

void
sift_perf_sched_free (SiftPerfSched *self)
{
  g_array_unref (self->fields);
  g_free (self);
}

static const Fields *
get_fields (SiftPerfSched *self, const SiftPerfSample *sample)
{
  const SiftPerfTracing *tracing = self->file->tracing;
  guint64 id = sample->attr->config;
  const char *name;
  Fields *fields;

  if (sample->event >= self->fields->len)
    g_array_set_size (self->fields, sample->event + 1);
  fields = sift_array_at (self->fields, Fields, sample->event);
  if (fields->was_looked_up)
    return fields;

  fields->was_looked_up = TRUE;
  name = sift_perf_tracing_get_name (tracing, id);
  if (g_strcmp0 (name, SIFT_SCHED_SWITCH) == 0)
    fields->previous_state = sift_perf_tracing_find_field (tracing, id, "prev_state");
  if (g_strcmp0 (name, "sched:sched_waking") == 0 || g_strcmp0 (name, "sched:sched_wakeup") == 0)
    fields->woken_tid = sift_perf_tracing_find_field (tracing, id, "pid");
  fields->own_tid = sift_perf_tracing_find_field (tracing, id, "common_pid");
  fields->flags = sift_perf_tracing_find_field (tracing, id, "common_flags");
  return fields;
}

gboolean
sift_perf_sched_describe (SiftPerfSched *self, const SiftPerfSample *sample, SiftChange *change)
{
  const Fields *fields;
  gint64 number, own_tid, flags;

  if (sample->attr->type != PERF_TYPE_TRACEPOINT)
    return FALSE;
  fields = get_fields (self, sample);
  if (sift_perf_field_read_number (fields->previous_state, sample->raw, &number))
    {
      change->kind = SIFT_CHANGE_PREEMPTION;
      return (number & SLEEPING_STATES) == 0;
    }

  /* Fields hold the host's ids. In a container the sample's are others, and the woken thread cannot be told.
   */
  if (!sift_perf_field_read_number (fields->woken_tid, sample->raw, &number) ||
      !sift_perf_field_read_number (fields->own_tid, sample->raw, &own_tid) || own_tid != sample->tid)
    return FALSE;
  change->kind = SIFT_CHANGE_WAKE;
  change->wake.tid = (gint32) number;
  change->wake.is_by_interrupt =
      sift_perf_field_read_number (fields->flags, sample->raw, &flags) && flags & IN_INTERRUPT;
  return TRUE;
}
