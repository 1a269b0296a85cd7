/* Where things are in the timeline, as plain arithmetic. Distances are in pixels.
 *
 *   0          scale.x                    scale.x + scale.width
 *   │ labels   │ span.start_ns … span.end_ns │ room for the scroll bar │ */

#pragma once

#include "app/session/sift-offset.h"
#include "model/sift-time-range.h"

#define SIFT_RULER_HEIGHT 26
#define SIFT_TRACK_HEIGHT 26
/* Between the labels and the graphs, which makes their start easy to hit; and after the graphs. */
#define SIFT_START_MARGIN 10
#define SIFT_END_MARGIN 16

typedef struct
{
  SiftSpan span;
  double x;
  double width;
  guint64 origin_ns; /* the ruler's zero */
} SiftTimeScale;

/* For a timeline, or a part of one, that is @widget_width wide. */
SiftTimeScale sift_time_scale_fit (SiftSpan span, guint64 origin_ns, int label_width, int widget_width);

/* Both stop at the ends of the scale. */
double sift_time_scale_get_x (const SiftTimeScale *self, guint64 time_ns);
guint64 sift_time_scale_get_time (const SiftTimeScale *self, double x);

/* The time that the pixels up to @reach on either side of @x stand for. */
SiftSpan sift_time_scale_get_span_at (const SiftTimeScale *self, double x, double reach);

/* What a drag between two places selects, in either direction. Its ends are round numbers from the origin,
 * within a pixel. */
SiftSpan sift_time_scale_select (const SiftTimeScale *self, double from_x, double to_x);
/* @span moved by @distance, keeping its length and staying within @bounds. */
SiftSpan sift_time_scale_move (const SiftTimeScale *self, SiftSpan span, double distance, SiftSpan bounds);

/* How long before @time_ns the last whole number of steps from the origin is, on either side of that. */
guint64 sift_time_scale_get_phase (const SiftTimeScale *self, guint64 time_ns, guint64 step_ns);
/* The shortest time of 1, 2 or 5 times a power of ten that is at least @distance long. */
guint64 sift_time_scale_get_step (const SiftTimeScale *self, double distance);
/* "1.5 s" or "250 ms", in a unit and with as many decimals as suit a ruler with this step. */
char *sift_format_tick (double offset_ns, guint64 step_ns);
/* What ticks with this step share: a round time from the origin, or 0 if their labels are short without. */
double sift_time_scale_get_base (const SiftTimeScale *self, guint64 step_ns);
/* "12.3456 s", with the decimals that tell apart times that are @grain_ns from one another. */
char *sift_format_instant (double offset_ns, guint64 grain_ns);
