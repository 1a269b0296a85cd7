/* What the Summary and the Samples view work out. */

#include <linux/perf_event.h>

#include "analysis/sift-report.h"
#include "app/results/sift-result-menus.h"
#include "app/samples/sift-sample-text.h"
#include "app/summary/sift-summary-text.h"
#include "import/sift-import.h"
#include "sift-test-recording.h"

#define BLOCKED_EVENT 1
#define PREEMPTED_EVENT 2
#define ALL_WAITS_EVENT 3

static SiftSelection *
select_by (SiftRecording *recording, const char *flags)
{
  g_autoptr (SiftFilter) filter = sift_test_filter_new (flags);

  return sift_selection_new (recording, filter);
}

static SiftSummary
summarize (SiftRecording *recording, const char *flags)
{
  g_autoptr (SiftSelection) selection = select_by (recording, flags);

  return sift_summary_of (selection, 0);
}

static SiftIndex *
edit_index (SiftRecording *recording)
{
  return (SiftIndex *) sift_recording_get_index (recording);
}

static void
assert_figure (SiftRecording *recording, const char *flags, SiftFigureKind kind, const char *expected)
{
  SiftSummary summary = summarize (recording, flags);
  SiftSummary whole = summarize (recording, "");
  g_auto (SiftFigure) figure = sift_figure_of (kind, &summary, &whole, sift_recording_get_index (recording));
  g_autofree char *text = g_strjoin ("|", figure.value, figure.detail, NULL);

  g_assert_cmpstr (text, ==, expected);
}

static void
test_figures_follow_the_filter (void)
{
  g_autoptr (SiftRecording) recording = sift_test_recording_new ();
  const char *middle = "time=0.0000011,0.0000014";

  assert_figure (recording, "", SIFT_FIGURE_DURATION, "700 ns|in all");
  assert_figure (recording, middle, SIFT_FIGURE_DURATION, "300 ns|of 700 ns");
  assert_figure (recording, "process=grep", SIFT_FIGURE_PROCESSES, "2|of 4");
  assert_figure (recording, "pid=10", SIFT_FIGURE_THREADS, "2|of 5");
  /* The first thread has no sample then, but waits. */
  assert_figure (recording, middle, SIFT_FIGURE_THREADS, "5|in all");
  assert_figure (recording, "", SIFT_FIGURE_OFF_CPU, "340 ns|0.49 waiting");
  assert_figure (recording, "", SIFT_FIGURE_BLOCKED, "190 ns|0.27 waiting");
  assert_figure (recording, middle, SIFT_FIGURE_PREEMPTED, "100 ns|0.33 waiting");
  assert_figure (recording, "process=grep", SIFT_FIGURE_BLOCKED, "0 ns|0.00 waiting");
  assert_figure (recording, "exclude-event=off-cpu:blocked", SIFT_FIGURE_BLOCKED, "–|filtered out");
  assert_figure (recording, "exclude-event=off-cpu:blocked", SIFT_FIGURE_OFF_CPU, "150 ns|0.21 waiting");
}

static void
test_losses (void)
{
  g_autoptr (SiftRecording) recording = sift_test_recording_new ();

  assert_figure (recording, "", SIFT_FIGURE_SAMPLES, "8|none lost");
  sift_array_add (edit_index (recording)->losses, &(SiftLoss){ 1050, 7, 0 });
  sift_array_add (edit_index (recording)->losses, &(SiftLoss){ 1650, 0, 0 });
  assert_figure (recording, "process=ls time=,0.0000015", SIFT_FIGURE_SAMPLES, "1|7 lost");
  assert_figure (recording, "", SIFT_FIGURE_SAMPLES, "8|≥ 8 lost");
}

