#include "app/session/sift-work.h"

#include <sys/resource.h>
#include <unistd.h>

/* With a worker on every CPU, the window would have to queue for one. */
#define WORKER_NICENESS 5

typedef struct
{
  SiftWork work;
  gpointer input;
} Request;

static void
run_request (GTask *task, gpointer source, gpointer data, GCancellable *cancellable)
{
  Request *request = data;
  GError *error = NULL;
  gpointer result = NULL;

  /* On Linux this is for the one thread, and for those that it starts. */
  setpriority (PRIO_PROCESS, (id_t) gettid (),
               getpriority (PRIO_PROCESS, (id_t) getpid ()) + WORKER_NICENESS);
  if (!g_cancellable_set_error_if_cancelled (cancellable, &error))
    result = request->work.run (request->input, &error);
  /* Here and not with the task: it may hold the last reference to something large. */
  request->work.free_input (request->input);

  if (result != NULL)
    g_task_return_pointer (task, result, request->work.free_result);
  else
    g_task_return_error (task, error);
}

void
sift_work_async (const SiftWork *work,
                 gpointer input,
                 GCancellable *cancellable,
                 GAsyncReadyCallback callback,
                 gpointer user_data)
{
  g_autoptr (GTask) task = g_task_new (NULL, cancellable, callback, user_data);
  Request request = { *work, input };

  g_task_set_task_data (task, g_memdup2 (&request, sizeof request), g_free);
  g_task_run_in_thread (task, run_request);
}

gpointer
sift_work_finish (GAsyncResult *result, GError **error)
{
  return g_task_propagate_pointer (G_TASK (result), error);
}

static gpointer
do_nothing (gpointer input, GError **error)
{
  return input;
}

void
sift_work_discard (gpointer data, GDestroyNotify free_data)
{
  sift_work_async (&(SiftWork){ do_nothing, free_data }, data, NULL, NULL, NULL);
}

GCancellable *
sift_work_renew (GCancellable **slot)
{
  sift_work_stop (slot);
  *slot = g_cancellable_new ();
  return *slot;
}

void
sift_work_stop (GCancellable **slot)
{
  g_cancellable_cancel (*slot);
  g_clear_object (slot);
}
