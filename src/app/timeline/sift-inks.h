/* The timeline's colours, for the tracks and their legend alike. */

#pragma once

#include "analysis/sift-activity.h"
#include "app/timeline/sift-raster.h"

typedef struct
{
  SiftPixel tones[SIFT_N_TONES];
  SiftPixel alive;
  SiftPixel blocked;
  SiftPixel preempted;
  SiftPixel stripe; /* on that */
  SiftPixel mark;   /* tracepoints and renames */
  SiftPixel loss;
} SiftInks;

/* @color is a process's number in SiftOverview.colors, or SIFT_NONE for what is of no one process. */
SiftInks sift_inks_get (GtkWidget *widget, guint32 color, gboolean is_selected);
