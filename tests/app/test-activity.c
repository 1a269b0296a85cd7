#include "analysis/sift-activity.h"
#include "analysis/sift-inactivity-sums.h"
#include "sift-test-recording.h"

#define N_BUCKETS 4

static void
assert_costs (const char *flags,
              SiftLaneKind kind,
              guint32 task,
              SiftSpan span,
              const guint64 expected[N_BUCKETS])
{
  g_autoptr (SiftRecording) recording = sift_test_recording_new ();
  g_autoptr (SiftFilter) filter = sift_test_filter_new (flags);
  g_autoptr (SiftSelection) selection = sift_selection_new (recording, filter);
  g_autoptr (SiftActivity) activity = sift_activity_new (selection, (guint8[]){ TRUE });
  SiftLoad loads[N_BUCKETS];
  double peak = sift_activity_fill (activity, (SiftLane){ kind, task }, span, 0, loads, N_BUCKETS);

  for (guint i = 0; i < N_BUCKETS; i++)
    g_assert_cmpfloat (sift_load_get_total (loads[i]), ==, expected[i]);
  g_assert_cmpfloat (peak, ==, MAX (MAX (expected[0], expected[1]), MAX (expected[2], expected[3])));
}

static void
test_process_sums_its_threads (void)
{
  SiftSpan all = { 1000, 1700 };

  assert_costs ("", SIFT_LANE_THREAD, 0, all, (guint64[]){ 1, 0, 6, 0 });
  assert_costs ("", SIFT_LANE_THREAD, 1, all, (guint64[]){ 2, 0, 0, 7 });
  assert_costs ("", SIFT_LANE_THREAD, 2, all, (guint64[]){ 0, 0, 0, 0 });
  assert_costs ("", SIFT_LANE_PROCESS, 0, all, (guint64[]){ 3, 0, 6, 7 });
  assert_costs ("", SIFT_LANE_CPU, 1, all, (guint64[]){ 2, 4, 6, 8 });
  assert_costs ("", SIFT_LANE_CPU, 2, all, (guint64[]){ 0, 0, 0, 0 });
  assert_costs ("", SIFT_LANE_ALL, 0, all, (guint64[]){ 3, 7, 11, 15 });
}

static void
test_span_holds_both_its_ends (void)
{
  assert_costs ("", SIFT_LANE_PROCESS, 1, (SiftSpan){ 1200, 1700 }, (guint64[]){ 3, 0, 0, 8 });
  assert_costs ("", SIFT_LANE_PROCESS, 1, (SiftSpan){ 1201, 1699 }, (guint64[]){ 0, 0, 0, 0 });
  assert_costs ("", SIFT_LANE_PROCESS, 1, (SiftSpan){ 1200, 1200 }, (guint64[]){ 3, 0, 0, 0 });
  assert_costs ("", SIFT_LANE_PROCESS, 1, (SiftSpan){ 0, G_MAXUINT64 }, (guint64[]){ 11, 0, 0, 0 });
}

static void
test_counts_only_the_selection (void)
{
  assert_costs ("comms=worker", SIFT_LANE_PROCESS, 0, (SiftSpan){ 1000, 1700 }, (guint64[]){ 0, 0, 0, 7 });
}

/* The test recording's tasks, with many samples at random times. */
static SiftRecording *
new_random_recording (GRand *random)
{
  SiftRecording *recording = sift_test_recording_new ();
  SiftRows *rows = (SiftRows *) &sift_recording_get_index (recording)->rows;

  for (guint64 time_ns = 2000; time_ns < 100000; time_ns += (guint64) g_rand_int_range (random, 0, 60))
    {
      guint32 row = sift_rows_add (rows, NULL);

      rows->time_ns[row] = time_ns;
      rows->cost[row] = (guint64) g_rand_int_range (random, 1, 1000);
      rows->state[row] = (guint32) g_rand_int_range (random, 0, 7);
      rows->mode[row] = g_rand_boolean (random) ? SIFT_MODE_USER : SIFT_MODE_KERNEL;
      rows->event[row] = rows->cpu[row] = 0;
    }
  return recording;
}

