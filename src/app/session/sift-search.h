/* Finds tasks by what people type: a part of a name or id, or a pattern for a whole one. Case does not count,
 * and earlier names do. */

#pragma once

#include "app/session/sift-overview.h"

typedef enum
{
  SIFT_MATCH_NONE,
  SIFT_MATCH_THREAD,  /* the thread itself, but not its process */
  SIFT_MATCH_PROCESS, /* its process, which keeps all its threads */
} SiftMatch;

/* A SiftMatch for each thread, or NULL if @text is blank. */
guint8 *sift_search_threads (const SiftOverview *overview, const char *text);

/* The pattern for all that @text finds, but for case: itself, or "*text*". */
char *sift_search_dup_pattern (const char *text);
/* SiftFilters of one term that may keep just the tasks that @text finds, the plainest first. */
GPtrArray *sift_search_list_filters (const char *text);
