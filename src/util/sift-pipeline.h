/* A stream of batches that are begun one at a time, worked on side by side, and ended one at a time in the
 * order in which they were begun. The three steps of different batches overlap. */

#pragma once

#include "util/sift-common.h"

typedef struct
{
  gsize batch_size;           /* batches start as zeros, and are used again and again */
  GDestroyNotify clear_batch; /* it may get one that was never begun */

  gboolean (*begin) (gpointer batch, gpointer user_data); /* FALSE if nothing is left */
  void (*work) (gpointer batch, gpointer user_data);
  gboolean (*end) (gpointer batch, gpointer user_data); /* FALSE drops all later batches */
} SiftPipeline;

/* Returns when no step runs any more. The calling thread is one of the workers. */
void sift_pipeline_run (const SiftPipeline *self, guint n_jobs, gpointer user_data);
