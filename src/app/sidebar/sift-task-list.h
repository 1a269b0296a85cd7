/* The sidebar's lines: processes by cost, each followed by its threads if it is expanded. Tasks with no
 * sample in the whole file are left out, and so is a process's only thread. */

#pragma once

#include "app/session/sift-session.h"
#include "app/widgets/sift-slots.h"

#define SIFT_TYPE_TASK_LIST (sift_task_list_get_type ())
G_DECLARE_FINAL_TYPE (SiftTaskList, sift_task_list, SIFT, TASK_LIST, GObject)

typedef struct
{
  SiftTask task;
  gboolean can_expand;
  gboolean is_expanded;
} SiftTaskLine;

SiftTaskList *sift_task_list_new (SiftSession *session);
SiftSession *sift_task_list_get_session (SiftTaskList *self);
/* One for each line. */
SiftSlots *sift_task_list_get_slots (SiftTaskList *self);
/* Those that the lines are ranked by. */
const SiftTaskCosts *sift_task_list_get_costs (SiftTaskList *self);
/* NULL past the end. */
const SiftTaskLine *sift_task_list_get_line (SiftTaskList *self, guint position);

/* Keeps tasks with @text in an id or in any name they had. A process that matches keeps all its threads. */
void sift_task_list_search (SiftTaskList *self, const char *text);
void sift_task_list_set_expanded (SiftTaskList *self, guint32 process, gboolean is_expanded);
