#pragma once

#include "export/sift-sqlite-tasks.h"

/* Fills `context_switches`. */
gboolean sift_sql_switches_write (SiftDatabase *database,
                                  SiftSqlTasks *tasks,
                                  const SiftWriting *writing,
                                  GError **error);
