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