static void
test_a_clock_tells_the_running_time (void)
{
  g_autoptr (SiftRecording) recording = sift_test_recording_new ();
  SiftIndex *index = edit_index (recording);

  g_array_index (index->events, SiftEvent, 0).type = PERF_TYPE_SOFTWARE;
  assert_figure (recording, "", SIFT_FIGURE_ON_CPU, "36 ns|0.05 running");
  assert_figure (recording, "cpu=1", SIFT_FIGURE_ON_CPU, "20 ns|0.03 running");
  assert_figure (recording, "event=off-cpu", SIFT_FIGURE_ON_CPU, "–|filtered out");
  /* ls becomes the idle task. */
  g_array_index (index->threads, SiftThreadInfo, 5).tid = 0;
  g_assert_cmpuint (summarize (recording, "").running.ns, ==, 31);
  g_assert_cmpuint (summarize (recording, "").idle_ns, ==, 5);
}

static void
test_switches_tell_the_running_time (void)
{
  g_autoptr (SiftRecording) recording = sift_test_recording_new ();
  SiftIndex *index = edit_index (recording);

  g_assert_cmpuint (summarize (recording, "tid=10").running.ns, ==, 700 - 340);
  g_assert_cmpuint (summarize (recording, "tid=10 time=0.0000011,0.0000014").running.ns, ==, 100);
  /* Nothing shows that this thread was watched. */
  g_assert_cmpuint (summarize (recording, "tid=12").running.ns, ==, 0);

  g_array_index (index->namings, SiftNaming, 2).time_ns = 1250;
  g_assert_cmpuint (summarize (recording, "comms=starting").running.ns, ==, 250);
  g_assert_cmpuint (summarize (recording, "comms=worker").running.ns, ==, 450);

  g_array_index (index->threads, SiftThreadInfo, 5).start_ns = 1100;
  g_array_index (index->threads, SiftThreadInfo, 5).end_ns = 1500;
  sift_array_add (index->switches, &(SiftSwitch){ .time_ns = 1350, .state = 6 });
  g_assert_cmpuint (summarize (recording, "process=ls").running.ns, ==, 150);

  assert_figure (recording, "cpu=0", SIFT_FIGURE_ON_CPU, "–|needs -e cpu-clock");
  assert_figure (recording, "symbols=main", SIFT_FIGURE_ON_CPU, "–|needs -e cpu-clock");
}

static void
test_what_is_not_recorded_is_not_shown (void)
{
  g_autoptr (SiftRecording) recording = sift_test_recording_new ();
  SiftIndex *index = edit_index (recording);

  for (guint i = 0; i < index->waits->len; i++)
    g_array_index (index->waits, SiftWait, i).kind = SIFT_WAIT_UNTOLD;
  assert_figure (recording, "", SIFT_FIGURE_OFF_CPU, "340 ns|0.49 waiting");
  assert_figure (recording, "", SIFT_FIGURE_BLOCKED, "");
  g_array_set_size (index->waits, 0);
  assert_figure (recording, "", SIFT_FIGURE_OFF_CPU, "–|needs --switch-events");
  assert_figure (recording, "", SIFT_FIGURE_ON_CPU, "–|needs -e cpu-clock");
  index->lacks_times = TRUE;
  assert_figure (recording, "", SIFT_FIGURE_DURATION, "–|needs -T");
}

static SiftSelection *
refine (SiftImport *import, const SiftStackSet *stacks, SiftFilter *filter)
{
  g_autoptr (SiftSelection) selection = sift_selection_new (sift_import_get_recording (import), filter);

  return sift_selection_refine (selection, stacks, NULL);
}

static void
assert_list_is_reported (const GArray *entries,
                         const char *sort,
                         const SiftSelection *selection,
                         const SiftStackSet *stacks)
{
  g_autoptr (GArray) keys = sift_array_new (SiftKey);
  g_autoptr (SiftReport) report = NULL;
  const SiftReportRow *root;

  g_assert_true (sift_keys_parse (sort, keys, NULL));
  report = sift_report_new (selection, stacks, &(SiftReportOptions){ keys, .has_inlined = TRUE });
  root = sift_report_get_event (report, 0)->root;
  g_assert_cmpuint (entries->len, ==, root->n_children);
  for (guint i = 0; i < entries->len; i++)
    {
      const SiftTopEntry *entry = sift_array_at (entries, SiftTopEntry, i);

      g_assert_cmpuint (entry->cost, ==, root->children[i]->period);
      g_assert_cmpint (entry->value.is_known, ==, root->children[i]->values[0]->is_known);
      if (entry->value.is_known)
        g_assert_cmpstr (entry->value.name, ==, root->children[i]->values[0]->name);
    }
}

