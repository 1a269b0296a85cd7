#include "util/sift-pipeline.h"

#include <pthread.h>

#include "util/sift-parallel.h"

typedef struct
{
  const SiftPipeline *steps;
  gpointer user_data;
  guint8 *batches; /* a ring */
  guint n_batches;

  pthread_mutex_t lock; /* for all that follows */
  pthread_cond_t changed;
  guint8 *is_worked; /* for each batch */
  guint64 n_begun;
  guint64 n_ended;
  gboolean is_beginning;
  gboolean is_ending;
  gboolean is_dry;
  gboolean is_stopped;
} Run;

static gpointer
get_batch (const Run *run, guint64 number)
{
  return run->batches + number % run->n_batches * run->steps->batch_size;
}

/* These two are called with the lock, and let go of it meanwhile. */
static void
end_oldest (Run *run)
{
  guint64 number = run->n_ended;
  gboolean goes_on;

  run->is_ending = TRUE;
  pthread_mutex_unlock (&run->lock);
  goes_on = run->steps->end (get_batch (run, number), run->user_data);
  pthread_mutex_lock (&run->lock);
  run->is_ending = run->is_worked[number % run->n_batches] = FALSE;
  run->is_stopped = !goes_on;
  run->n_ended++;
  pthread_cond_broadcast (&run->changed);
}

static void
work_on_next (Run *run)
{
  guint64 number = run->n_begun;
  gboolean has_work;

  run->is_beginning = TRUE;
  pthread_mutex_unlock (&run->lock);
  has_work = run->steps->begin (get_batch (run, number), run->user_data);
  pthread_mutex_lock (&run->lock);
  run->is_beginning = FALSE;
  run->is_dry = !has_work;
  pthread_cond_broadcast (&run->changed);
  if (!has_work)
    return;

  run->n_begun++;
  pthread_mutex_unlock (&run->lock);
  run->steps->work (get_batch (run, number), run->user_data);
  pthread_mutex_lock (&run->lock);
  run->is_worked[number % run->n_batches] = TRUE;
}

static void
run_worker (guint worker, gpointer data)
{
  Run *run = data;

  pthread_mutex_lock (&run->lock);
  while (!run->is_stopped && !(run->is_dry && run->n_ended == run->n_begun))
    if (!run->is_ending && run->is_worked[run->n_ended % run->n_batches])
      end_oldest (run);
    else if (!run->is_beginning && !run->is_dry && run->n_begun - run->n_ended < run->n_batches)
      work_on_next (run);
    else
      pthread_cond_wait (&run->changed, &run->lock);
  pthread_mutex_unlock (&run->lock);
}

void
sift_pipeline_run (const SiftPipeline *self, guint n_jobs, gpointer user_data)
{
  guint n_workers = sift_parallel_count_workers (n_jobs);
  guint n_batches = n_workers > 1 ? n_workers + 2 : 1;
  g_autofree guint8 *batches = g_malloc0_n (n_batches, self->batch_size);
  g_autofree guint8 *is_worked = g_new0 (guint8, n_batches);
  Run run = { self,     user_data, batches, n_batches, PTHREAD_MUTEX_INITIALIZER, PTHREAD_COND_INITIALIZER,
              is_worked };

  sift_parallel_for (n_workers, n_workers, run_worker, &run);
  for (guint i = 0; i < n_batches; i++)
    self->clear_batch (get_batch (&run, i));
}
