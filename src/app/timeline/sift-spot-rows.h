/* The stacks that a place in the timeline stands for. */

#pragma once

#include "app/session/sift-slice.h"
#include "app/timeline/sift-spot-text.h"

/* The guint32 rows of the selected samples at @spot, or if the event is a kind of wait, those that have the
 * stacks of the selected waits there. NULL if there are none. */
GArray *sift_spot_list_rows (const SiftSpot *spot, const SiftSlice *slice);
