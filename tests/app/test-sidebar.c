#include <glib/gstdio.h>

#include "app/bars/sift-saved-filters.h"
#include "app/session/sift-term-label.h"
#include "app/sidebar/sift-facet-ticks.h"
#include "app/sidebar/sift-outline.h"
#include "app/sidebar/sift-typed-time.h"
#include "model/sift-filter-flags.h"
#include "sift-test-recording.h"

static SiftIndex *test_index;
static SiftOverview *overview;

/* With grep (20) a child of app, and grep (30) and ls in a circle. Each CPU has a socket of its own. */
static void
make_overview (void)
{
  static guint8 state_is_sampled[] = { TRUE, TRUE, TRUE, FALSE, TRUE, TRUE, TRUE };
  g_autoptr (SiftRecording) recording = sift_test_recording_new ();

  overview = g_atomic_rc_box_new0 (SiftOverview);
  overview->everything = sift_selection_new (recording, NULL);
  overview->index = test_index = (SiftIndex *) overview->everything->index;
  overview->costs = sift_task_costs_new (overview->everything, 0);
  overview->has_waits[SIFT_WAIT_BLOCKED] = overview->has_waits[SIFT_WAIT_PREEMPTED] = TRUE;
  overview->state_is_sampled = state_is_sampled;
  sift_array_at (test_index->processes, SiftProcessInfo, 1)->parent = 0;
  sift_array_at (test_index->processes, SiftProcessInfo, 2)->parent = 3;
  sift_array_at (test_index->processes, SiftProcessInfo, 3)->parent = 2;
  sift_array_at (test_index->events, SiftEvent, 0)->name =
      sift_interner_add_text (test_index->strings, "cycles", -1);
  g_array_append_vals (test_index->sockets, (gint32[]){ 0, 1 }, 2);
}

/* Each node as a dot for every level, its kind, its id if it is a task, and its cost. */
static void
check_outline (SiftGrouping grouping, const guint8 *matches, const char *expected)
{
  g_autoptr (GArray) nodes = sift_outline_new (overview, grouping, overview->costs->of_thread, matches);
  g_autoptr (GString) text = g_string_new (NULL);

  for (guint i = 0; i < nodes->len; i++)
    {
      const SiftNode *node = sift_array_at (nodes, SiftNode, i);

      g_string_append_printf (
          text, "%s%.*s%c%u=%u", i > 0 ? " " : "", (int) node->depth, "....", "tpg"[node->kind],
          node -> kind == SIFT_NODE_GROUP ? node -> n_processes : node -> id, (guint) node -> cost.cost);
    }
  g_assert_cmpstr (text->str, ==, expected);
}

static void
test_outlines (void)
{
  static const guint8 one_grep[6] = { [3] = SIFT_MATCH_PROCESS };

  check_outline (SIFT_GROUPING_NONE, NULL, "p0=16 .t1=9 .t0=7 p1=11 .t3=11 p3=5 .t5=5 p2=4 .t4=4");
  check_outline (SIFT_GROUPING_NAME, NULL, "p0=16 .t1=9 .t0=7 g2=15 .p1=11 ..t3=11 .p2=4 ..t4=4 p3=5 .t5=5");
  check_outline (SIFT_GROUPING_PARENT, NULL, "p0=27 .p1=11 ..t3=11 .t1=9 .t0=7 p3=9 .t5=5 .p2=4 ..t4=4");
  check_outline (SIFT_GROUPING_NAME, one_grep, "p1=11 .t3=11");
  check_outline (SIFT_GROUPING_PARENT, one_grep, "p0=11 .p1=11 ..t3=11");
}

static SiftFacet *
count_facet (SiftFacetKind kind, SiftFilter *filter)
{
  SiftFacet *facet =
      sift_facet_new (kind, overview, filter, NULL, sift_overview_choose_event (overview, filter, 0), "");

  sift_facet_count (facet);
  return facet;
}

