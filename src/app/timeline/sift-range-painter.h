#pragma once

#include <gtk/gtk.h>

#include "app/timeline/sift-timeline-geometry.h"

/* Tints @span from the top of @widget to its bottom, with its handles and its length on the ruler. */
void sift_paint_range (GtkWidget *widget,
                       GtkSnapshot *snapshot,
                       const SiftTimeScale *scale,
                       SiftSpan span,
                       gboolean is_alone);
/* Marks the columns of @widget, from 0 to its width, where those would lie over a label of the ruler. */
void sift_mark_range_cover (GtkWidget *widget,
                            const SiftTimeScale *scale,
                            SiftSpan span,
                            gboolean is_alone,
                            guint8 *is_covered);
