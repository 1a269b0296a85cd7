#include "import/sift-perf-replay.h"

#include "util/sift-sort.h"

static void
apply_change (SiftTasks *tasks, const SiftChange *change, guint64 time_ns)
{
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
sift_perf_replay (SiftIndex *index, const GArray *changes, gboolean by_time)
{
  g_autoptr (SiftTasks) tasks = sift_tasks_new (index);
  g_autofree guint32 *order = order_changes (changes, by_time);
  SiftRows *rows = &index->rows;
  guint64 latest_sample_ns = 0;
  guint32 row = 0;

  if (by_time)
    g_free (sift_rows_sort (rows));
  for (guint i = 0; i <= changes->len; i++)
    {
      const SiftChange *change = i < changes->len ? sift_array_at (changes, SiftChange, order[i]) : NULL;

      for (; row < rows->count && (change == NULL || !comes_before (change, rows, row, by_time)); row++)
        {
          sift_tasks_place_row (tasks, row,
                                (SiftTaskId){ (gint32) rows->state[row], (gint32) rows->space[row] });
          latest_sample_ns = MAX (latest_sample_ns, rows->time_ns[row]);
        }
      if (change != NULL)
        apply_change (tasks, change, by_time ? change->time_ns : latest_sample_ns);
    }
  if (!by_time)
    g_free (sift_rows_sort (rows));

  sift_tasks_finish (tasks);
  sift_index_finish (index);
}