static void
check_costs (SiftFacetKind kind, const char *flags, const char *expected)
{
  g_autoptr (SiftFilter) filter = sift_test_filter_new (flags);
  g_autoptr (SiftFacet) facet = count_facet (kind, filter);
  g_autoptr (GString) text = g_string_new (NULL);

  for (guint i = 0; i < facet->entries->len; i++)
    g_string_append_printf (text, i > 0 ? " %u" : "%u", (guint) sift_facet_get_entry (facet, i)->cost);
  g_assert_cmpstr (text->str, ==, expected);
}

static void
test_costs_leave_out_their_own_part (void)
{
  check_costs (SIFT_FACET_CPUS, "cpu=1 process=grep", "3 3 12 12");
  check_costs (SIFT_FACET_CPUS, "event=off-cpu:blocked,off-cpu:preempted", "340 340 0 0");
  check_costs (SIFT_FACET_CPUS, "event=off-cpu:preempted", "150 150 0 0");
  check_costs (SIFT_FACET_EVENTS, "event=off-cpu cpu=0", "16 340 190 150");
  check_costs (SIFT_FACET_TIME, "time=+0,+0.0000002 exclude-time=+0.0000001, pid=10", "3 15");
}

/* Sockets and CPUs are the entries 0 to 3; cycles, off-cpu and its two parts likewise. */
static const struct
{
  SiftFacetKind kind;
  const char *before;
  guint32 entry;
  SiftChoice choice;
  const char *after;
} choices[] = {
  { SIFT_FACET_CPUS, "pid=10", 0, SIFT_CHOICE_TOGGLE, "pid=10 socket-filter=0" },
  { SIFT_FACET_CPUS, "cpu=0", 1, SIFT_CHOICE_TOGGLE, "" },
  { SIFT_FACET_CPUS, "cpu=0-1", 1, SIFT_CHOICE_TOGGLE, "socket-filter=1" },
  { SIFT_FACET_CPUS, "", 2, SIFT_CHOICE_EXCLUDE, "exclude-socket-filter=1" },
  { SIFT_FACET_EVENTS, "event=off-cpu", 2, SIFT_CHOICE_TOGGLE, "event=off-cpu:preempted" },
  { SIFT_FACET_EVENTS, "event=off-cpu:blocked", 1, SIFT_CHOICE_TOGGLE, "event=off-cpu" },
  { SIFT_FACET_EVENTS, "exclude-event=off-cpu", 3, SIFT_CHOICE_TOGGLE, "exclude-event=off-cpu:blocked" },
  { SIFT_FACET_EVENTS, "exclude-event=c*", 0, SIFT_CHOICE_ONLY, "event=cycles" },
  { SIFT_FACET_TIME, "time=+0,+1", 0, SIFT_CHOICE_TOGGLE, "exclude-time=+0,+1" },
  { SIFT_FACET_TIME, "time=+0,+1 time=+2,+3", 1, SIFT_CHOICE_REMOVE, "time=+0,+1" },
};

static void
check_filter (SiftFilter *filter, const char *flags)
{
  g_autoptr (SiftFilter) expected = sift_test_filter_new (flags);
  g_autofree char *text = sift_filter_to_string (filter);
  g_autofree char *expected_text = sift_filter_to_string (expected);

  g_assert_cmpstr (text, ==, expected_text);
}

static void
test_choices (void)
{
  for (gsize i = 0; i < G_N_ELEMENTS (choices); i++)
    {
      g_autoptr (SiftFilter) before = sift_test_filter_new (choices[i].before);
      g_autoptr (SiftFacet) facet = count_facet (choices[i].kind, before);
      g_autoptr (SiftFacetTicks) ticks = sift_facet_ticks_new (facet, before);
      g_autoptr (SiftFilter) after = sift_facet_ticks_choose (ticks, choices[i].entry, choices[i].choice);

      check_filter (after, choices[i].after);
    }
}

