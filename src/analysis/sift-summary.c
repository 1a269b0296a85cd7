#include "analysis/sift-summary.h"

#include "analysis/sift-running-time.h"

static SiftSpan
get_whole_span (const SiftIndex *index)
{
  return (SiftSpan){ index->first_sample_ns, index->last_activity_ns };
}

static double
average (const SiftSummary *self, guint64 ns)
{
  return self->duration_ns > 0 ? (double) ns / (double) self->duration_ns : 0;
}

static void
count_tasks (SiftSummary *self, const SiftSelection *selection)
{
  const SiftIndex *index = selection->index;
  g_autofree guint8 *has_thread = g_new0 (guint8, (gsize) index->threads->len + 1);
  g_autofree guint8 *has_process = g_new0 (guint8, (gsize) index->processes->len + 1);

  for (guint32 i = 0; i < selection->n_rows; i++)
    has_thread[sift_index_get_thread_of_row (index, selection->rows[i])] = TRUE;
  for (guint i = 0; i < selection->waits->len; i++)
    {
      const SiftWait *wait = sift_index_get_wait (index, sift_selection_get_piece (selection, i)->wait);

      has_thread[sift_index_get_state (index, wait->state)->thread] = TRUE;
    }
  for (guint32 i = 0; i < index->threads->len; i++)
    if (has_thread[i])
      {
        guint32 process = sift_index_get_thread (index, i)->process;

        self->n_threads++;
        self->n_processes += !has_process[process];
        has_process[process] = TRUE;
      }
}

static void
count_losses (SiftSummary *self, const SiftSelection *selection)
{
  for (guint i = 0; i < selection->losses->len; i++)
    {
      guint32 loss = g_array_index (selection->losses, guint32, i);
      guint64 n_lost = g_array_index (selection->index->losses, SiftLoss, loss).n_lost;

      self->n_lost += MAX (n_lost, 1);
      self->may_have_lost_more |= n_lost == 0;
    }
}

static gboolean
is_clock (const SiftIndex *index, guint32 event)
{
  return event < index->events->len && sift_index_event_is_time (index, event) &&
         sift_index_get_event (index, event)->n_samples > 0;
}

/* @admits may be NULL, for all events. */
static guint32
find_clock (const SiftIndex *index, const guint8 *admits, guint32 preferred)
{
  if (is_clock (index, preferred) && (admits == NULL || admits[preferred]))
    return preferred;
  for (guint32 event = 0; event < index->events->len; event++)
    if (is_clock (index, event) && (admits == NULL || admits[event]))
      return event;
  return SIFT_NONE;
}

static void
sum_clock (SiftSummary *self, const SiftSelection *selection)
{
  const SiftIndex *index = selection->index;

  for (guint32 i = 0; i < selection->n_rows; i++)
    {
      guint32 row = selection->rows[i];

      if (index->rows.event[row] != self->clock)
        continue;
      if (sift_index_get_thread (index, sift_index_get_thread_of_row (index, row))->tid == 0)
        self->idle_ns += index->rows.cost[row];
      else
        self->running.ns += index->rows.cost[row];
    }
}

static void
sum_running (SiftSummary *self, const SiftSelection *selection, const guint8 *admits, guint32 event)
{
  self->clock = find_clock (selection->index, admits, event);
  if (self->clock != SIFT_NONE)
    sum_clock (self, selection);
  else if (find_clock (selection->index, NULL, event) != SIFT_NONE)
    self->running.status = SIFT_TIME_IS_FILTERED_OUT;
  else if (selection->index->waits->len == 0)
    self->running.status = SIFT_TIME_IS_UNRECORDED;
  else if (sift_filter_needs_stacks (selection->filter) ||
           sift_filter_has_scope (selection->filter, SIFT_SCOPE_CPU))
    self->running.status = SIFT_TIME_IS_INDIVISIBLE;
  else
    self->running.ns = sift_running_time_sum (selection);
  self->running.n_threads = average (self, self->running.ns);
}

static void
add_wait (SiftSummary *self, SiftWaitKind kind, SiftSpan span, SiftSpan whole)
{
  self->waiting[kind].ns += sift_span_get_length (span);
  /* A wait can start before the first sample, and so before the duration that it is averaged over. */
  self->waiting[kind].n_threads += average (self, sift_span_get_length (sift_span_clamp (span, whole)));
}

static void
sum_waiting (SiftSummary *self, const SiftSelection *selection, const guint8 *admits)
{
  const SiftIndex *index = selection->index;
  gboolean has_kinds = index->waits->len > 0 && sift_index_get_wait (index, 0)->kind != SIFT_WAIT_UNTOLD;

  for (guint i = 0; i < selection->waits->len; i++)
    {
      const SiftWaitPiece *piece = sift_selection_get_piece (selection, i);
      SiftWaitKind kind = sift_index_get_wait (index, piece->wait)->kind;
      SiftSpan span = { piece->start_ns, piece->end_ns };

      add_wait (self, SIFT_WAIT_UNTOLD, span, get_whole_span (index));
      if (kind != SIFT_WAIT_UNTOLD)
        add_wait (self, kind, span, get_whole_span (index));
    }
  for (SiftWaitKind kind = 0; kind < SIFT_N_WAIT_KINDS; kind++)
    if (kind == SIFT_WAIT_UNTOLD ? index->waits->len == 0 : !has_kinds)
      self->waiting[kind].status = SIFT_TIME_IS_UNRECORDED;
    else if (self->waiting[kind].ns == 0 && !admits[sift_index_get_wait_event (index, kind)])
      self->waiting[kind].status = SIFT_TIME_IS_FILTERED_OUT;
}

SiftSummary
sift_summary_of (const SiftSelection *selection, guint32 event)
{
  const SiftIndex *index = selection->index;
  g_autofree guint8 *admits = sift_filter_sift (selection->filter, index, SIFT_SCOPE_EVENT);
  SiftSummary self = { .n_samples = selection->n_rows };

  if (!index->lacks_times)
    self.duration_ns = sift_selection_measure (selection, get_whole_span (index));
  count_tasks (&self, selection);
  count_losses (&self, selection);
  sum_running (&self, selection, admits, event);
  sum_waiting (&self, selection, admits);
  return self;
}
