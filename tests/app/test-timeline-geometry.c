#include "app/session/sift-zoom.h"
#include "app/timeline/sift-range-edit.h"

#define MS G_GUINT64_CONSTANT (1000000)
#define START_NS G_GUINT64_CONSTANT (448691328123)

/* 5 ms a pixel. */
static const SiftTimeScale scale = { { START_NS, START_NS + 4000 * MS }, 200, 800, START_NS };

static void
assert_span (SiftSpan span, guint64 start_ms, guint64 end_ms)
{
  g_assert_cmpuint (span.start_ns - START_NS, ==, start_ms * MS);
  g_assert_cmpuint (span.end_ns - START_NS, ==, end_ms * MS);
}

static void
test_drag_is_round_and_stops_at_the_ends (void)
{
  assert_span (sift_time_scale_select (&scale, 400.1, 600.3), 1000, 2001);
  assert_span (sift_time_scale_select (&scale, 600.3, 400.1), 1000, 2001);
  assert_span (sift_time_scale_select (&scale, -50, 5000), 0, 4000);
  g_assert_cmpfloat (sift_time_scale_get_x (&scale, START_NS + 1000 * MS), ==, 400);
  g_assert_cmpfloat (sift_time_scale_get_x (&scale, SIFT_TIME_AFTER), ==, 1000);
}

static void
test_moving_keeps_the_length (void)
{
  SiftSpan span = sift_time_scale_select (&scale, 400, 600);

  assert_span (sift_time_scale_move (&scale, span, 100, scale.span), 1500, 2500);
  assert_span (sift_time_scale_move (&scale, span, 5000, scale.span), 3000, 4000);
  assert_span (sift_time_scale_move (&scale, span, -5000, scale.span), 0, 1000);
}

static void
test_recording_of_one_instant (void)
{
  SiftTimeScale instant = sift_time_scale_fit ((SiftSpan){ START_NS, START_NS }, START_NS, 100, 0);

  assert_span (sift_time_scale_select (&instant, 0, 1000), 0, 0);
  g_assert_cmpfloat (sift_time_scale_get_x (&instant, START_NS), ==, instant.x);
  g_assert_cmpuint (sift_time_scale_get_step (&instant, 80), ==, 1);
}

static void
test_ticks_are_round (void)
{
  g_autofree char *in_seconds = sift_format_tick (1500 * MS, 500 * MS);
  g_autofree char *in_milliseconds = sift_format_tick (1520 * MS, 20 * MS);

  g_assert_cmpuint (sift_time_scale_get_step (&scale, 20), ==, 100 * MS);
  g_assert_cmpuint (sift_time_scale_get_step (&scale, 21), ==, 200 * MS);
  g_assert_cmpuint (sift_time_scale_get_step (&scale, 80), ==, 500 * MS);
  g_assert_cmpstr (in_seconds, ==, "1.5 s");
  g_assert_cmpstr (in_milliseconds, ==, "1520 ms");
}

static void
test_ticks_share_their_leading_digits (void)
{
  SiftTimeScale close = {
    { START_NS + 1234 * MS + 700000, START_NS + 1235 * MS + 500000 }, 200, 800, START_NS
  };
  g_autofree char *base = sift_format_instant (1234 * MS, MS);

  g_assert_cmpfloat (sift_time_scale_get_base (&scale, 500 * MS), ==, 0);
  g_assert_cmpfloat (sift_time_scale_get_base (&close, 100000), ==, 1234 * MS);
  g_assert_cmpstr (base, ==, "1.234 s");
}

static void
test_time_is_negative_before_the_origin (void)
{
  SiftTimeScale early = { { 10 * MS + 7, 1010 * MS + 7 }, 0, 1000, 2000 * MS };
  SiftTimeScale close = { { 765 * MS + 700000, 766 * MS + 500000 }, 0, 800, 2000 * MS };
  g_autofree char *tick = sift_format_tick (sift_time_since (500 * MS, early.origin_ns), 500 * MS);
  g_autofree char *nearly_none = sift_format_instant (-400000, MS);

  g_assert_cmpstr (tick, ==, "−1.5 s");
  g_assert_cmpstr (nearly_none, ==, "0.000 s");
  g_assert_cmpuint (sift_time_scale_select (&early, 0, 100).start_ns, ==, early.span.start_ns);
  g_assert_cmpuint (sift_time_scale_select (&early, 0, 100).end_ns, ==, 111 * MS);
  g_assert_cmpuint (sift_time_scale_get_phase (&early, 1900 * MS, 500 * MS), ==, 400 * MS);
  g_assert_cmpfloat (sift_time_scale_get_base (&close, 100000), ==, -1235.0 * MS);
}

