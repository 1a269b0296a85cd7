/* Where things are in the timeline, as plain arithmetic. Distances are in pixels.
 *
 *   0          scale.x                    scale.x + scale.width
 *   │ labels   │ span.start_ns … span.end_ns │ room for the scroll bar │ */

#pragma once

#include "model/sift-time-range.h"

#define SIFT_RULER_HEIGHT 28
#define SIFT_TRACK_HEIGHT 26

typedef struct
{
  SiftSpan span;
  double x;
  double width;
} SiftTimeScale;

/* For a timeline, or a part of one, that is @widget_width wide. */
SiftTimeScale sift_time_scale_fit (SiftSpan span, int widget_width);

/* Both stop at the ends of the scale. */
double sift_time_scale_get_x (const SiftTimeScale *self, guint64 time_ns);
guint64 sift_time_scale_get_time (const SiftTimeScale *self, double x);

/* What a drag between two places selects, in either direction. Its ends are round numbers after the start of
 * the scale, within a pixel. */
SiftSpan sift_time_scale_select (const SiftTimeScale *self, double from_x, double to_x);
/* @span moved by @distance, keeping its length and staying on the scale. */
SiftSpan sift_time_scale_move (const SiftTimeScale *self, SiftSpan span, double distance);

/* The shortest time of 1, 2 or 5 times a power of ten that is at least @distance long. */
guint64 sift_time_scale_get_step (const SiftTimeScale *self, double distance);
/* "1.5 s" or "250 ms", in a unit and with as many decimals as suit a ruler with this step. */
char *sift_format_tick (guint64 offset_ns, guint64 step_ns);

/* How many bars a graph should have, so that each holds a few of a busy thread's @n_samples. */
guint sift_time_scale_count_bars (const SiftTimeScale *self, guint32 n_samples);

/* The track at @y below the top of the first, or SIFT_NONE. */
guint32 sift_find_track (double y, guint n_tracks);
