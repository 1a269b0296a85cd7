/* Fills `threads`, `comms` and `comm_threads` as their rows are first needed. */

#pragma once

#include "export/sift-sqlite-database.h"

typedef struct _SiftSqlTasks SiftSqlTasks;

typedef struct
{
  guint32 thread;
  guint32 comm; /* the name that its process got at its exec */
} SiftSqlTask;

SiftSqlTasks *sift_sql_tasks_new (SiftDatabase *database, const SiftWriting *writing);
void sift_sql_tasks_free (SiftSqlTasks *self);

SiftSqlTask sift_sql_tasks_use (SiftSqlTasks *self, guint32 state);
/* The thread's own name, as an id of `comms`. */
guint32 sift_sql_tasks_use_name (SiftSqlTasks *self, guint32 state);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (SiftSqlTasks, sift_sql_tasks_free)