/* Process 0's kernel cost from @from_ns to @until_ns, sample by sample. */
static double
sum_slowly (const SiftIndex *index, double from_ns, double until_ns, double spread_ns)
{
  double sum = 0;

  for (guint32 row = 0; row < index->rows.count; row++)
    if (sift_index_get_thread_of_row (index, row) <= 2 && index->rows.mode[row] == SIFT_MODE_KERNEL)
      {
        double time_ns = (double) index->rows.time_ns[row];
        double overlap_ns = MIN (time_ns + spread_ns / 2, until_ns) - MAX (time_ns - spread_ns / 2, from_ns);

        sum += (double) index->rows.cost[row] * MAX (overlap_ns, 0) / spread_ns;
      }
  return sum;
}

static void
test_spread_equals_a_plain_sum (void)
{
  g_autoptr (GRand) random = g_rand_new_with_seed (1);
  g_autoptr (SiftRecording) recording = new_random_recording (random);
  g_autoptr (SiftSelection) selection = sift_selection_new (recording, NULL);
  g_autoptr (SiftActivity) activity = sift_activity_new (selection, (guint8[]){ TRUE });

  for (guint round = 0; round < 200; round++)
    {
      guint64 start_ns = (guint64) g_rand_int_range (random, 1000, 100000);
      SiftSpan span = { start_ns,
                        start_ns + (guint64) g_rand_int_range (random, 1, round % 2 ? 100000 : 500) };
      guint64 spread_ns = 2 * (guint64) g_rand_int_range (random, 1, 500);
      guint n_columns = (guint) g_rand_int_range (random, 1, 30);
      SiftLoad loads[30];

      sift_activity_fill (activity, (SiftLane){ SIFT_LANE_PROCESS, 0 }, span, spread_ns, loads, n_columns);
      for (guint i = 0; i < n_columns; i++)
        {
          double from_ns = (double) sift_span_get_edge (span, i, n_columns);
          double until_ns = (double) sift_span_get_edge (span, i + 1, n_columns);
          /* Exact, but where columns are wider than the spread and may be cut by blocks. */
          double slack_ns = sift_span_get_length (span) / n_columns >= spread_ns
                                ? (until_ns - from_ns) / 2 + (double) spread_ns / 2
                                : 0;
          double cost = loads[i].cost[SIFT_TONE_KERNEL];

          g_assert_cmpfloat (
              cost, <=,
              sum_slowly (selection->index, from_ns - slack_ns, until_ns + slack_ns, (double) spread_ns) +
                  1e-6);
          g_assert_cmpfloat (
              cost, >=,
              sum_slowly (selection->index, from_ns + slack_ns, until_ns - slack_ns, (double) spread_ns) -
                  1e-6);
          /* No more than a block of 16 samples is ever on the wrong side of an edge. */
          g_assert_cmpfloat_with_epsilon (
              cost, sum_slowly (selection->index, from_ns, until_ns, (double) spread_ns), 16 * 1000);
        }
    }
}

static void
test_waits_are_cut_at_the_columns (void)
{
  g_autoptr (SiftRecording) recording = sift_test_recording_new ();
  g_autoptr (SiftSelection) selection = sift_selection_new (recording, NULL);
  g_autoptr (SiftInactivity) waits = sift_inactivity_new (selection);
  const SiftWaited expected[N_BUCKETS] = { { { 100 } }, { { 50 } }, { { 0, 50 } }, { { 0, 100 } } };
  SiftWaited waited[N_BUCKETS];
  guint32 n_pieces;

  sift_inactivity_fill (waits, 0, (SiftSpan){ 1050, 1450 }, waited, N_BUCKETS);
  g_assert_cmpmem (waited, sizeof waited, expected, sizeof expected);
  g_assert_cmpuint (*sift_inactivity_get_pieces (waits, 0, (SiftSpan){ 1200, 1300 }, &n_pieces), ==, 1);
  g_assert_cmpuint (n_pieces, ==, 1);
  sift_inactivity_get_pieces (waits, 0, (SiftSpan){ 1200, 1299 }, &n_pieces);
  g_assert_cmpuint (n_pieces, ==, 0);
  sift_inactivity_get_pieces (waits, 1, (SiftSpan){ 0, 2000 }, &n_pieces);
  g_assert_cmpuint (n_pieces, ==, 0);
}

