/* The second half of indexing a perf.data. Each CPU's buffer is written in turn, so the file's order is not
 * that of time: samples and changes are sorted first, and only then given to sift-tasks. */

#pragma once

#include "import/sift-tasks.h"

typedef enum
{
  SIFT_CHANGE_FORK,
  SIFT_CHANGE_RENAME,
  SIFT_CHANGE_EXIT,
  SIFT_CHANGE_MAP,
  SIFT_CHANGE_KERNEL_MAP,
  SIFT_CHANGE_SWITCH_OUT,
  SIFT_CHANGE_SWITCH_IN,
  SIFT_CHANGE_PREEMPTION, /* as a sched:sched_switch sample tells it */
  SIFT_CHANGE_WAKE,
  SIFT_CHANGE_LOSS,
  SIFT_CHANGE_LOSS_TOTAL, /* since 6.1, perf ends a file by stating its losses again */
} SiftChangeKind;

typedef struct
{
  guint64 time_ns;
  guint64 position;
  SiftTaskId task;
  SiftChangeKind kind;
  guint16 cpu;
  union
  {
    struct
    {
      SiftTaskId parent;
      gboolean copies_maps;
    } fork;
    struct
    {
      guint32 name;
      SiftRenameKind kind;
    } rename;
    struct
    {
      gint32 tid;
      gboolean is_by_interrupt;
    } wake;
    struct
    {
      SiftTaskId other;
      gboolean is_preempted;
    } switch_;
    SiftMap map;
    guint64 n_lost;
  };
} SiftChange;

/* Until the replay gives a row its state and space, those two columns hold its task. */
static inline void
sift_perf_replay_park_task (SiftRows *rows, guint32 row, SiftTaskId task)
{
  rows->state[row] = (guint32) task.pid;
  rows->space[row] = (guint32) task.tid;
}

/* Finishes @index, whose rows are in file order, as @changes are. Unless @by_time, they take effect in that
 * order. */
void sift_perf_replay (SiftIndex *index, const GArray *changes, gboolean by_time, guint n_jobs);