static void
assert_dragged (double from_x, SiftPointer to, gboolean is_on_ruler, guint64 start_ms, guint64 end_ms)
{
  g_autoptr (GArray) ranges = sift_array_new (SiftSpan);
  g_autoptr (GArray) dragged = NULL;

  sift_array_add (ranges, &(SiftSpan){ START_NS + 1000 * MS, START_NS + 2000 * MS });
  dragged = sift_ranges_drag (ranges, scale.span, sift_ranges_find_grip (ranges, &scale, from_x, is_on_ruler),
                              (SiftPointer){ scale, from_x }, to);
  assert_span (g_array_index (dragged, SiftSpan, dragged->len - 1), start_ms, end_ms);
}

static void
test_handles_move_one_end (void)
{
  assert_dragged (403, (SiftPointer){ scale, 300 }, FALSE, 500, 2000);
  assert_dragged (597, (SiftPointer){ scale, 700 }, FALSE, 1000, 2500);
  assert_dragged (600, (SiftPointer){ scale, 300 }, FALSE, 500, 1000);
  assert_dragged (500, (SiftPointer){ scale, 700 }, TRUE, 2000, 3000);
  assert_dragged (500, (SiftPointer){ scale, 700 }, FALSE, 1500, 2500);
}

static void
test_a_drag_outlasts_a_zoom (void)
{
  const SiftPointer at_3100_ms = { { { START_NS + 3000 * MS, START_NS + 3800 * MS }, 200, 800, START_NS },
                                   300 };

  assert_dragged (300, at_3100_ms, FALSE, 500, 3100);
  assert_dragged (600, at_3100_ms, FALSE, 1000, 3100);
  assert_dragged (500, at_3100_ms, TRUE, 2600, 3600);
}

static void
test_zooming_out_retraces_the_way_in (void)
{
  g_autoptr (SiftZoom) zoom = sift_zoom_new (scale.span);

  sift_zoom_in_on (zoom, (SiftSpan){ START_NS, START_NS + 1000 * MS });
  sift_zoom_in_on (zoom, (SiftSpan){ START_NS + 100 * MS, START_NS + 220 * MS });
  sift_zoom_scale (zoom, 3, 0.5);
  sift_zoom_out (zoom);
  assert_span (sift_zoom_get_view (zoom), 120, 200);
  sift_zoom_out (zoom);
  assert_span (sift_zoom_get_view (zoom), 100, 220);
  sift_zoom_out (zoom);
  assert_span (sift_zoom_get_view (zoom), 0, 1000);

  /* Once all was in view, the old way is forgotten. */
  sift_zoom_in_on (zoom, (SiftSpan){ START_NS + 100 * MS, START_NS + 220 * MS });
  sift_zoom_scale (zoom, 1e-9, 0.5);
  sift_zoom_scale (zoom, 10, 1);
  sift_zoom_out (zoom);
  assert_span (sift_zoom_get_view (zoom), 3200, 4000);
}

static void
test_zoom_keeps_the_anchor_and_its_bounds (void)
{
  g_autoptr (SiftZoom) zoom = sift_zoom_new (scale.span);

  sift_zoom_scale (zoom, 4, 0.25);
  assert_span (sift_zoom_get_view (zoom), 750, 1750);
  sift_zoom_pan (zoom, 100);
  assert_span (sift_zoom_get_view (zoom), 3000, 4000);
  sift_zoom_in_on (zoom, (SiftSpan){ 0, START_NS + 10 * MS });
  assert_span (sift_zoom_get_view (zoom), 0, 10);
  sift_zoom_out (zoom);
  assert_span (sift_zoom_get_view (zoom), 3000, 4000);
  sift_zoom_out (zoom);
  assert_span (sift_zoom_get_view (zoom), 2000, 4000);
  sift_zoom_scale (zoom, 1e30, 0.5);
  g_assert_false (sift_zoom_can_zoom_in (zoom));
  g_assert_cmpuint (sift_span_get_length (sift_zoom_get_view (zoom)), >, 0);
  sift_zoom_scale (zoom, 1e-30, 0.5);
  assert_span (sift_zoom_get_view (zoom), 0, 4000);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/timeline/drag-is-round-and-stops-at-the-ends", test_drag_is_round_and_stops_at_the_ends);
  g_test_add_func ("/timeline/moving-keeps-the-length", test_moving_keeps_the_length);
  g_test_add_func ("/timeline/recording-of-one-instant", test_recording_of_one_instant);
  g_test_add_func ("/timeline/ticks-are-round", test_ticks_are_round);
  g_test_add_func ("/timeline/ticks-share-their-leading-digits", test_ticks_share_their_leading_digits);
  g_test_add_func ("/timeline/handles-move-one-end", test_handles_move_one_end);
  g_test_add_func ("/timeline/zoom-keeps-the-anchor-and-its-bounds",
                   test_zoom_keeps_the_anchor_and_its_bounds);
  g_test_add_func ("/timeline/a-drag-outlasts-a-zoom", test_a_drag_outlasts_a_zoom);
  g_test_add_func ("/timeline/zooming-out-retraces-the-way-in", test_zooming_out_retraces_the_way_in);
  g_test_add_func ("/timeline/time-is-negative-before-the-origin", test_time_is_negative_before_the_origin);
  return g_test_run ();
}
