#include "analysis/sift-activity.h"
#include "sift-test-recording.h"

#define N_BUCKETS 4

static void
assert_costs (const char *flags, SiftKey key, guint32 task, SiftSpan span, const guint64 expected[N_BUCKETS])
{
  g_autoptr (SiftRecording) recording = sift_test_recording_new ();
  g_autoptr (SiftFilter) filter = sift_test_filter_new (flags);
  g_autoptr (SiftSelection) selection = sift_selection_new (recording, filter);
  g_autoptr (SiftActivity) activity = sift_activity_new (selection, 0);
  guint64 costs[N_BUCKETS];
  guint64 peak = sift_activity_fill (activity, key, task, span, costs, N_BUCKETS);

  g_assert_cmpmem (costs, sizeof costs, expected, sizeof costs);
  g_assert_cmpuint (peak, ==, MAX (MAX (costs[0], costs[1]), MAX (costs[2], costs[3])));
}

static void
test_process_sums_its_threads (void)
{
  SiftSpan all = { 1000, 1700 };

  assert_costs ("", SIFT_KEY_TID, 0, all, (guint64[]){ 1, 0, 6, 0 });
  assert_costs ("", SIFT_KEY_TID, 1, all, (guint64[]){ 2, 0, 0, 7 });
  assert_costs ("", SIFT_KEY_TID, 2, all, (guint64[]){ 0, 0, 0, 0 });
  assert_costs ("", SIFT_KEY_PID, 0, all, (guint64[]){ 3, 0, 6, 7 });
}

static void
test_span_holds_both_its_ends (void)
{
  assert_costs ("", SIFT_KEY_PID, 1, (SiftSpan){ 1200, 1700 }, (guint64[]){ 3, 0, 0, 8 });
  assert_costs ("", SIFT_KEY_PID, 1, (SiftSpan){ 1201, 1699 }, (guint64[]){ 0, 0, 0, 0 });
  assert_costs ("", SIFT_KEY_PID, 1, (SiftSpan){ 1200, 1200 }, (guint64[]){ 3, 0, 0, 0 });
  assert_costs ("", SIFT_KEY_PID, 1, (SiftSpan){ 0, G_MAXUINT64 }, (guint64[]){ 11, 0, 0, 0 });
}

static void
test_counts_only_the_selection (void)
{
  assert_costs ("comms=worker", SIFT_KEY_PID, 0, (SiftSpan){ 1000, 1700 }, (guint64[]){ 0, 0, 0, 7 });
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/activity/process-sums-its-threads", test_process_sums_its_threads);
  g_test_add_func ("/activity/span-holds-both-its-ends", test_span_holds_both_its_ends);
  g_test_add_func ("/activity/counts-only-the-selection", test_counts_only_the_selection);
  return g_test_run ();
}