/* It follows links at random. Each must leave what its row showed, and a function's may add its callees. */
static void
test_lists_are_the_reports (void)
{
  static const char *const sorts[SIFT_N_TOP_KINDS] = { NULL, "symbol,dso", "process", "dso", "srcfile" };
  g_autoptr (SiftImport) import = sift_import_open (g_getenv ("SIFT_EXAMPLE"), 0, NULL, NULL);
  g_autoptr (SiftSelection) all = select_by (sift_import_get_recording (import), "");
  g_autoptr (SiftStackSet) stacks = sift_import_build_stacks (import, all, NULL, 1, NULL, NULL);
  g_autoptr (GRand) random = g_rand_new_with_seed (7);
  guint n_followed = 0;

  for (int round = 0; round < 60; round++)
    {
      g_autofree char *flags = g_strdup_printf ("time=%d%%-%d%%", round % 45, 100 - round % 7 * 7);
      g_autoptr (SiftFilter) filter = sift_test_filter_new (flags);
      g_autoptr (SiftSelection) selection = refine (import, stacks, filter);
      g_autoptr (SiftTopLists) lists = sift_top_lists_new (selection, stacks, 0);
      SiftTopKind kind = g_rand_int_range (random, SIFT_TOP_FUNCTIONS, SIFT_N_TOP_KINDS);
      guint place = g_rand_int (random) % lists->entries[kind]->len;
      g_auto (SiftTopLine) line = sift_top_line_of (lists, kind, place, all->index, stacks, 0);
      g_autoptr (SiftFilter) next =
          line.term != NULL ? sift_result_menu_apply_term (filter, line.term) : NULL;
      g_autoptr (SiftSelection) part = next != NULL ? refine (import, stacks, next) : NULL;
      g_autoptr (SiftTopLists) fewer = next != NULL ? sift_top_lists_new (part, stacks, 0) : NULL;
      guint64 cost = g_array_index (lists->entries[kind], SiftTopEntry, place).cost;

      g_assert_cmpuint (lists->entries[SIFT_TOP_WAITERS]->len, ==, 0);
      assert_list_is_reported (lists->entries[kind], sorts[kind], selection, stacks);
      if (next == NULL)
        continue;
      n_followed++;
      g_assert_cmpuint (fewer->total, >=, cost);
      if (kind != SIFT_TOP_FUNCTIONS)
        g_assert_cmpuint (fewer->total, ==, cost);
    }
  g_assert_cmpuint (n_followed, >, 40);
}

/* Samples are their rows' digits, and waits "b" and "p". */
static char *
spell_list (SiftRecording *recording, const char *flags, SiftSampleListOptions options)
{
  g_autoptr (SiftSelection) selection = select_by (recording, flags);
  g_autoptr (SiftSampleList) list = sift_sample_list_new (selection, NULL, &options);
  GString *text = g_string_new (NULL);

  for (guint32 i = 0; i < sift_sample_list_get_count (list); i++)
    {
      SiftListed listed = sift_sample_list_get (list, i);

      g_string_append_c (text, listed.wait != SIFT_NONE ? "bp"[listed.wait] : "01234567"[listed.row]);
    }
  return g_string_free (text, FALSE);
}

static void
test_samples_and_waits_are_in_time_order (void)
{
  static const struct
  {
    const char *flags;
    SiftSampleListOptions options;
    const char *expected;
  } cases[] = {
    { "", { 0 }, "01234567" },
    { "", { ALL_WAITS_EVENT }, "0b123p4567" },
    { "", { PREEMPTED_EVENT }, "0123p4567" },
    { "", { BLOCKED_EVENT, TRUE }, "b" },
    { "process=grep", { ALL_WAITS_EVENT }, "237" },
    { "exclude-time=0.00000105,0.00000115", { BLOCKED_EVENT }, "0bb234567" },
  };
  g_autoptr (SiftRecording) recording = sift_test_recording_new ();

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autofree char *text = spell_list (recording, cases[i].flags, cases[i].options);

      g_assert_cmpstr (text, ==, cases[i].expected);
    }
}

