/* Draws a track's graph: all that happened in it, with the selected part strong. */

#pragma once

#include <gtk/gtk.h>

#include "app/timeline/sift-time-axis.h"
#include "app/timeline/sift-track.h"

typedef enum
{
  SIFT_PAINT_SAMPLES = 1 << 0, /* with the lifetime, waits and renames */
  SIFT_PAINT_TRACEPOINTS = 1 << 1,
  SIFT_PAINT_LOSSES = 1 << 2,
  SIFT_PAINT_TIMELESS = 1 << 3, /* as if the filter said nothing of time */
} SiftPaintParts;

/* It is as wide as @scale, and @height high from @y. */
void sift_paint_track (GtkWidget *widget,
                       GtkSnapshot *snapshot,
                       SiftTimeAxis *axis,
                       const SiftTimeScale *scale,
                       const SiftTrack *track,
                       SiftPaintParts parts,
                       int y,
                       int height);
