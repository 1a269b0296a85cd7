/* A filter as check boxes, and a click on a box as a new filter.
 *
 * If the filter says nothing of tasks, no box is ticked and everything is shown. Otherwise a box tells
 * whether all, some or none of its task's samples pass, time aside. */

#pragma once

#include "app/session/sift-task.h"

typedef enum
{
  SIFT_TICK_OFF,
  SIFT_TICK_MIXED,
  SIFT_TICK_ON,
} SiftTick;

typedef enum
{
  SIFT_CHANGE_TICK,
  SIFT_CHANGE_UNTICK,
  SIFT_CHANGE_ONLY,    /* these boxes go on, and all others off */
  SIFT_CHANGE_EXCLUDE, /* these go off, and all else that passes still does */
} SiftTickChange;

typedef struct _SiftTicks SiftTicks;

/* Only states with samples count. @index and @state_is_sampled must outlive it. */
SiftTicks *sift_ticks_new (const SiftIndex *index, const guint8 *state_is_sampled, SiftFilter *filter);
void sift_ticks_free (SiftTicks *self);

SiftTick sift_ticks_get (const SiftTicks *self, SiftTask task);
/* A short new filter in which the boxes that @threads marks, a byte for each thread, have changed. Other
 * boxes stay as they are, and so do the terms that the user wrote, where that is possible. @hints is NULL, or
 * SiftFilters that may be a better way to say "these". */
SiftFilter *sift_ticks_change (const SiftTicks *self,
                               const guint8 *threads,
                               SiftTickChange change,
                               GPtrArray *hints);
/* The same for one box, which goes off if it was on, and otherwise on. */
SiftFilter *sift_ticks_toggle (const SiftTicks *self, SiftTask task);
/* New filters in which @task's box is the only one that is on; and in which it is off, while all else that
 * passes still does. */
SiftFilter *sift_ticks_keep_only (const SiftTicks *self, SiftTask task);
SiftFilter *sift_ticks_exclude (const SiftTicks *self, SiftTask task);

/* The filter with names in place of all its ids if those select the same samples, and otherwise as it is. */
SiftFilter *sift_ticks_prefer_names (const SiftTicks *self);

/* Whether the term is about processes, threads or their names. */
gboolean sift_term_is_about_tasks (const SiftTerm *term);
SiftFilter *sift_filter_copy_without_tasks (SiftFilter *filter);
SiftFilter *sift_filter_copy_only_tasks (SiftFilter *filter);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (SiftTicks, sift_ticks_free)
