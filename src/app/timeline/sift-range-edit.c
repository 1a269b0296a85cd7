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

static guint64
get_round_time (SiftPointer pointer)
{
  return sift_time_scale_select (&pointer.scale, pointer.x, pointer.x).start_ns;
}

static double
get_pixel_ns (const SiftTimeScale *scale)
{
  return (double) MAX (sift_span_get_length (scale->span), 1) / scale->width;
}

/* In the pixels of @to. Either may be out of view. */
static double
get_distance (SiftPointer from, SiftPointer to)
{
  double panned_ns = (double) (gint64) (to.scale.span.start_ns - from.scale.span.start_ns);
  double from_ns = (from.x - from.scale.x) * get_pixel_ns (&from.scale) - panned_ns;

  return to.x - to.scale.x - from_ns / get_pixel_ns (&to.scale);
}

GArray *
sift_ranges_drag (const GArray *ranges, SiftSpan bounds, SiftGrip grip, SiftPointer from, SiftPointer to)
{
  GArray *dragged = g_array_copy ((GArray *) ranges);
  guint64 to_ns = get_round_time (to);
  SiftSpan made = span_between (get_round_time (from), to_ns);
  SiftSpan *range;

  if (grip.kind == SIFT_GRIP_NONE)
    return g_array_append_vals (dragged, &made, made.start_ns < made.end_ns);
  range = sift_array_at (dragged, SiftSpan, grip.range);
  if (grip.kind == SIFT_GRIP_WHOLE)
    *range = sift_time_scale_move (&to.scale, *range, get_distance (from, to), bounds);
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
  SiftPointer edge = { *scale, direction > 0 ? scale->x : scale->x + scale->width };
  GArray *stepped;
  SiftSpan *range;
  SiftSpan end;

  if (ranges->len == 0)
    return sift_ranges_drag (ranges, bounds, (SiftGrip){ SIFT_GRIP_NONE }, edge,
                             (SiftPointer){ *scale, edge.x + STEPS_OF_NEW_RANGE * distance });
  if (part == SIFT_GRIP_WHOLE)
    return sift_ranges_drag (ranges, bounds, (SiftGrip){ part, ranges->len - 1 }, edge,
                             (SiftPointer){ *scale, edge.x + distance });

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
