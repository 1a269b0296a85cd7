/* What all parts of the timeline draw by: the session, and the "label-width" that is left of the graphs.
 * It emits "changed" when they have to be drawn again. */

#pragma once

#include "app/timeline/sift-glow.h"
#include "app/timeline/sift-timeline-geometry.h"

#define SIFT_TYPE_TIME_AXIS (sift_time_axis_get_type ())
G_DECLARE_FINAL_TYPE (SiftTimeAxis, sift_time_axis, SIFT, TIME_AXIS, GObject)

SiftTimeAxis *sift_time_axis_new (SiftSession *session);
SiftSession *sift_time_axis_get_session (SiftTimeAxis *self);
SiftGlow *sift_time_axis_get_glow (SiftTimeAxis *self);

int sift_time_axis_get_label_width (SiftTimeAxis *self);
/* Within what leaves room for the graphs in @widget_width. */
void sift_time_axis_resize_labels (SiftTimeAxis *self, int label_width, int widget_width);
SiftTimeScale sift_time_axis_get_scale (SiftTimeAxis *self, int widget_width);

/* All samples, which are drawn pale; and those that are strong if their time is selected too, or NULL while
 * that is not known. */
SiftLayer *sift_time_axis_get_whole (SiftTimeAxis *self);
SiftLayer *sift_time_axis_get_chosen (SiftTimeAxis *self);

/* How far apart a busy thread's samples are; 0 if there is no such thread. */
guint64 sift_time_axis_get_interval (SiftTimeAxis *self);
/* The highest of the columns that sift_activity_fill() gives the costliest threads. Tracks that share it can
 * be compared. */
double sift_time_axis_get_peak (SiftTimeAxis *self, SiftSpan span, guint64 spread_ns, guint n_columns);
