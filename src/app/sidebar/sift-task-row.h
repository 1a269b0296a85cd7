/* Shows whichever line is at one position of a SiftTaskList. */

#pragma once

#include <gtk/gtk.h>

#include "app/sidebar/sift-task-list.h"

#define SIFT_TYPE_TASK_ROW (sift_task_row_get_type ())
G_DECLARE_FINAL_TYPE (SiftTaskRow, sift_task_row, SIFT, TASK_ROW, GtkBox)

GtkWidget *sift_task_row_new (SiftTaskList *list);
void sift_task_row_set_position (SiftTaskRow *self, guint position);

void sift_task_row_toggle (SiftTaskRow *self);
/* Does nothing unless it is a process with several threads. */
void sift_task_row_set_expanded (SiftTaskRow *self, gboolean is_expanded);
