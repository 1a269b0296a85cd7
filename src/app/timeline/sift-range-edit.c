#include "app/timeline/sift-range-edit.h"

#include <math.h>

#define GRIP_REACH 5
#define STEPS_ACROSS 40
#define STEPS_OF_NEW_RANGE 4

static gboolean
is_near (const SiftTimeScale *scale, guint64 time_ns, double x)
{
  return time_ns >= scale->span.start_ns && time_ns <= scale->span.end_ns &&
         fabs (sift_time_scale_get_x (scale, time_ns) - x) <= GRIP_REACH;
}

SiftGrip
sift_ranges_find_grip (const GArray *ranges, const SiftTimeScale *scale, double x, gboolean is_on_ruler)
{
  for (guint i = 0; i < ranges->len; i++)
    {
      SiftSpan range = g_array_index (ranges, SiftSpan, i);
      double left = sift_time_scale_get_x (scale, range.start_ns);
      double right = sift_time_scale_get_x (scale, range.end_ns);

      if (is_near (scale, range.end_ns, x) && x >= (left + right) / 2)
        return (SiftGrip){ SIFT_GRIP_END, i };
      if (is_near (scale, range.start_ns, x))
        return (SiftGrip){ SIFT_GRIP_START, i };
      if (is_on_ruler && x > left && x < right)
        return (SiftGrip){ SIFT_GRIP_WHOLE, i };
    }
  return (SiftGrip){ SIFT_GRIP_NONE };
}

static SiftSpan
span_between (guint64 a, guint64 b)
{
  return (SiftSpan){ MIN (a, b), MAX (a, b) };
}

GArray *
sift_ranges_drag (const GArray *ranges,
                  const SiftTimeScale *scale,
                  SiftSpan bounds,
                  SiftGrip grip,
                  double from_x,
                  double to_x)
{
  GArray *dragged = g_array_copy ((GArray *) ranges);
  SiftSpan made = sift_time_scale_select (scale, from_x, to_x);
  guint64 to_ns = sift_time_scale_select (scale, to_x, to_x).start_ns;
  SiftSpan *range;

  if (grip.kind == SIFT_GRIP_NONE)
    return g_array_append_vals (dragged, &made, made.start_ns < made.end_ns);
  range = sift_array_at (dragged, SiftSpan, grip.range);
  if (grip.kind == SIFT_GRIP_WHOLE)
    *range = sift_time_scale_move (scale, *range, to_x - from_x, bounds);
  else
    *range = span_between (grip.kind == SIFT_GRIP_START ? range->end_ns : range->start_ns, to_ns);
  return dragged;
}

GArray *
sift_ranges_step (const GArray *ranges,
                  const SiftTimeScale *scale,
                  SiftSpan bounds,
                  SiftGripKind part,
                  int direction)
{
  double distance = direction * scale->width / STEPS_ACROSS;
  double x = direction > 0 ? scale->x : scale->x + scale->width;
  GArray *stepped;
  SiftSpan *range;
  SiftSpan end;

  if (ranges->len == 0)
    return sift_ranges_drag (ranges, scale, bounds, (SiftGrip){ SIFT_GRIP_NONE }, x,
                             x + STEPS_OF_NEW_RANGE * distance);
  if (part == SIFT_GRIP_WHOLE)
    return sift_ranges_drag (ranges, scale, bounds, (SiftGrip){ part, ranges->len - 1 }, 0, distance);

  stepped = g_array_copy ((GArray *) ranges);
  range = sift_array_at (stepped, SiftSpan, ranges->len - 1);
  end = part == SIFT_GRIP_START ? span_between (range->start_ns, range->start_ns)
                                : span_between (range->end_ns, range->end_ns);
  end = sift_time_scale_move (scale, end, distance, bounds);
  if (part == SIFT_GRIP_START && end.start_ns < range->end_ns)
    range->start_ns = end.start_ns;
  else if (part == SIFT_GRIP_END && end.end_ns > range->start_ns)
    range->end_ns = end.end_ns;
  return stepped;
}
