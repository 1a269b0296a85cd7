#pragma once

#include <gtk/gtk.h>

#include "app/timeline/sift-time-axis.h"

/* Lets @widget, which is drawn by @axis, be zoomed and panned by the wheel, a pinch, the middle button and
 * keys. */
void sift_time_navigation_add (GtkWidget *widget, SiftTimeAxis *axis);
