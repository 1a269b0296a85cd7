#include "config.h"

#include "export/sift-split.h"

#include <glib/gi18n-lib.h>

#include "export/sift-writer.h"
#include "util/sift-text.h"

#define MAX_PARTS 1000000U

typedef struct
{
  guint64 value; /* of the key: a name, process, thread, CPU, event or the number of a slice */
  GArray *rows;
  GArray *waits;
  char *name;
} Part;

struct _SiftSplit
{
  const SiftSelection *selection;
  const SiftIndex *index;
  SiftExportOptions options;
  SiftInterner *values; /* numbers the parts while they are dealt */
  GArray *parts;
};

#define PART(i) sift_array_at (self->parts, Part, i)

gboolean
sift_split_check (const SiftIndex *index, const SiftExportOptions *options, GError **error)
{
  if (options->split_by == SIFT_SPLIT_CPU && !index->has_cpus)
    return sift_fail (error, SIFT_ERROR_NOTHING_SELECTED,
                      _ ("This recording’s samples have no CPUs to split by; record with --sample-cpu"));
  if (options->split_by == SIFT_SPLIT_TIME && index->lacks_times)
    return sift_fail (error, SIFT_ERROR_NOTHING_SELECTED,
                      _ ("This recording’s samples have no times to split by; record with -T"));
  return TRUE;
}

static void
clear_part (gpointer data)
{
  Part *part = data;

  g_array_unref (part->rows);
  g_array_unref (part->waits);
  g_free (part->name);
}

static guint64
get_value (const SiftSplit *self, guint32 state, guint16 cpu, guint32 event, guint64 time_ns)
{
  const SiftTaskState *task = sift_index_get_state (self->index, state);

  switch (self->options.split_by)
    {
    case SIFT_SPLIT_PROCESS:
      return task->process_name;
    case SIFT_SPLIT_PID:
      return sift_index_get_thread (self->index, task->thread)->process;
    case SIFT_SPLIT_THREAD:
      return task->thread;
    case SIFT_SPLIT_CPU:
      return cpu;
    case SIFT_SPLIT_EVENT:
      return event;
    default:
      return (time_ns - MIN (time_ns, self->index->first_sample_ns)) / self->options.slice_ns;
    }
}

/* The first slice also has the waits from before the first sample. */
static SiftSpan
get_slice (const SiftSplit *self, guint64 number)
{
  guint64 start_ns = self->index->first_sample_ns + number * self->options.slice_ns;

  return (SiftSpan){ number > 0 ? start_ns : 0,
                     start_ns + MIN (self->options.slice_ns - 1,
                                     G_MAXUINT64 - 1 - MIN (start_ns, G_MAXUINT64 - 1)) };
}

static Part *
get_part (SiftSplit *self, guint64 value)
{
  guint32 id = sift_interner_add (self->values, &value, sizeof value);

  if (id == self->parts->len)
    sift_array_add (self->parts, &(Part){ value, sift_array_new (guint32), sift_array_new (SiftWaitPiece) });
  return PART (id);
}

/* Most formats write a wait together with the sample that has its stack, so it goes where that does. */
static guint32
get_event_of_wait (const SiftSplit *self, const SiftWait *wait, guint32 switch_event)
{
  if (switch_event != SIFT_NONE && !sift_format_get_info (self->options.format)->holds_one_event)
    return wait->stack_row != SIFT_NONE ? self->index->rows.event[wait->stack_row] : switch_event;
  return sift_index_get_wait_event (self->index, SIFT_WAIT_UNTOLD);
}

static void
deal_waits (SiftSplit *self)
{
  guint32 switch_event = SIFT_NONE;

  for (guint i = 0; i < self->parts->len && self->options.split_by == SIFT_SPLIT_EVENT; i++)
    if (sift_index_get_event (self->index, (guint32) PART (i)->value)->is_sched_switch)
      switch_event = (guint32) PART (i)->value;

  for (guint i = 0; i < self->selection->waits->len; i++)
    for (SiftWaitPiece rest = *sift_selection_get_piece (self->selection, i);
         rest.start_ns < rest.end_ns && self->parts->len <= MAX_PARTS;)
      {
        const SiftWait *wait = sift_index_get_wait (self->index, rest.wait);
        guint64 value = get_value (self, wait->state, wait->cpu, get_event_of_wait (self, wait, switch_event),
                                   rest.start_ns);
        SiftWaitPiece piece = rest;

        if (self->options.split_by == SIFT_SPLIT_TIME)
          piece.end_ns = MIN (piece.end_ns, get_slice (self, value).end_ns + 1);
        sift_array_add (get_part (self, value)->waits, &piece);
        rest.start_ns = piece.end_ns;
      }
}

static char *
describe_task (const char *name, gint32 id, guint32 lifetime, gboolean is_reused)
{
  g_autofree char *stem = sift_dup_file_stem (name);

  return is_reused ? g_strdup_printf ("%s-%d@%u", stem, id, lifetime) : g_strdup_printf ("%s-%d", stem, id);
}

/* The state of the part's last sample, or else of its last wait. */
static const SiftTaskState *
get_last_state (const SiftSplit *self, const Part *part)
{
  return sift_index_get_state (
      self->index,
      part->rows->len > 0
          ? self->index->rows.state[g_array_index (part->rows, guint32, part->rows->len - 1)]
          : sift_index_get_wait (self->index,
                                 g_array_index (part->waits, SiftWaitPiece, part->waits->len - 1).wait)
                ->state);
}

