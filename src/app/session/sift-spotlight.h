/* What the user is looking at, which the views and the timeline show to one another. It filters nothing.
 *
 *   "function-changed"  another function is chosen, or none
 *   "pointed"           the pointer is on other samples of the timeline, or on none
 *   "notify::grouping"  "none", "process", "thread" or "cpu": what call trees are grouped by */

#pragma once

#include "analysis/sift-call-tree.h"
#include "analysis/sift-function-key.h"

#define SIFT_TYPE_SPOTLIGHT (sift_spotlight_get_type ())
G_DECLARE_FINAL_TYPE (SiftSpotlight, sift_spotlight, SIFT, SPOTLIGHT, GObject)

SiftSpotlight *sift_spotlight_new (void);

/* NULL for none, in both. */
const SiftFunctionKey *sift_spotlight_get_function (SiftSpotlight *self);
void sift_spotlight_set_function (SiftSpotlight *self, const SiftFunctionKey *function);

/* The line of that function that the user last asked to see, or 0. Setting it emits nothing. */
guint32 sift_spotlight_get_line (SiftSpotlight *self);
void sift_spotlight_set_line (SiftSpotlight *self, guint32 line);

/* The guint32 rows of the index whose stacks are pointed at, or NULL. It keeps a reference to @rows. */
const GArray *sift_spotlight_get_pointed (SiftSpotlight *self);
void sift_spotlight_point (SiftSpotlight *self, GArray *rows);

/* Sets the grouping in @options. */
void sift_spotlight_group (SiftSpotlight *self, SiftCallTreeOptions *options);
