/* What a drag or a key does to the ranges of time: SiftSpans that are disjoint and rising. */

#pragma once

#include "app/timeline/sift-timeline-geometry.h"

typedef enum
{
  SIFT_GRIP_NONE, /* a drag from here makes a new range */
  SIFT_GRIP_START,
  SIFT_GRIP_END,
  SIFT_GRIP_WHOLE,
} SiftGripKind;

typedef struct
{
  SiftGripKind kind;
  guint range;
} SiftGrip;

/* Where the pointer is, and what was in view then. */
typedef struct
{
  SiftTimeScale scale;
  double x;
} SiftPointer;

/* A range's ends can be gripped at any height, and all of it on the ruler. */
SiftGrip sift_ranges_find_grip (const GArray *ranges,
                                const SiftTimeScale *scale,
                                double x,
                                gboolean is_on_ruler);

/* New ranges: what a drag of @grip makes of @ranges. They may overlap. */
GArray *sift_ranges_drag (const GArray *ranges,
                          SiftSpan bounds,
                          SiftGrip grip,
                          SiftPointer from,
                          SiftPointer to);
/* New ranges: the last one's @part is a step further in @direction. The first step makes a range. */
GArray *sift_ranges_step (const GArray *ranges,
                          const SiftTimeScale *scale,
                          SiftSpan bounds,
                          SiftGripKind part,
                          int direction);