static void
test_a_sample_is_found_under_another_filter (void)
{
  g_autoptr (SiftRecording) recording = sift_test_recording_new ();
  g_autoptr (SiftSelection) all = select_by (recording, "");
  g_autoptr (SiftSelection) late = select_by (recording, "pid=10 time=0.0000011,");
  g_autoptr (SiftSampleList) whole =
      sift_sample_list_new (all, NULL, &(SiftSampleListOptions){ ALL_WAITS_EVENT });
  g_autoptr (SiftSampleList) part =
      sift_sample_list_new (late, NULL, &(SiftSampleListOptions){ ALL_WAITS_EVENT });
  /* Where each of "0b123p4567" is in "1bp56", or else what follows it. */
  static const guint32 places[] = { 0, 1, 0, 2, 2, 2, 3, 3, 4, 4 };
  SiftListed clipped = sift_sample_list_get (part, 1);
  SiftListed renamed = sift_sample_list_get (part, 0);
  g_autoptr (GPtrArray) fields = sift_listed_dup_fields (&clipped, NULL, all->index);
  g_autofree char *description = sift_listed_describe (&renamed, all->index);

  for (guint32 i = 0; i < G_N_ELEMENTS (places); i++)
    {
      SiftListed listed = sift_sample_list_get (whole, i);

      g_assert_cmpuint (sift_sample_list_find (whole, &listed), ==, i);
      g_assert_cmpuint (sift_sample_list_find (part, &listed), ==, places[i]);
    }
  g_assert_cmpuint (sift_sample_list_find (whole, &clipped), ==, 1);
  g_assert_cmpuint (clipped.cost, ==, 100);
  g_assert_cmpstr (fields->pdata[1], ==, "190 ns");
  g_assert_cmpstr (fields->pdata[3], ==, "grep (20)");
  g_assert_true (g_str_has_suffix (description, "\nstarting (11) in app (10) · CPU 1"));
}

/* The sidebar has one gallery. Two of its children are sampled before their exec. */
static void
test_renamed_processes_are_told_apart (void)
{
  g_autoptr (SiftImport) import = sift_import_open (g_getenv ("SIFT_EXAMPLE"), 0, NULL, NULL);
  g_autoptr (SiftSelection) all = select_by (sift_import_get_recording (import), "");
  g_autoptr (SiftStackSet) stacks = sift_import_build_stacks (import, all, NULL, 1, NULL, NULL);
  g_autoptr (SiftTopLists) lists = sift_top_lists_new (all, stacks, 0);
  const char *details[] = { "22760, and 2 renamed later", "22762", "22763", "22769 and 11 more" };

  for (guint i = 0; i < G_N_ELEMENTS (details); i++)
    {
      g_auto (SiftTopLine) line = sift_top_line_of (lists, SIFT_TOP_PROCESSES, i, all->index, stacks, 0);

      g_assert_cmpstr (line.detail, ==, details[i]);
    }
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/summary/figures-follow-the-filter", test_figures_follow_the_filter);
  g_test_add_func ("/summary/losses", test_losses);
  g_test_add_func ("/summary/a-clock-tells-the-running-time", test_a_clock_tells_the_running_time);
  g_test_add_func ("/summary/switches-tell-the-running-time", test_switches_tell_the_running_time);
  g_test_add_func ("/summary/what-is-not-recorded-is-not-shown", test_what_is_not_recorded_is_not_shown);
  g_test_add_func ("/summary/lists-are-the-reports", test_lists_are_the_reports);
  g_test_add_func ("/summary/renamed-processes-are-told-apart", test_renamed_processes_are_told_apart);
  g_test_add_func ("/samples/samples-and-waits-are-in-time-order", test_samples_and_waits_are_in_time_order);
  g_test_add_func ("/samples/a-sample-is-found-under-another-filter",
                   test_a_sample_is_found_under_another_filter);
  return g_test_run ();
}
