/* The ruler and the tracks under the ranges of time, with their tooltips, menu and cursor. */

#pragma once

#include <gtk/gtk.h>

#include "app/timeline/sift-time-axis.h"
#include "app/timeline/sift-track-list.h"

#define SIFT_TYPE_TIME_CANVAS (sift_time_canvas_get_type ())
G_DECLARE_FINAL_TYPE (SiftTimeCanvas, sift_time_canvas, SIFT, TIME_CANVAS, GtkWidget)

/* Call it once, before the widget is shown. */
void sift_time_canvas_attach (SiftTimeCanvas *self, SiftTimeAxis *axis, SiftTrackList *list);
