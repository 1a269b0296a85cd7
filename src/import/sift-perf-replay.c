#include "import/sift-perf-replay.h"

#include "import/sift-waits.h"
#include "util/sift-sort.h"

typedef struct
{
  SiftTasks *tasks;
  SiftWaits *waits;
  GArray *switches;
  gboolean switches_tell_preemption; /* since Linux 4.17 */
  gboolean has_losses;
} Replay;

static void
apply_scheduling (const Replay *replay, const SiftChange *change, guint64 time_ns)
{
  guint32 state, woken;

  /* The idle task does not wait, and a tid of -1 is that of a thread which is all but gone. */
  if (change->task.tid <= 0 && change->kind != SIFT_CHANGE_WAKE)
    return;
  state = sift_tasks_touch (replay->tasks, time_ns, change->task);

  if (change->kind == SIFT_CHANGE_SWITCH_OUT)
    sift_waits_switch_out (replay->waits, time_ns, state, change->cpu,
                           change->switch_.is_preempted ? SIFT_WAIT_PREEMPTED : SIFT_WAIT_BLOCKED);
  else if (change->kind == SIFT_CHANGE_SWITCH_IN)
    sift_waits_switch_in (replay->waits, time_ns, state);
  else if (change->kind == SIFT_CHANGE_PREEMPTION && !replay->switches_tell_preemption)
    sift_waits_note_preemption (replay->waits, state);
  else if (change->kind == SIFT_CHANGE_WAKE &&
           (woken = sift_tasks_find_tid (replay->tasks, change->wake.tid)) != SIFT_NONE)
    sift_waits_wake (replay->waits, time_ns, woken,
                     change->wake.is_by_interrupt ? SIFT_WAKER_INTERRUPT : state);
}

static void
add_switch (const Replay *replay, const SiftChange *change, guint64 time_ns)
{
  SiftSwitch added = { time_ns, .cpu = change->cpu, .is_out = change->kind == SIFT_CHANGE_SWITCH_OUT,
                       .is_preempted = change->switch_.is_preempted };

  if (change->task.tid <= 0 && change->switch_.other.tid <= 0)
    return;
  added.state = change->task.tid > 0 ? sift_tasks_touch (replay->tasks, time_ns, change->task)
                                     : sift_tasks_peek (replay->tasks, change->task);
  added.other_state = sift_tasks_peek (replay->tasks, change->switch_.other);
  sift_array_add (replay->switches, &added);
}

static void
apply_change (const Replay *replay, const SiftChange *change, guint64 time_ns)
{
  SiftTasks *tasks = replay->tasks;

  switch (change->kind)
    {
    case SIFT_CHANGE_FORK:
      sift_tasks_fork (tasks, time_ns, change->task, change->fork.parent, change->fork.copies_maps);
      break;
    case SIFT_CHANGE_RENAME:
      sift_tasks_rename (tasks, time_ns, change->task, change->rename.name, change->rename.kind);
      break;
    case SIFT_CHANGE_EXIT:
      sift_tasks_exit (tasks, time_ns, change->task);
      break;
    case SIFT_CHANGE_MAP:
      sift_tasks_map (tasks, change->task, &change->map);
      break;
    case SIFT_CHANGE_KERNEL_MAP:
      sift_tasks_map_kernel (tasks, time_ns, &change->map);
      break;
    case SIFT_CHANGE_LOSS:
    case SIFT_CHANGE_LOSS_TOTAL:
      if (change->kind == SIFT_CHANGE_LOSS || !replay->has_losses)
        sift_tasks_add_loss (tasks, time_ns, change->task, change->cpu, change->n_lost);
      break;
    case SIFT_CHANGE_SWITCH_OUT:
    case SIFT_CHANGE_SWITCH_IN:
      add_switch (replay, change, time_ns);
      G_GNUC_FALLTHROUGH;
    default:
      apply_scheduling (replay, change, time_ns);
    }
}

static guint32 *
order_changes (const GArray *changes, gboolean by_time)
{
  guint32 *order = sift_new_indices (changes->len);
  g_autofree guint64 *times_ns = g_new (guint64, changes->len + 1);

  for (guint i = 0; i < changes->len; i++)
    times_ns[i] = by_time ? g_array_index (changes, SiftChange, i).time_ns : 0;
  sift_sort_indices (order, changes->len, times_ns);
  return order;
}

static gboolean
comes_before (const SiftChange *change, const SiftRows *rows, guint32 row, gboolean by_time)
{
  if (by_time && change->time_ns != rows->time_ns[row])
    return change->time_ns < rows->time_ns[row];
  return change->position < rows->position[row];
}

void
sift_perf_replay (SiftIndex *index, const GArray *changes, gboolean by_time, guint n_jobs)
{
  g_autoptr (SiftTasks) tasks = sift_tasks_new (index);
  g_autoptr (SiftWaits) waits = sift_waits_new (index, TRUE);
  Replay replay = { tasks, waits, index->switches };
  g_autofree guint32 *order = order_changes (changes, by_time);
  SiftRows *rows = &index->rows;
  guint64 latest_sample_ns = 0;
  guint32 row = 0;

  for (guint i = 0; i < changes->len; i++)
    {
      const SiftChange *change = sift_array_at (changes, SiftChange, i);

      replay.switches_tell_preemption |=
          change->kind == SIFT_CHANGE_SWITCH_OUT && change->switch_.is_preempted;
      replay.has_losses |= change->kind == SIFT_CHANGE_LOSS;
    }

  if (by_time)
    g_free (sift_index_sort_rows (index, n_jobs));
  for (guint i = 0; i <= changes->len; i++)
    {
      const SiftChange *change = i < changes->len ? sift_array_at (changes, SiftChange, order[i]) : NULL;

      for (; row < rows->count && (change == NULL || !comes_before (change, rows, row, by_time)); row++)
        {
          sift_tasks_place_row (tasks, row,
                                (SiftTaskId){ (gint32) rows->state[row], (gint32) rows->space[row] });
          sift_waits_note_row (waits, row);
          latest_sample_ns = MAX (latest_sample_ns, rows->time_ns[row]);
        }
      if (change != NULL)
        apply_change (&replay, change, by_time ? change->time_ns : latest_sample_ns);
    }
  sift_tasks_finish (tasks);
  sift_waits_finish (waits);
  if (!by_time)
    g_free (sift_index_sort_rows (index, n_jobs));
  sift_index_finish (index);
}
