#include "app/timeline/sift-timeline-geometry.h"

#define MS G_GUINT64_CONSTANT (1000000)
#define START_NS G_GUINT64_CONSTANT (448691328123)

/* 5 ms a pixel. */
static const SiftTimeScale scale = { { START_NS, START_NS + 4000 * MS }, 200, 800 };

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

  assert_span (sift_time_scale_move (&scale, span, 100), 1500, 2500);
  assert_span (sift_time_scale_move (&scale, span, 5000), 3000, 4000);
  assert_span (sift_time_scale_move (&scale, span, -5000), 0, 1000);
}

static void
test_recording_of_one_instant (void)
{
  SiftTimeScale instant = sift_time_scale_fit ((SiftSpan){ START_NS, START_NS }, 0);

  assert_span (sift_time_scale_select (&instant, 0, 1000), 0, 0);
  g_assert_cmpfloat (sift_time_scale_get_x (&instant, START_NS), ==, instant.x);
  g_assert_cmpuint (sift_time_scale_get_step (&instant, 80), ==, 1);
  g_assert_cmpuint (sift_time_scale_count_bars (&instant, 0), ==, 1);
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
test_finds_tracks (void)
{
  g_assert_cmpuint (sift_find_track (SIFT_TRACK_HEIGHT - 0.5, 2), ==, 0);
  g_assert_cmpuint (sift_find_track (SIFT_TRACK_HEIGHT, 2), ==, 1);
  g_assert_cmpuint (sift_find_track (2 * SIFT_TRACK_HEIGHT, 2), ==, SIFT_NONE);
  g_assert_cmpuint (sift_find_track (-0.5, 2), ==, SIFT_NONE);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/timeline/drag-is-round-and-stops-at-the-ends", test_drag_is_round_and_stops_at_the_ends);
  g_test_add_func ("/timeline/moving-keeps-the-length", test_moving_keeps_the_length);
  g_test_add_func ("/timeline/recording-of-one-instant", test_recording_of_one_instant);
  g_test_add_func ("/timeline/ticks-are-round", test_ticks_are_round);
  g_test_add_func ("/timeline/finds-tracks", test_finds_tracks);
  return g_test_run ();
}
