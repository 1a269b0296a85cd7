#include "util/sift-parallel.h"

#include <pthread.h>
#include <stdatomic.h>
#include <sys/resource.h>

/* A thread reserves addresses for its stack and for a heap, whose making takes twice its size. */
#define ADDRESSES_FOR_A_WORKER ((rlim_t) 256 << 20)

typedef struct
{
  atomic_uint next_item;
  guint n_items;
  SiftParallelFunc func;
  gpointer user_data;
} Loop;

guint
sift_parallel_count_workers (guint n_jobs)
{
  guint n_wanted = n_jobs > 0 ? n_jobs : g_get_num_processors ();
  struct rlimit cap = { RLIM_INFINITY };

  getrlimit (RLIMIT_AS, &cap);
  return (guint) CLAMP (cap.rlim_cur / ADDRESSES_FOR_A_WORKER, 1, n_wanted);
}

static void *
work (void *data)
{
  Loop *loop = data;
  guint item;

  while ((item = atomic_fetch_add (&loop->next_item, 1)) < loop->n_items)
    loop->func (item, loop->user_data);
  return NULL;
}

void
sift_parallel_for (guint n_items, guint n_jobs, SiftParallelFunc func, gpointer user_data)
{
  Loop loop = { .n_items = n_items, .func = func, .user_data = user_data };
  guint n_workers = MIN (sift_parallel_count_workers (n_jobs), n_items);
  g_autofree pthread_t *threads = g_new (pthread_t, n_workers);
  guint n_started = 0;

  /* A thread that cannot be started only leaves more for the others. */
  while (n_started + 1 < n_workers && pthread_create (&threads[n_started], NULL, work, &loop) == 0)
    n_started++;
  work (&loop);
  for (guint i = 0; i < n_started; i++)
    pthread_join (threads[i], NULL);
}
