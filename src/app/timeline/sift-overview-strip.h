/* All samples over the whole recording, with a frame around what the timeline shows. Dragging the frame pans,
 * dragging elsewhere zooms in there, and a click goes there. */

#pragma once

#include <gtk/gtk.h>

#include "app/timeline/sift-time-axis.h"

#define SIFT_TYPE_OVERVIEW_STRIP (sift_overview_strip_get_type ())
G_DECLARE_FINAL_TYPE (SiftOverviewStrip, sift_overview_strip, SIFT, OVERVIEW_STRIP, GtkWidget)

/* Call it once, before the widget is shown. */
void sift_overview_strip_attach (SiftOverviewStrip *self, SiftTimeAxis *axis);
