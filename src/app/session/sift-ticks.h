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

typedef struct _SiftTicks SiftTicks;

/* Only states with samples count. @index and @state_is_sampled must outlive it. */
SiftTicks *sift_ticks_new (const SiftIndex *index, const guint8 *state_is_sampled, SiftFilter *filter);
void sift_ticks_free (SiftTicks *self);

SiftTick sift_ticks_get (const SiftTicks *self, SiftTask task);
/* A new filter in which @task's box is off if it was on, and otherwise on. Other boxes stay as they are,
 * and so do the terms that the user wrote, where that is possible. */
SiftFilter *sift_ticks_toggle (const SiftTicks *self, SiftTask task);
/* New filters in which @task's box is the only one that is on; and in which it is off, while all else that
 * passes still does. */
SiftFilter *sift_ticks_keep_only (const SiftTicks *self, SiftTask task);
SiftFilter *sift_ticks_exclude (const SiftTicks *self, SiftTask task);

/* Whether the term is about processes, threads or their names. */
gboolean sift_term_is_about_tasks (const SiftTerm *term);
SiftFilter *sift_filter_copy_without_tasks (SiftFilter *filter);
SiftFilter *sift_filter_copy_only_tasks (SiftFilter *filter);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (SiftTicks, sift_ticks_free)