static void
test_symbols_keep_the_users_terms (void)
{
  static const char *const names[] = { "malloc", "memcpy", "free" };
  static const char *const clicks_on_malloc[][2] = {
    { "", "symbols=malloc" },
    { "symbols=malloc", "" },
    { "symbols=free,unlisted", "symbols=free,malloc,unlisted" },
    { "symbols=m*", "symbols=m* exclude-symbols=malloc" },
    { "symbols=m* exclude-symbols=malloc", "symbols=m*" },
    { "exclude-symbols=free", "exclude-symbols=free,malloc" },
    { "exclude-symbol-filter=m", "exclude-symbols=memcpy" },
    { "symbol-filter=ree", "symbols=free,malloc" },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (clicks_on_malloc); i++)
    {
      g_autoptr (SiftFilter) before = sift_test_filter_new (clicks_on_malloc[i][0]);
      g_autoptr (SiftFacet) facet = count_facet (SIFT_FACET_SYMBOLS, before);
      g_autoptr (SiftFacetTicks) ticks = sift_facet_ticks_new (facet, before);
      g_autoptr (SiftFilter) after = NULL;

      g_assert_true (facet->awaits_stacks);
      for (gsize j = 0; j < G_N_ELEMENTS (names); j++)
        sift_array_add (facet->entries, &(SiftFacetEntry){ SIFT_KEY_SYMBOL, { TRUE, names[j] }, SIFT_NONE });
      after = sift_facet_ticks_choose (ticks, 0, SIFT_CHOICE_TOGGLE);
      check_filter (after, clicks_on_malloc[i][1]);
    }
}

static void
test_a_tick_keeps_what_the_search_hides (void)
{
  g_autoptr (SiftFilter) before = sift_test_filter_new ("event=*:blocked");
  g_autoptr (SiftFacet) facet = sift_facet_new (SIFT_FACET_EVENTS, overview, before, NULL, 0, "cyc");
  g_autoptr (SiftFacetTicks) ticks = NULL;
  g_autoptr (SiftFilter) ticked = NULL;
  g_autoptr (SiftFilter) matches = NULL;

  sift_facet_count (facet);
  g_assert_cmpuint (sift_facet_count_listed (facet), ==, 1);
  ticks = sift_facet_ticks_new (facet, before);
  ticked = sift_facet_ticks_choose (ticks, 0, SIFT_CHOICE_TOGGLE);
  check_filter (ticked, "event=cycles,off-cpu:blocked");
  matches = sift_facet_ticks_keep_matches (ticks);
  check_filter (matches, "event=cycles");
}

static void
test_typed_times (void)
{
  /* What is typed, and the item or a part of the message. */
  static const char *const cases[][3] = {
    { "1.5", " 3.000000001 ", "+1.5,+3.000000001" },
    { "0 ms", "250ms", "+0,+0.25" },
    { "", "10 %", ",10%" },
    { "448.5", "+2", "448.5,+2" },
    { "2", "1", "ends before" },
    { "11", "", "from 0 to 10 s" },
    { "1,2", "", "“1,2” is not a time" },
    { "-1", "2", "“-1” is not a time" },
    { "", "", "Type a start" },
  };
  g_autoptr (GArray) waits = sift_array_new (SiftWait);
  g_autofree char *early = NULL;
  SiftIndex index = { .waits = waits,
                      .first_sample_ns = 448 * SIFT_NS_PER_SECOND,
                      .last_sample_ns = 458 * SIFT_NS_PER_SECOND,
                      .last_activity_ns = 458 * SIFT_NS_PER_SECOND };

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autoptr (GError) error = NULL;
      g_autofree char *item = sift_typed_time_parse (cases[i][0], cases[i][1], &index, &error);

      if (item != NULL)
        g_assert_cmpstr (item, ==, cases[i][2]);
      else
        g_assert_nonnull (strstr (error->message, cases[i][2]));
    }
  sift_array_add (waits, &(SiftWait){ 445 * SIFT_NS_PER_SECOND, 448 * SIFT_NS_PER_SECOND });
  early = sift_typed_time_parse ("-2.5", "-250 ms", &index, NULL);
  g_assert_cmpstr (early, ==, "445.5,447.75");
}

