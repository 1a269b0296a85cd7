#include "app/session/sift-search.h"
#include "app/session/sift-ticks.h"
#include "model/sift-filter-flags.h"
#include "sift-test-recording.h"

static const guint8 state_is_sampled[] = { TRUE, TRUE, TRUE, FALSE, TRUE, TRUE, TRUE };

typedef struct
{
  const char *name;
  const char *before;
  const char *boxes; /* before the click: the four processes, a space, and app's two sampled threads */
  SiftTask clicked;
  const char *after;
} Click;

static const Click clicks[] = {
  { "first-tick-narrows", "", ".... ..", { SIFT_KEY_PID, 0 }, "pid=10" },
  { "ticks-add-up", "pid=10", "x... xx", { SIFT_KEY_PID, 3 }, "pid=10,40" },
  { "last-untick-shows-all-and-keeps-time",
    "pid=10 time=+0,+1",
    "x... xx",
    { SIFT_KEY_PID, 0 },
    "time=+0,+1" },
  { "thread-of-ticked-process", "pid=10", "x... xx", { SIFT_KEY_TID, 1 }, "pid=10 exclude-tid=11" },
  { "mixed-box-turns-on", "pid=10 exclude-tid=11", "-... x.", { SIFT_KEY_PID, 0 }, "pid=10" },
  { "all-threads-make-a-process", "tid=10", "-... x.", { SIFT_KEY_TID, 1 }, "pid=10" },
  { "no-threads-make-no-process", "pid=10,40 exclude-tid=11", "-..x x.", { SIFT_KEY_TID, 0 }, "pid=40" },
  { "names-stay", "process=grep", ".xx. ..", { SIFT_KEY_PID, 1 }, "process=grep exclude-pid=20" },
  { "name-of-one-process-goes", "process=app,ls", "x..x xx", { SIFT_KEY_PID, 3 }, "process=app" },
  { "exclusion-is-undone", "exclude-pid=40", "xxx. xx", { SIFT_KEY_PID, 3 }, "" },
  { "excluded-name-becomes-ids", "exclude-process=grep", "x..x xx", { SIFT_KEY_PID, 1 }, "exclude-pid=30" },
  { "renamed-thread-is-mixed", "comms=worker", "-... .-", { SIFT_KEY_PID, 3 }, "pid=40 tid=11" },
  { "tick-mends-an-empty-selection", "process=typo", ".... ..", { SIFT_KEY_PID, 3 }, "process=typo pid=40" },
};

static char
get_mark (const SiftTicks *ticks, SiftTask task)
{
  return ".-x"[sift_ticks_get (ticks, task)];
}

static void
test_click (gconstpointer data)
{
  const Click *click = data;
  g_autoptr (SiftRecording) recording = sift_test_recording_new ();
  g_autoptr (SiftFilter) before = sift_test_filter_new (click->before);
  g_autoptr (SiftFilter) expected = sift_test_filter_new (click->after);
  g_autoptr (SiftTicks) ticks =
      sift_ticks_new (sift_recording_get_index (recording), state_is_sampled, before);
  g_autoptr (SiftFilter) after = sift_ticks_toggle (ticks, click->clicked);
  g_autofree char *after_text = sift_filter_to_string (after);
  g_autofree char *expected_text = sift_filter_to_string (expected);
  char boxes[] = "PPPP TT";

  for (guint32 process = 0; process < 4; process++)
    boxes[process] = get_mark (ticks, sift_task_for_process (process));
  for (guint32 thread = 0; thread < 2; thread++)
    boxes[5 + thread] = get_mark (ticks, sift_task_for_thread (thread));
  g_assert_cmpstr (boxes, ==, click->boxes);
  g_assert_cmpstr (after_text, ==, expected_text);
}

static void
test_only_process_can_be_ticked (void)
{
  static const guint8 only_app[G_N_ELEMENTS (state_is_sampled)] = { TRUE, TRUE, TRUE };
  g_autoptr (SiftRecording) recording = sift_test_recording_new ();
  g_autoptr (SiftFilter) none = sift_filter_new ();
  g_autoptr (SiftTicks) ticks = sift_ticks_new (sift_recording_get_index (recording), only_app, none);
  g_autoptr (SiftFilter) after = sift_ticks_toggle (ticks, sift_task_for_process (0));
  g_autofree char *text = sift_filter_to_string (after);

  g_assert_cmpstr (text, ==, "--pid=10");
}

static const char *const starts[] = {
  "",
  "process=grep",
  "process=*",
  "exclude-process=grep",
  "comms=worker,ls",
  "pid=10,20,30,40 exclude-tid=11",
  "tid=10 process=g*",
};

/* Whatever the filter was, the chosen boxes change and no other, but for a mixed thread, which may turn on.
 */
