/* A process or a thread, which the sidebar and the timeline mostly treat alike. */

#pragma once

#include "analysis/sift-task-costs.h"

typedef struct
{
  SiftKey key; /* SIFT_KEY_PID or SIFT_KEY_TID */
  guint32 id;  /* its place in the index */
} SiftTask;

static inline SiftTask
sift_task_for_process (guint32 process)
{
  return (SiftTask){ SIFT_KEY_PID, process };
}

static inline SiftTask
sift_task_for_thread (guint32 thread)
{
  return (SiftTask){ SIFT_KEY_TID, thread };
}

static inline gboolean
sift_task_is_process (SiftTask self)
{
  return self.key == SIFT_KEY_PID;
}

/* Itself, or the thread's process. */
guint32 sift_task_get_process (SiftTask self, const SiftIndex *index);
/* Itself, or the process's main thread. */
guint32 sift_task_get_thread (SiftTask self, const SiftIndex *index);
SiftCost sift_task_get_cost (SiftTask self, const SiftTaskCosts *costs);
/* A process lives as long as any of its threads. */
SiftSpan sift_task_get_lifetime (SiftTask self, const SiftIndex *index);

/* These are all printable text. */
char *sift_task_dup_name (SiftTask self, const SiftIndex *index);  /* "myApp" */
char *sift_task_dup_id (SiftTask self, const SiftIndex *index);    /* "4711", or "4711@2" if it is reused */
char *sift_task_dup_title (SiftTask self, const SiftIndex *index); /* "myApp (4711)" */
/* The latest few, oldest first. Empty if it only ever had one name. */
char *sift_task_dup_earlier_names (SiftTask self, const SiftIndex *index);
