#pragma once

#include <gtk/gtk.h>

#include "app/timeline/sift-timeline-geometry.h"

/* Tints @span from the top of @widget to its bottom, with its handles and its length on the ruler. */
void sift_paint_range (GtkWidget *widget, GtkSnapshot *snapshot, const SiftTimeScale *scale, SiftSpan span);
