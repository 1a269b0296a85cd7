#include "config.h"

#include "model/sift-index.h"

#include <glib/gi18n-lib.h>
#include <linux/perf_event.h>

#include "model/sift-event-name.h"
#include "model/sift-index-header.h"
#include "util/sift-diagnostic.h"
#include "util/sift-text.h"

SiftIndex *
sift_index_new (void)
{
  SiftIndex *self = g_new0 (SiftIndex, 1);

  self->header = g_variant_ref_sink (g_variant_new ("a{sv}", NULL));
  self->strings = sift_interner_new_for_text ();
  self->events = sift_array_new (SiftEvent);
  self->processes = sift_array_new (SiftProcessInfo);
  self->threads = sift_array_new (SiftThreadInfo);
  self->process_threads = sift_array_new (guint32);
  self->states = sift_array_new (SiftTaskState);
  self->namings = sift_array_new (SiftNaming);
  self->programs = sift_array_new (guint32);
  self->execs = sift_array_new (SiftExec);
  self->binaries = g_array_set_size (sift_array_new (SiftBinary), 1);
  self->spaces = sift_address_spaces_new ();
  self->kernel_spaces = g_array_set_size (sift_array_new (SiftKernelSpace), 1);
  self->sockets = sift_array_new (gint32);
  self->waits = sift_array_new (SiftWait);
  self->switches = sift_array_new (SiftSwitch);
  self->losses = sift_array_new (SiftLoss);
  self->branches = sift_array_new (SiftBranch);
  self->branch_runs = sift_array_new (SiftBranchRun);
  self->diagnostics = sift_diagnostics_new ();
  return self;
}

void
sift_index_free (SiftIndex *self)
{
  g_variant_unref (self->header);
  sift_interner_free (self->strings);
  sift_rows_clear (&self->rows);
  g_array_unref (self->events);
  g_array_unref (self->processes);
  g_array_unref (self->threads);
  g_array_unref (self->process_threads);
  g_array_unref (self->states);
  g_array_unref (self->namings);
  g_array_unref (self->programs);
  g_array_unref (self->execs);
  g_array_unref (self->binaries);
  g_free (self->rows_in_file_order);
  sift_address_spaces_free (self->spaces);
  g_array_unref (self->kernel_spaces);
  g_array_unref (self->sockets);
  g_array_unref (self->waits);
  g_array_unref (self->switches);
  g_array_unref (self->losses);
  g_array_unref (self->branches);
  g_array_unref (self->branch_runs);
  g_ptr_array_unref (self->diagnostics);
  g_free (self);
}

void
sift_index_set_header (SiftIndex *self, GVariant *header)
{
  g_variant_unref (self->header);
  self->header = g_variant_ref_sink (header);
}

guint32
sift_index_add_event (SiftIndex *self, const char *name, SiftEvent event)
{
  g_autofree char *bare = NULL;
  g_autofree char *modifiers = NULL;
  g_autofree char *shorter = NULL;

  sift_event_name_split (name, &bare, &modifiers);
  shorter = g_strconcat (bare, *modifiers != '\0' ? ":" : "", modifiers, NULL);
  event.name = sift_interner_add_text (self->strings, name, -1);
  event.short_name = sift_interner_add_text (self->strings, shorter, -1);
  event.bare_name = sift_interner_add_text (self->strings, bare, -1);
  event.is_sched_switch |= strcmp (bare, SIFT_SCHED_SWITCH) == 0;
  return sift_array_add (self->events, &event);
}

static void
group_threads (SiftIndex *self)
{
  SiftProcessInfo *processes = (SiftProcessInfo *) self->processes->data;
  guint32 next = 0;

  for (guint32 i = 0; i < self->threads->len; i++)
    processes[sift_index_get_thread (self, i)->process].n_threads++;
  for (guint32 i = 0; i < self->processes->len; i++)
    {
      processes[i].first_thread = next;
      next += processes[i].n_threads;
      processes[i].n_threads = 0;
    }

  g_array_set_size (self->process_threads, next);
  for (guint32 i = 0; i < self->threads->len; i++)
    {
      SiftProcessInfo *process = &processes[sift_index_get_thread (self, i)->process];

      g_array_index (self->process_threads, guint32, process->first_thread + process->n_threads++) = i;
    }
}

static int
compare_namings (gconstpointer a, gconstpointer b, gpointer index)
{
  guint32 thread_a = sift_index_get_state (index, ((const SiftNaming *) a)->state)->thread;
  guint32 thread_b = sift_index_get_state (index, ((const SiftNaming *) b)->state)->thread;

  return SIFT_COMPARE (thread_a, thread_b);
}

static void
group_namings (SiftIndex *self)
{
  /* The sort is stable, so each thread's names stay in time order. */
  g_array_sort_with_data (self->namings, compare_namings, self);
  for (guint32 i = 0; i < self->namings->len; i++)
    {
      guint32 state = g_array_index (self->namings, SiftNaming, i).state;
      SiftThreadInfo *thread =
          sift_array_at (self->threads, SiftThreadInfo, sift_index_get_state (self, state)->thread);

      if (thread->n_names++ == 0)
        thread->first_name = i;
    }
}

/* Waits and losses start with their time, and runs of branches with their position. */
static int
compare_first_members (gconstpointer a, gconstpointer b)
{
  return SIFT_COMPARE (*(const guint64 *) a, *(const guint64 *) b);
}

