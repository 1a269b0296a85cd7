#include "cli/sift-watcher.h"

#include <pthread.h>
#include <semaphore.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdio.h>
#include <unistd.h>

/* A job that is done sooner shows nothing. */
#define TICK_NS 200000000L
#define CLEAR_LINE "\r\033[K"

static const int signals[] = { SIGINT, SIGTERM, SIGHUP };

struct _SiftWatcher
{
  SiftProgress *progress;
  pthread_t thread;
  gboolean is_running;
  atomic_bool should_stop;
  struct sigaction old_actions[G_N_ELEMENTS (signals)];
};

/* A signal handler can do no more than this. */
static sem_t wake_up;
static atomic_int interruption;

static void
on_signal (int number)
{
  interruption = number;
  sem_post (&wake_up);
}

static void
draw (SiftProgress *progress)
{
  const char *phase = sift_progress_get_phase (progress);
  double fraction = sift_progress_get_fraction (progress);

  if (phase != NULL && fraction >= 0)
    (void) fprintf (stderr, CLEAR_LINE "%s… %.0f %%", phase, fraction * 100);
  else if (phase != NULL)
    (void) fprintf (stderr, CLEAR_LINE "%s…", phase);
}

static void *
watch (void *data)
{
  SiftWatcher *self = data;
  gboolean can_draw = isatty (STDERR_FILENO) && g_strcmp0 (g_getenv ("TERM"), "dumb") != 0;
  gboolean has_drawn = FALSE;

  while (!self->should_stop)
    {
      struct timespec until;

      clock_gettime (CLOCK_REALTIME, &until);
      until.tv_sec += (until.tv_nsec + TICK_NS) / (long) SIFT_NS_PER_SECOND;
      until.tv_nsec = (until.tv_nsec + TICK_NS) % (long) SIFT_NS_PER_SECOND;
      if (sem_timedwait (&wake_up, &until) != 0 && can_draw)
        {
          draw (self->progress);
          has_drawn = TRUE;
        }
      if (interruption != 0)
        g_cancellable_cancel (sift_progress_get_cancellable (self->progress));
    }
  if (has_drawn)
    (void) fputs (CLEAR_LINE, stderr);
  return NULL;
}

SiftWatcher *
sift_watcher_start (SiftProgress *progress)
{
  /* A second signal ends the program at once, should the job be stuck. */
  struct sigaction action = { .sa_handler = on_signal, .sa_flags = (int) SA_RESETHAND };
  SiftWatcher *self = g_new0 (SiftWatcher, 1);

  self->progress = progress;
  sem_init (&wake_up, 0, 0);
  self->is_running = pthread_create (&self->thread, NULL, watch, self) == 0;
  for (gsize i = 0; i < G_N_ELEMENTS (signals); i++)
    {
      sigaction (signals[i], NULL, &self->old_actions[i]);
      if (self->is_running && self->old_actions[i].sa_handler != SIG_IGN)
        sigaction (signals[i], &action, NULL);
    }
  return self;
}

int
sift_watcher_stop (SiftWatcher *self)
{
  for (gsize i = 0; i < G_N_ELEMENTS (signals); i++)
    sigaction (signals[i], &self->old_actions[i], NULL);
  self->should_stop = TRUE;
  sem_post (&wake_up);
  if (self->is_running)
    pthread_join (self->thread, NULL);
  g_free (self);
  return interruption;
}
