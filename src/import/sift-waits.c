/* The kernel writes these, in this order. Only the switches are needed, and the tracepoints add to them.
 *
 *   sched:sched_switch sample ─► switch out ─► sched:sched_waking ─► sched:sched_wakeup ─► switch in */

#include "import/sift-waits.h"

/* Longer than a context switch takes. A sample that is this far inside a wait shows that the thread ran. */
#define SWITCH_NS 100000

typedef struct
{
  guint64 ran_ns; /* the first such sample of the open wait, or 0 */
  gboolean was_seen;
  gboolean is_out;
  gboolean was_preempted;
  SiftWait wait; /* the open one, or what is known of the next */
} Thread;

struct _SiftWaits
{
  SiftIndex *index;
  gboolean counts_from_start;
  GArray *threads;
};

static const SiftWait blank = { .stack_row = SIFT_NONE, .waker = SIFT_NONE, .cpu = SIFT_CPU_UNKNOWN };

SiftWaits *
sift_waits_new (SiftIndex *index, gboolean counts_from_start)
{
  SiftWaits *self = g_new0 (SiftWaits, 1);

  self->index = index;
  self->counts_from_start = counts_from_start;
  self->threads = sift_array_new (Thread);
  return self;
}

void
sift_waits_free (SiftWaits *self)
{
  g_array_unref (self->threads);
  g_free (self);
}

static Thread *
get_thread (SiftWaits *self, guint32 thread)
{
  while (G_UNLIKELY (self->threads->len <= thread))
    sift_array_add (self->threads, &(Thread){ .wait = blank });
  return sift_array_at (self->threads, Thread, thread);
}

static Thread *
get_thread_in (SiftWaits *self, guint32 state)
{
  return get_thread (self, sift_index_get_state (self->index, state)->thread);
}

/* For when the switch-in between two switch-outs was lost: nothing tells how long that wait was. */
static void
forget_open_wait (Thread *thread)
{
  if (thread->is_out)
    *thread = (Thread){ .was_seen = TRUE, .wait = blank };
}

void
sift_waits_note_row (SiftWaits *self, guint32 row)
{
  const SiftRows *rows = &self->index->rows;
  Thread *thread = get_thread_in (self, rows->state[row]);

  if (sift_index_get_event (self->index, rows->event[row])->is_sched_switch)
    {
      forget_open_wait (thread);
      thread->wait.stack_row = row;
      thread->was_preempted = FALSE;
    }
  else if (thread->is_out && thread->ran_ns == 0 && rows->time_ns[row] > thread->wait.start_ns + SWITCH_NS)
    thread->ran_ns = rows->time_ns[row];
  thread->was_seen = TRUE;
}

void
sift_waits_note_preemption (SiftWaits *self, guint32 state)
{
  get_thread_in (self, state)->was_preempted = TRUE;
}

void
sift_waits_switch_out (SiftWaits *self, guint64 time_ns, guint32 state, guint16 cpu, SiftWaitKind kind)
{
  Thread *thread = get_thread_in (self, state);

  forget_open_wait (thread);
  thread->was_seen = thread->is_out = TRUE;
  thread->wait.start_ns = time_ns;
  thread->wait.state = state;
  thread->wait.cpu = cpu;
  thread->wait.kind = thread->was_preempted ? SIFT_WAIT_PREEMPTED : kind;
}

static void
close_wait (SiftWaits *self, Thread *thread, guint64 time_ns)
{
  thread->wait.end_ns = time_ns;
  if (thread->wait.kind == SIFT_WAIT_PREEMPTED)
    thread->wait.waker = SIFT_NONE;
  if (thread->is_out && time_ns > thread->wait.start_ns &&
      (thread->ran_ns == 0 || time_ns <= thread->ran_ns + SWITCH_NS))
    sift_array_add (self->index->waits, &thread->wait);
  *thread = (Thread){ .was_seen = TRUE, .wait = blank };
}

void
sift_waits_switch_in (SiftWaits *self, guint64 time_ns, guint32 state)
{
  guint32 id = sift_index_get_state (self->index, state)->thread;
  Thread *thread = get_thread (self, id);

  if (!thread->was_seen && self->counts_from_start &&
      sift_index_get_thread (self->index, id)->start_ns == SIFT_TIME_BEFORE)
    sift_waits_switch_out (self, SIFT_TIME_BEFORE, state, SIFT_CPU_UNKNOWN, SIFT_WAIT_BLOCKED);
  close_wait (self, thread, time_ns);
}

void
sift_waits_wake (SiftWaits *self, guint64 time_ns, guint32 thread, guint32 waker)
{
  Thread *woken = get_thread (self, thread);

  /* The first counts: sched_waking runs in the waker, and sched_wakeup often on the woken thread's CPU.
   * A thread that is woken while it runs has no wait that it could explain. */
  if (woken->wait.waker == SIFT_NONE &&
      (woken->is_out || !woken->was_seen || woken->wait.stack_row != SIFT_NONE))
    {
      woken->wait.waker = waker;
      woken->wait.woken_ns = time_ns;
    }
}

void
sift_waits_finish (SiftWaits *self)
{
  GArray *waits = self->index->waits;
  guint n_kept = 0;

  /* The last switch-out of a thread that has exited is at its end, and so begins no wait. */
  for (guint32 id = 0; id < self->threads->len; id++)
    close_wait (self, get_thread (self, id),
                MIN (sift_index_get_thread (self->index, id)->end_ns, self->index->end_ns));

  for (guint i = 0; i < waits->len; i++)
    {
      SiftWait wait = g_array_index (waits, SiftWait, i);

      wait.start_ns = MAX (wait.start_ns, self->index->start_ns);
      if (wait.start_ns < wait.end_ns)
        g_array_index (waits, SiftWait, n_kept++) = wait;
    }
  g_array_set_size (waits, n_kept);
}
