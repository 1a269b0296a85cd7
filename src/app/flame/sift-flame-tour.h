/* Where the user is in a flame graph: the widened node with its history, and the chosen one. Both are kept as
 * paths. So they outlast a change of the filter, and come back when a filter that dropped them is undone. */

#pragma once

#include "analysis/sift-flame-path.h"
#include "app/session/sift-trail.h"

typedef struct
{
  SiftFlameGraph *graph; /* NULL before the first */
  guint32 widened;
  guint32 chosen; /* or SIFT_NONE */
  SiftTrail *trail;
  SiftFlamePath *chosen_path;
} SiftFlameTour;

void sift_flame_tour_init (SiftFlameTour *self);
void sift_flame_tour_clear (SiftFlameTour *self);

/* It starts over if @graph has another direction or grouping, and then returns TRUE. */
gboolean sift_flame_tour_set_graph (SiftFlameTour *self, SiftFlameGraph *graph);
void sift_flame_tour_widen (SiftFlameTour *self, guint32 node);
/* @direction is -1 for back and 1 for forward. */
void sift_flame_tour_step (SiftFlameTour *self, int direction);
void sift_flame_tour_choose (SiftFlameTour *self, guint32 node);
