/* Follows processes and threads through what happens to them, in time order, and fills an index's tables
 * of tasks, names and address spaces. A time of 0 is "before the recording". */

#pragma once

#include "model/sift-index.h"

typedef struct _SiftTasks SiftTasks;

typedef struct
{
  gint32 pid;
  gint32 tid;
} SiftTaskId;

typedef enum
{
  SIFT_RENAME_PLAIN,
  SIFT_RENAME_EXEC,
  SIFT_RENAME_MAYBE_EXEC, /* kernels before 3.16 do not say */
} SiftRenameKind;

SiftTasks *sift_tasks_new (SiftIndex *index);
void sift_tasks_free (SiftTasks *self);

void sift_tasks_fork (SiftTasks *self,
                      guint64 time_ns,
                      SiftTaskId id,
                      SiftTaskId parent,
                      gboolean copies_maps);
void sift_tasks_rename (SiftTasks *self, guint64 time_ns, SiftTaskId id, guint32 name, SiftRenameKind kind);
void sift_tasks_exit (SiftTasks *self, guint64 time_ns, SiftTaskId id);
void sift_tasks_map (SiftTasks *self, SiftTaskId id, const SiftMap *map);
void sift_tasks_map_kernel (SiftTasks *self, guint64 time_ns, const SiftMap *map);
/* Notes that the thread did something, and returns its state. */
guint32 sift_tasks_touch (SiftTasks *self, guint64 time_ns, SiftTaskId id);
/* The state of a thread that another's record mentions, or SIFT_NONE if it has no name. */
guint32 sift_tasks_peek (SiftTasks *self, SiftTaskId id);
/* The latest thread with this tid, or SIFT_NONE. */
guint32 sift_tasks_find_tid (SiftTasks *self, gint32 tid);
void sift_tasks_add_loss (SiftTasks *self, guint64 time_ns, SiftTaskId id, guint16 cpu, guint64 n_lost);
/* Sets the state and address space of @row, whose time and mode are set. */
void sift_tasks_place_row (SiftTasks *self, guint32 row, SiftTaskId id);
/* Call after the last of these. */
void sift_tasks_finish (SiftTasks *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (SiftTasks, sift_tasks_free)
