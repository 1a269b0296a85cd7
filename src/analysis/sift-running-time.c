#include "analysis/sift-running-time.h"

guint64
sift_selection_measure (const SiftSelection *selection, SiftSpan span)
{
  guint64 sum_ns = 0;

  for (guint i = 0; i < selection->spans->len && span.start_ns < span.end_ns; i++)
    sum_ns += sift_span_get_length (sift_span_clamp (g_array_index (selection->spans, SiftSpan, i), span));
  return sum_ns;
}

/* A thread's stretches come in time order, so its names are gone through only once. */
typedef struct
{
  gboolean is_watched; /* it has a sample or a wait */
  gboolean has_switched;
  guint64 since_ns; /* when it last came on the CPU */
  guint32 naming;
} Runner;

static guint64
run_until (const SiftSelection *selection, guint32 thread, Runner *runner, guint64 end_ns)
{
  const SiftNaming *names = sift_index_get_names_of (selection->index, thread);
  guint32 n_names = sift_index_get_thread (selection->index, thread)->n_names;
  guint64 sum_ns = 0;

  for (;; runner->naming++)
    {
      gboolean is_renamed = runner->naming + 1 < n_names && names[runner->naming + 1].time_ns < end_ns;
      SiftSpan stretch = { runner->since_ns, is_renamed ? names[runner->naming + 1].time_ns : end_ns };

      if (selection->admits_state[names[runner->naming].state])
        sum_ns += sift_selection_measure (selection, stretch);
      runner->since_ns = MAX (runner->since_ns, stretch.end_ns);
      if (!is_renamed)
        return sum_ns;
    }
}

static Runner *
list_runners (const SiftIndex *index)
{
  Runner *runners = g_new0 (Runner, (gsize) index->threads->len + 1);

  for (guint32 i = 0; i < index->threads->len; i++)
    runners[i].since_ns = MAX (sift_index_get_thread (index, i)->start_ns, index->first_sample_ns);
  for (guint32 row = 0; row < index->rows.count; row++)
    runners[sift_index_get_thread_of_row (index, row)].is_watched = TRUE;

  /* The time from a fork to the first run is no wait, and no run either. */
  for (guint i = 0; i < index->switches->len; i++)
    {
      const SiftSwitch *change = sift_array_at (index->switches, SiftSwitch, i);
      Runner *runner;

      if (change->state == SIFT_NONE)
        continue;
      runner = &runners[sift_index_get_state (index, change->state)->thread];
      if (!runner->has_switched && !change->is_out)
        runner->since_ns = MAX (runner->since_ns, change->time_ns);
      runner->has_switched = TRUE;
    }
  return runners;
}

guint64
sift_running_time_sum (const SiftSelection *selection)
{
  const SiftIndex *index = selection->index;
  g_autofree Runner *runners = list_runners (index);
  guint64 sum_ns = 0;

  for (guint32 i = 0; i < index->waits->len; i++)
    {
      const SiftWait *wait = sift_index_get_wait (index, i);
      guint32 thread = sift_index_get_state (index, wait->state)->thread;

      sum_ns += run_until (selection, thread, &runners[thread], wait->start_ns);
      runners[thread].since_ns = MAX (runners[thread].since_ns, wait->end_ns);
      runners[thread].is_watched = TRUE;
    }
  for (guint32 i = 0; i < index->threads->len; i++)
    if (runners[i].is_watched && sift_index_get_thread (index, i)->tid > 0)
      sum_ns += run_until (selection, i, &runners[i],
                           MIN (sift_index_get_thread (index, i)->end_ns, index->last_activity_ns));
  return sum_ns;
}
