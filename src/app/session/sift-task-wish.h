/* Which tasks are to pass, and the few terms that make a filter say so. */

#pragma once

#include "model/sift-filter.h"

/* The arrays have a byte for each state. */
typedef struct
{
  const SiftIndex *index;
  const guint8 *is_sampled;
  const guint8 *counts; /* the others may pass or not */
  const guint8 *is_wanted;
} SiftTaskWish;

/* Adds terms to @filter: names where those mean the same, and otherwise ids. With @is_first_tick, @filter is
 * taken to keep nothing so far. FALSE if adding is not enough. Ids cannot tell apart the times when a thread
 * had different names, so a thread that is partly wanted may then be kept whole. */
gboolean sift_task_wish_mend (const SiftTaskWish *self, SiftFilter *filter, gboolean is_first_tick);

/* A copy of @filter without the terms that are only about @threads, a byte for each thread, or about their
 * processes if all threads of those are to be alike. */
SiftFilter *sift_task_wish_forget (const SiftTaskWish *self, SiftFilter *filter, const guint8 *threads);
