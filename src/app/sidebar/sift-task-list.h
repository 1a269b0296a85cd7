/* The lines for processes and threads: as much of an outline as is unfolded. A box and a cost stand for all
 * that is listed under their line. It follows the session's search. */

#pragma once

#include "app/sidebar/sift-checklist.h"
#include "app/sidebar/sift-outline.h"

#define SIFT_TYPE_TASK_LIST (sift_task_list_get_type ())
G_DECLARE_FINAL_TYPE (SiftTaskList, sift_task_list, SIFT, TASK_LIST, SiftChecklist)

SiftTaskList *sift_task_list_new (SiftSession *session);
void sift_task_list_set_grouping (SiftTaskList *self, SiftGrouping grouping);
guint32 sift_task_list_count_processes (SiftTaskList *self);

/* These change the boxes of all that is listed, folded or not. @search is the text that found it. */
void sift_task_list_tick_all (SiftTaskList *self, const char *search);
void sift_task_list_tick_none (SiftTaskList *self);
void sift_task_list_keep_matches (SiftTaskList *self, const char *search);
