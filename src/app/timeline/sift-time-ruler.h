/* Ticks and their times, counted from the first sample, above the tracks. */

#pragma once

#include <gtk/gtk.h>

#include "model/sift-time-range.h"

#define SIFT_TYPE_TIME_RULER (sift_time_ruler_get_type ())
G_DECLARE_FINAL_TYPE (SiftTimeRuler, sift_time_ruler, SIFT, TIME_RULER, GtkWidget)

/* @caption stands above the tracks' labels. */
void sift_time_ruler_set (SiftTimeRuler *self, SiftSpan span, const char *caption);