static void
test_every_flag_has_its_own_label (void)
{
  g_autoptr (GHashTable) labels = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);

  for (SiftKey key = 0; key < SIFT_N_KEYS; key++)
    for (SiftSense sense = SIFT_KEEP; sense <= SIFT_EXCLUDE; sense++)
      if (sift_filter_get_flag (key, sense) != NULL)
        {
          g_autoptr (SiftFilter) filter = sift_filter_new ();
          char *label;

          g_assert_true (sift_filter_add (filter, key, sense, key == SIFT_KEY_TIME ? "7,8" : "7", NULL));
          label = sift_term_dup_label (sift_filter_get_term (filter, 0), overview);
          g_assert_true (key == SIFT_KEY_WITH_CHILDREN || strchr (label, '7') != NULL);
          g_assert_true (g_hash_table_add (labels, label));
        }
}

static void
test_saved_filters (void)
{
  static const char *const bad_names[] = { "", "../up", ".hidden", "two\nlines" };
  g_autoptr (SiftFilter) filter = sift_test_filter_new ("process=a\\,b,\"c\" exclude-time=10%-20%");
  g_autoptr (SiftFilter) by_id = sift_test_filter_new ("tid=7");
  g_autoptr (SiftFilter) by_clock = sift_test_filter_new ("time=+1,450");
  g_autoptr (SiftFilter) loaded = NULL;
  g_autoptr (GError) error = NULL;
  g_autofree char *damaged = sift_saved_filters_dup_path ("damaged");
  g_auto (GStrv) names = NULL;

  for (gsize i = 0; i < G_N_ELEMENTS (bad_names); i++)
    g_assert_false (sift_saved_filters_save (bad_names[i], filter, NULL));
  g_assert_true (sift_saved_filters_save ("größer 1", by_id, NULL));
  g_assert_true (sift_saved_filters_save ("größer 1", filter, NULL));
  loaded = sift_saved_filters_load ("größer 1", NULL);
  g_assert_true (sift_filter_equal (loaded, filter));

  g_assert_true (g_file_set_contents (damaged, "--pid=x\n", -1, NULL));
  g_assert_null (sift_saved_filters_load ("damaged", &error));
  g_assert_nonnull (strstr (error->message, "damaged.filter:1:"));
  names = sift_saved_filters_list ();
  g_assert_cmpstrv (names, ((const char *[]){ "damaged", "größer 1", NULL }));
  g_assert_true (sift_saved_filters_delete ("damaged", NULL));
  g_assert_false (sift_saved_filters_has ("damaged"));
  g_assert_true (sift_saved_filters_delete ("größer 1", NULL));

  g_assert_null (sift_filter_get_caveat (filter));
  g_assert_nonnull (strstr (sift_filter_get_caveat (by_id), "ids"));
  g_assert_nonnull (strstr (sift_filter_get_caveat (by_clock), "times"));
}

int
main (int argc, char **argv)
{
  /* Not G_TEST_OPTION_ISOLATE_DIRS, with which GLib 2.74 leaks. */
  g_autofree char *config = g_dir_make_tmp (NULL, NULL);
  g_autofree char *own = g_build_filename (config, "perfsift", NULL);
  g_autofree char *filters = g_build_filename (own, "filters", NULL);
  int status;

  g_setenv ("XDG_CONFIG_HOME", config, TRUE);
  g_test_init (&argc, &argv, NULL);
  make_overview ();
  g_test_add_func ("/sidebar/outlines", test_outlines);
  g_test_add_func ("/sidebar/costs-leave-out-their-own-part", test_costs_leave_out_their_own_part);
  g_test_add_func ("/sidebar/choices", test_choices);
  g_test_add_func ("/sidebar/symbols-keep-the-users-terms", test_symbols_keep_the_users_terms);
  g_test_add_func ("/sidebar/a-tick-keeps-what-the-search-hides", test_a_tick_keeps_what_the_search_hides);
  g_test_add_func ("/sidebar/typed-times", test_typed_times);
  g_test_add_func ("/sidebar/every-flag-has-its-own-label", test_every_flag_has_its_own_label);
  g_test_add_func ("/sidebar/saved-filters", test_saved_filters);
  status = g_test_run ();
  g_rmdir (filters);
  g_rmdir (own);
  g_rmdir (config);
  return status;
}