static void
test_overlapping_waits_equal_a_plain_sum (void)
{
  g_autoptr (GRand) random = g_rand_new_with_seed (2);
  g_autoptr (SiftRecording) recording = sift_test_recording_new ();
  const SiftIndex *index = sift_recording_get_index (recording);
  /* So late that the running sums wrap. */
  const guint64 base_ns = G_MAXUINT64 / 4;
  g_autoptr (SiftSelection) selection = NULL;

  g_array_set_size (index->waits, 0);
  for (guint64 i = 0; i < 500; i++)
    sift_array_add (index->waits,
                    &(SiftWait){ base_ns + 10 * i,
                                 base_ns + 10 * i + (guint64) g_rand_int_range (random, 1, 900),
                                 .state = (guint32) g_rand_int_range (random, 0, (int) index->states->len),
                                 .cpu = i % 3, .kind = g_rand_boolean (random) });
  selection = sift_selection_new (recording, NULL);
  for (guint round = 0; round < 120; round++)
    {
      guint32 event = sift_index_get_wait_event (index, round % SIFT_N_WAIT_KINDS);
      g_autoptr (SiftInactivitySums) sums = sift_inactivity_sums_new (selection, event);
      SiftLane lane = { round % SIFT_N_LANE_KINDS, (guint32) g_rand_int_range (random, 0, 4) };
      guint64 start_ns = base_ns - 100 + (guint64) g_rand_int_range (random, 0, 6000);
      SiftSpan span = { start_ns, start_ns + (guint64) g_rand_int_range (random, 1, 3000) };
      SiftWaited waited[N_BUCKETS], expected[N_BUCKETS] = { 0 };
      guint32 n_waits = 0;

      for (guint32 i = 0; i < index->waits->len; i++)
        {
          const SiftWait *wait = sift_index_get_wait (index, i);
          guint32 thread = sift_index_get_state (index, wait->state)->thread;
          const guint32 ids[] = { 0, sift_index_get_thread (index, thread)->process, thread, wait->cpu };

          if (ids[lane.kind] != lane.id || !sift_index_is_wait_of (index, wait, event))
            continue;
          n_waits += wait->start_ns <= span.end_ns && wait->end_ns > span.start_ns;
          for (guint j = 0; j < N_BUCKETS; j++)
            expected[j].ns[wait->kind] += sift_span_get_length (
                sift_span_clamp ((SiftSpan){ wait->start_ns, wait->end_ns },
                                 (SiftSpan){ sift_span_get_edge (span, j, N_BUCKETS),
                                             sift_span_get_edge (span, j + 1, N_BUCKETS) }));
        }
      sift_inactivity_sums_fill (sums, lane, span, waited, N_BUCKETS);
      g_assert_cmpmem (waited, sizeof waited, expected, sizeof expected);
      g_assert_cmpuint (sift_inactivity_sums_count (sums, lane, span), ==, n_waits);
    }
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/activity/process-sums-its-threads", test_process_sums_its_threads);
  g_test_add_func ("/activity/span-holds-both-its-ends", test_span_holds_both_its_ends);
  g_test_add_func ("/activity/counts-only-the-selection", test_counts_only_the_selection);
  g_test_add_func ("/activity/spread-equals-a-plain-sum", test_spread_equals_a_plain_sum);
  g_test_add_func ("/activity/waits-are-cut-at-the-columns", test_waits_are_cut_at_the_columns);
  g_test_add_func ("/activity/overlapping-waits-equal-a-plain-sum", test_overlapping_waits_equal_a_plain_sum);
  return g_test_run ();
}
