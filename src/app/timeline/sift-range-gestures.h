#pragma once

#include <gtk/gtk.h>

#include "app/timeline/sift-time-axis.h"

/* Lets people choose ranges of time on @widget by pointer and keys, and drag the edge of its labels. It is
 * drawn by
 * @axis, with the ruler at its top. */
void sift_range_gestures_add (GtkWidget *widget, SiftTimeAxis *axis);

/* Whether a press at @x is on the labels, and not on their edge or the graphs. */
gboolean sift_is_on_labels (SiftTimeAxis *axis, double x);