static void
check_change (const SiftIndex *index,
              SiftFilter *before,
              SiftFilter *after,
              const guint8 *threads,
              SiftTickChange change)
{
  g_autoptr (SiftTicks) old = sift_ticks_new (index, state_is_sampled, before);
  g_autoptr (SiftTicks) new = sift_ticks_new (index, state_is_sampled, after);

  for (guint32 thread = 0; thread < index->threads->len; thread++)
    {
      SiftTick was = sift_ticks_get (old, sift_task_for_thread (thread));
      SiftTick is = sift_ticks_get (new, sift_task_for_thread (thread));

      /* The idle thread has no box. Once the last exclusion is undone, all is shown and nothing is ticked. */
      if (thread == 2 || (sift_filter_get_n_terms (after) == 0 && change == SIFT_CHANGE_TICK &&
                          (threads[thread] || was != SIFT_TICK_OFF)))
        continue;
      if (threads[thread])
        g_assert_cmpint (
            is, ==, change == SIFT_CHANGE_TICK || change == SIFT_CHANGE_ONLY ? SIFT_TICK_ON : SIFT_TICK_OFF);
      else if (change == SIFT_CHANGE_ONLY)
        g_assert_cmpint (is, ==, SIFT_TICK_OFF);
      else if (change == SIFT_CHANGE_EXCLUDE && sift_filter_get_n_terms (before) == 0)
        g_assert_cmpint (is, ==, SIFT_TICK_ON);
      else
        g_assert_true (is == was || (was == SIFT_TICK_MIXED && is == SIFT_TICK_ON));
    }
}

static void
test_random_changes (void)
{
  static const guint32 sampled_threads[] = { 0, 1, 3, 4, 5 };
  g_autoptr (SiftRecording) recording = sift_test_recording_new ();
  const SiftIndex *index = sift_recording_get_index (recording);
  g_autoptr (GRand) dice = g_rand_new_with_seed (6);

  for (guint round = 0; round < 700; round++)
    {
      g_autoptr (SiftFilter) filter = sift_test_filter_new (starts[round % G_N_ELEMENTS (starts)]);

      for (guint step = 0; step < 8; step++)
        {
          g_autoptr (SiftFilter) before = g_steal_pointer (&filter);
          g_autoptr (SiftTicks) ticks = sift_ticks_new (index, state_is_sampled, before);
          g_autoptr (GPtrArray) hints = sift_search_list_filters (g_rand_boolean (dice) ? "grep" : "r");
          SiftTickChange change = (SiftTickChange) g_rand_int_range (dice, 0, SIFT_CHANGE_EXCLUDE + 1);
          guint8 threads[6] = { 0 };

          for (int n = g_rand_int_range (dice, 1, 4); n > 0; n--)
            threads[sampled_threads[g_rand_int_range (dice, 0, G_N_ELEMENTS (sampled_threads))]] = TRUE;
          filter = sift_ticks_change (ticks, threads, change, hints);
          check_change (index, before, filter, threads, change);
        }
    }
}

static void
test_equal_names_are_one_term (void)
{
  static const guint8 greps[6] = { [3] = TRUE, [4] = TRUE };
  static const char *const results[] = { [SIFT_CHANGE_TICK] = "--process=grep",
                                         [SIFT_CHANGE_UNTICK] = "",
                                         [SIFT_CHANGE_ONLY] = "--process=grep",
                                         [SIFT_CHANGE_EXCLUDE] = "--exclude-process=grep" };
  g_autoptr (SiftRecording) recording = sift_test_recording_new ();
  g_autoptr (SiftFilter) none = sift_filter_new ();
  g_autoptr (SiftTicks) ticks = sift_ticks_new (sift_recording_get_index (recording), state_is_sampled, none);

  for (SiftTickChange change = 0; change < G_N_ELEMENTS (results); change++)
    {
      g_autoptr (SiftFilter) after = sift_ticks_change (ticks, greps, change, NULL);
      g_autofree char *text = sift_filter_to_string (after);

      g_assert_cmpstr (text, ==, results[change]);
    }
}

static void
test_ids_become_names_that_mean_the_same (void)
{
  static const char *const cases[][2] = {
    { "pid=10,40 exclude-tid=11 cpu=1", "--process=app,ls --cpu=1 --exclude-comms=starting,worker" },
    { "pid=20,30", "--process=grep" },
    { "pid=20", "--pid=20" },
    { "pid=40 tid=11", "--pid=40 --tid=11" },
    { "exclude-pid=99", "--exclude-pid=99" },
  };
  g_autoptr (SiftRecording) recording = sift_test_recording_new ();

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autoptr (SiftFilter) filter = sift_test_filter_new (cases[i][0]);
      g_autoptr (SiftTicks) ticks =
          sift_ticks_new (sift_recording_get_index (recording), state_is_sampled, filter);
      g_autoptr (SiftFilter) named = sift_ticks_prefer_names (ticks);
      g_autofree char *text = sift_filter_to_string (named);

      g_assert_cmpstr (text, ==, cases[i][1]);
    }
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  for (guint i = 0; i < G_N_ELEMENTS (clicks); i++)
    {
      g_autofree char *path = g_strconcat ("/ticks/", clicks[i].name, NULL);

      g_test_add_data_func (path, &clicks[i], test_click);
    }
  g_test_add_func ("/ticks/only-process-can-be-ticked", test_only_process_can_be_ticked);
  g_test_add_func ("/ticks/equal-names-are-one-term", test_equal_names_are_one_term);
  g_test_add_func ("/ticks/random-changes", test_random_changes);
  g_test_add_func ("/ticks/ids-become-names-that-mean-the-same", test_ids_become_names_that_mean_the_same);
  return g_test_run ();
}
