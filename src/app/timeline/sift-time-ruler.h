/* Ticks and their times, counted from the first sample, above the tracks. It also has all tracepoints and
 * losses. */

#pragma once

#include <gtk/gtk.h>

#include "app/timeline/sift-time-axis.h"

#define SIFT_TYPE_TIME_RULER (sift_time_ruler_get_type ())
G_DECLARE_FINAL_TYPE (SiftTimeRuler, sift_time_ruler, SIFT, TIME_RULER, GtkWidget)

/* Call it once, before the widget is shown. */
void sift_time_ruler_attach (SiftTimeRuler *self, SiftTimeAxis *axis);
