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

typedef enum
{
  SIFT_EMPHASIS_PALE,  /* what the filter leaves out */
  SIFT_EMPHASIS_MUTED, /* what it selects, while something else is lit */
  SIFT_EMPHASIS_STRONG,
  SIFT_EMPHASIS_LIT, /* the chosen function's, in a colour that no process has */
} SiftEmphasis;

/* @color is a process's number in SiftOverview.colors, or SIFT_NONE for what is of no one process. */
SiftInks sift_inks_get (GtkWidget *widget, guint32 color, SiftEmphasis emphasis);