/* Numbers are padded, so that a listing has them in order. */
static char *
describe (const SiftSplit *self, const Part *part, int n_digits)
{
  const SiftIndex *index = self->index;
  const SiftTaskState *state = get_last_state (self, part);
  const SiftThreadInfo *thread = sift_index_get_thread (index, state->thread);
  const SiftProcessInfo *process = sift_index_get_process (index, thread->process);
  g_autofree char *seconds = NULL;

  switch (self->options.split_by)
    {
    case SIFT_SPLIT_PROCESS:
      return sift_dup_file_stem (sift_index_get_text (index, state->process_name));
    case SIFT_SPLIT_PID:
      return describe_task (sift_index_get_text (index, state->process_name), process->pid, process->lifetime,
                            process->id_is_reused);
    case SIFT_SPLIT_THREAD:
      return describe_task (sift_index_get_text (index, state->name), thread->tid, thread->lifetime,
                            thread->id_is_reused);
    case SIFT_SPLIT_CPU:
      return part->value != SIFT_CPU_UNKNOWN ? g_strdup_printf ("cpu-%0*u", n_digits, (guint) part->value)
                                             : g_strdup ("cpu-unknown");
    case SIFT_SPLIT_EVENT:
      return sift_dup_file_stem (sift_index_get_event_name (index, (guint32) part->value));
    default:
      seconds = sift_format_seconds (part->value * self->options.slice_ns);
      return g_strdup_printf ("%0*" G_GUINT64_FORMAT "-at-%ss", n_digits, part->value, seconds);
    }
}

static void
name_parts (SiftSplit *self)
{
  /* A name as a file system may see it → how many numbers have been tried after it. */
  g_autoptr (GHashTable) taken = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  guint64 highest = 0;
  int n_digits = 1;

  for (guint i = 0; i < self->parts->len; i++)
    if (self->options.split_by != SIFT_SPLIT_CPU || PART (i)->value != SIFT_CPU_UNKNOWN)
      highest = MAX (highest, PART (i)->value);
  for (; highest >= 10; highest /= 10)
    n_digits++;

  for (guint i = 0; i < self->parts->len; i++)
    {
      g_autofree char *stem = describe (self, PART (i), n_digits);
      g_autofree char *folded = g_utf8_casefold (stem, -1);
      char *key = g_utf8_normalize (folded, -1, G_NORMALIZE_DEFAULT);
      guint n_earlier = GPOINTER_TO_UINT (g_hash_table_lookup (taken, key));

      /* No stem has a "~". */
      PART (i)->name = n_earlier > 0 ? g_strdup_printf ("%s~%u", stem, n_earlier + 1) : g_strdup (stem);
      g_hash_table_replace (taken, key, GUINT_TO_POINTER (n_earlier + 1));
    }
}

static int
compare_sizes (gconstpointer pointer_a, gconstpointer pointer_b)
{
  const Part *a = pointer_a;
  const Part *b = pointer_b;

  return SIFT_COMPARE ((guint64) b->rows->len + b->waits->len, (guint64) a->rows->len + a->waits->len);
}

SiftSplit *
sift_split_new (const SiftSelection *selection, const SiftExportOptions *options, GError **error)
{
  g_autoptr (SiftSplit) self = g_new (SiftSplit, 1);
  const SiftRows *rows = &selection->index->rows;

  *self = (SiftSplit){ selection, selection->index, *options, sift_interner_new (), sift_array_new (Part) };
  g_array_set_clear_func (self->parts, clear_part);
  for (guint32 i = 0; i < selection->n_rows && self->parts->len <= MAX_PARTS; i++)
    {
      guint32 row = selection->rows[i];

      sift_array_add (get_part (self, get_value (self, rows->state[row], rows->cpu[row], rows->event[row],
                                                 rows->time_ns[row]))
                          ->rows,
                      &row);
    }
  deal_waits (self);
  if (self->parts->len > MAX_PARTS)
    {
      g_set_error (error, SIFT_ERROR, SIFT_ERROR_LIMIT,
                   _ ("That would make more than %u files; choose longer slices or fewer samples"),
                   MAX_PARTS);
      return NULL;
    }
  g_array_sort (self->parts, compare_sizes);
  name_parts (self);
  return g_steal_pointer (&self);
}

void
sift_split_free (SiftSplit *self)
{
  sift_interner_free (self->values);
  g_array_unref (self->parts);
  g_free (self);
}

guint
sift_split_count_parts (const SiftSplit *self)
{
  return self->parts->len;
}

const char *
sift_split_get_name (const SiftSplit *self, guint part)
{
  return PART (part)->name;
}

SiftSelection *
sift_split_dup_part (const SiftSplit *self, guint part)
{
  const Part *info = PART (part);

  return sift_selection_new_part (self->selection, (const guint32 *) info->rows->data, info->rows->len,
                                  info->waits,
                                  self->options.split_by == SIFT_SPLIT_TIME ? get_slice (self, info->value)
                                                                            : (SiftSpan){ 0, G_MAXUINT64 });
}