guint32 *
sift_index_sort_rows (SiftIndex *self, guint n_jobs)
{
  guint32 *old_places = sift_rows_sort (&self->rows, n_jobs);
  guint32 *new_places = self->rows_in_file_order = g_new (guint32, (gsize) self->rows.count + 1);

  for (guint32 row = 0; row < self->rows.count; row++)
    new_places[old_places[row]] = row;
  for (guint i = 0; i < self->waits->len; i++)
    {
      SiftWait *wait = sift_array_at (self->waits, SiftWait, i);

      if (wait->stack_row != SIFT_NONE)
        wait->stack_row = new_places[wait->stack_row];
    }
  return old_places;
}

static void
span_waits (SiftIndex *self)
{
  guint64 first_ns = G_MAXUINT64;

  self->last_activity_ns = self->last_sample_ns;
  for (guint i = 0; i < self->waits->len; i++)
    {
      first_ns = MIN (first_ns, sift_index_get_wait (self, i)->start_ns);
      self->last_activity_ns = MAX (self->last_activity_ns, sift_index_get_wait (self, i)->end_ns);
    }
  if (self->rows.count == 0 && self->waits->len > 0)
    {
      self->first_sample_ns = first_ns;
      self->last_sample_ns = self->last_activity_ns;
    }
}

void
sift_index_finish (SiftIndex *self)
{
  const SiftRows *rows = &self->rows;

  group_threads (self);
  group_namings (self);
  sift_index_apply_header (self);
  g_array_set_size (self->execs, self->programs->len);
  g_array_sort (self->waits, compare_first_members);
  g_array_sort (self->losses, compare_first_members);
  for (guint32 row = 0; row < rows->count; row++)
    {
      g_array_index (self->events, SiftEvent, rows->event[row]).n_samples++;
      self->has_cpus |= rows->cpu[row] != SIFT_CPU_UNKNOWN;
    }

  if (rows->count > 0)
    {
      self->first_sample_ns = rows->time_ns[0];
      self->last_sample_ns = rows->time_ns[rows->count - 1];
      self->start_ns = MIN (self->start_ns, self->first_sample_ns);
    }
  span_waits (self);
}

const guint32 *
sift_index_get_threads_of (const SiftIndex *self, guint32 process)
{
  return sift_array_at (self->process_threads, guint32, sift_index_get_process (self, process)->first_thread);
}

const SiftNaming *
sift_index_get_names_of (const SiftIndex *self, guint32 thread)
{
  return sift_array_at (self->namings, SiftNaming, sift_index_get_thread (self, thread)->first_name);
}

const char *
sift_index_get_process_name (const SiftIndex *self, guint32 process)
{
  guint32 main_thread = sift_index_get_process (self, process)->main_thread;

  return sift_index_get_text (self, sift_index_get_thread (self, main_thread)->name);
}

const char *
sift_index_get_program (const SiftIndex *self, guint32 program)
{
  return sift_index_get_text (self, g_array_index (self->programs, guint32, program));
}

const char *
sift_index_get_binary_name (const SiftIndex *self, guint32 binary)
{
  return sift_index_get_text (self, sift_index_get_binary (self, binary)->name);
}

guint32
sift_index_get_kernel_space (const SiftIndex *self, guint64 time_ns)
{
  const SiftKernelSpace *spaces = (const SiftKernelSpace *) self->kernel_spaces->data;
  guint low = 0;
  guint high = self->kernel_spaces->len;

  while (high - low > 1)
    {
      guint middle = low + (high - low) / 2;

      if (spaces[middle].time_ns <= time_ns)
        low = middle;
      else
        high = middle;
    }
  return spaces[low].version;
}

SiftBranchRun
sift_index_get_branches_of (const SiftIndex *self, guint32 row)
{
  SiftBranchRun none = { self->rows.position[row] };
  guint found;

  return g_array_binary_search (self->branch_runs, &none, compare_first_members, &found)
             ? g_array_index (self->branch_runs, SiftBranchRun, found)
             : none;
}

const char *
sift_index_get_event_name (const SiftIndex *self, guint32 event)
{
  static const char *const wait_names[SIFT_N_WAIT_KINDS] = { SIFT_OFF_CPU ":blocked",
                                                             SIFT_OFF_CPU ":preempted", SIFT_OFF_CPU };

  return event < self->events->len ? sift_index_get_text (self, sift_index_get_event (self, event)->name)
                                   : wait_names[event - self->events->len];
}

char *
sift_index_dup_event_title (const SiftIndex *self, guint32 event)
{
  static const char *const wait_titles[SIFT_N_WAIT_KINDS] = { N_ ("Blocked"), N_ ("Preempted"),
                                                              N_ ("Off CPU") };

  return event < self->events->len ? sift_dup_printable (sift_index_get_event_name (self, event))
                                   : g_strdup (_ (wait_titles[event - self->events->len]));
}

guint32
sift_index_get_main_event (const SiftIndex *self)
{
  for (guint32 i = 0; i < self->events->len; i++)
    if (sift_index_get_event (self, i)->n_samples > 0)
      return i;
  return 0;
}

gboolean
sift_index_event_is_time (const SiftIndex *self, guint32 event)
{
  const SiftEvent *info = event < self->events->len ? sift_index_get_event (self, event) : NULL;

  return info == NULL || (info->type == PERF_TYPE_SOFTWARE && (info->config == PERF_COUNT_SW_CPU_CLOCK ||
                                                               info->config == PERF_COUNT_SW_TASK_CLOCK));
}

char *
sift_index_format_cost (const SiftIndex *self, guint32 event, guint64 cost)
{
  return sift_index_event_is_time (self, event) ? sift_format_duration (cost) : sift_format_count (cost);
}
