/* What each process and thread costs in a selection, and their ranks. It never changes once made. */

#pragma once

#include "model/sift-selection.h"

typedef struct
{
  guint32 n_samples; /* of all events */
  guint64 cost;      /* of the one event, which may be a kind of wait */
  guint64 off_cpu_ns;
} SiftCost;

static inline gboolean
sift_cost_is_some (SiftCost cost)
{
  return cost.n_samples > 0 || cost.off_cpu_ns > 0;
}

typedef struct
{
  SiftCost total;
  SiftCost *of_process; /* by place in the index */
  SiftCost *of_thread;
  guint32 n_sampled_processes; /* those with a selected sample */
  guint32 n_sampled_threads;
  guint32 n_active_processes; /* those with a selected sample or wait */
  guint32 n_active_threads;

  /* All processes of the index by falling cost, samples and time off the CPU, and then by id and lifetime. */
  guint32 *ranked_processes;
  /* Each process's `n_threads` threads in that order, starting at its `first_thread`. */
  guint32 *ranked_threads;
} SiftTaskCosts;

SiftTaskCosts *sift_task_costs_new (const SiftSelection *selection, guint32 event);
SiftTaskCosts *sift_task_costs_ref (SiftTaskCosts *self);
void sift_task_costs_unref (SiftTaskCosts *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (SiftTaskCosts, sift_task_costs_unref)
