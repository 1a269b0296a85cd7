/* What the timeline says of one place in a track. */

#pragma once

#include "app/timeline/sift-track.h"
#include "model/sift-stack-set.h"

typedef struct
{
  const SiftTrack *track; /* NULL on the ruler, which has only tracepoints and losses */
  SiftSpan pixel;
  SiftSpan nearby; /* counts too for what is narrow, if the pixel itself has none of it */
} SiftSpot;

/* Lines of Pango markup. A sample or wait that is alone there gets its stack, if @stacks is not NULL and has
 * it. */
char *sift_spot_describe (const SiftSpot *spot, const SiftLayer *whole, const SiftStackSet *stacks);
