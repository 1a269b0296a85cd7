#include "analysis/sift-task-costs.h"

#include <stdlib.h>

#include "util/sift-sort.h"

typedef struct
{
  const SiftIndex *index;
  const SiftTaskCosts *costs;
} Ranking;

static int
compare_costs (const SiftCost *a, const SiftCost *b)
{
  if (a->cost != b->cost)
    return SIFT_COMPARE (b->cost, a->cost);
  return a->n_samples != b->n_samples ? SIFT_COMPARE (b->n_samples, a->n_samples)
                                      : SIFT_COMPARE (b->off_cpu_ns, a->off_cpu_ns);
}

static int
compare_processes (const void *pointer_a, const void *pointer_b, void *data)
{
  const Ranking *ranking = data;
  guint32 a = *(const guint32 *) pointer_a;
  guint32 b = *(const guint32 *) pointer_b;
  int order = compare_costs (&ranking->costs->of_process[a], &ranking->costs->of_process[b]);

  if (order == 0)
    order = SIFT_COMPARE (sift_index_get_process (ranking->index, a)->pid,
                          sift_index_get_process (ranking->index, b)->pid);
  return order != 0 ? order : SIFT_COMPARE (a, b);
}

static int
compare_threads (const void *pointer_a, const void *pointer_b, void *data)
{
  const Ranking *ranking = data;
  guint32 a = *(const guint32 *) pointer_a;
  guint32 b = *(const guint32 *) pointer_b;
  int order = compare_costs (&ranking->costs->of_thread[a], &ranking->costs->of_thread[b]);

  if (order == 0)
    order = SIFT_COMPARE (sift_index_get_thread (ranking->index, a)->tid,
                          sift_index_get_thread (ranking->index, b)->tid);
  return order != 0 ? order : SIFT_COMPARE (a, b);
}

static void
add_cost (SiftCost *sum, SiftCost part)
{
  sum->n_samples += part.n_samples;
  sum->cost += part.cost;
  sum->off_cpu_ns += part.off_cpu_ns;
}

static void
add_samples (SiftCost *restrict of_thread, const SiftSelection *selection, guint32 event)
{
  const SiftIndex *index = selection->index;

  for (guint32 i = 0; i < selection->n_rows; i++)
    {
      guint32 row = selection->rows[i];
      SiftCost *sum = &of_thread[sift_index_get_thread_of_row (index, row)];

      sum->n_samples++;
      sum->cost += index->rows.event[row] == event ? index->rows.cost[row] : 0;
    }
}

static void
rank (SiftTaskCosts *self, const SiftIndex *index)
{
  Ranking ranking = { index, self };

  self->ranked_processes = sift_new_indices (index->processes->len);
  qsort_r (self->ranked_processes, index->processes->len, sizeof (guint32), compare_processes, &ranking);

  self->ranked_threads = g_memdup2 (index->process_threads->data, index->threads->len * sizeof (guint32));
  for (guint32 i = 0; i < index->processes->len; i++)
    {
      const SiftProcessInfo *process = sift_index_get_process (index, i);

      qsort_r (self->ranked_threads + process->first_thread, process->n_threads, sizeof (guint32),
               compare_threads, &ranking);
    }
}

SiftTaskCosts *
sift_task_costs_new (const SiftSelection *selection, guint32 event)
{
  const SiftIndex *index = selection->index;
  SiftTaskCosts *self = g_atomic_rc_box_new0 (SiftTaskCosts);

  self->of_process = g_new0 (SiftCost, (gsize) index->processes->len + 1);
  self->of_thread = g_new0 (SiftCost, (gsize) index->threads->len + 1);
  add_samples (self->of_thread, selection, event);
  for (guint i = 0; i < selection->waits->len; i++)
    {
      const SiftWaitPiece *piece = sift_selection_get_piece (selection, i);
      const SiftWait *wait = sift_index_get_wait (index, piece->wait);
      guint64 length_ns = piece->end_ns - piece->start_ns;

      add_cost (&self->of_thread[sift_index_get_state (index, wait->state)->thread],
                (SiftCost){ 0, sift_index_is_wait_of (index, wait, event) ? length_ns : 0, length_ns });
    }

  for (guint32 thread = 0; thread < index->threads->len; thread++)
    {
      SiftCost *process = &self->of_process[sift_index_get_thread (index, thread)->process];

      self->n_sampled_threads += self->of_thread[thread].n_samples > 0;
      self->n_sampled_processes += self->of_thread[thread].n_samples > 0 && process->n_samples == 0;
      self->n_active_threads += sift_cost_is_some (self->of_thread[thread]);
      self->n_active_processes +=
          sift_cost_is_some (self->of_thread[thread]) && !sift_cost_is_some (*process);
      add_cost (process, self->of_thread[thread]);
      add_cost (&self->total, self->of_thread[thread]);
    }
  rank (self, index);
  return self;
}

SiftTaskCosts *
sift_task_costs_ref (SiftTaskCosts *self)
{
  return g_atomic_rc_box_acquire (self);
}

static void
clear (gpointer data)
{
  SiftTaskCosts *self = data;

  g_free (self->of_process);
  g_free (self->of_thread);
  g_free (self->ranked_processes);
  g_free (self->ranked_threads);
}

void
sift_task_costs_unref (SiftTaskCosts *self)
{
  g_atomic_rc_box_release_full (self, clear);
}
