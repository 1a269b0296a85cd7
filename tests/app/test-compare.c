/* What a comparison rests on: stable names, the test for noise, paired trees, and one filter for two sides.
 */

#include <math.h>

#include "analysis/sift-call-book.h"
#include "analysis/sift-report-book.h"
#include "import/sift-import.h"
#include "model/sift-filter-flags.h"
#include "model/sift-filter-sides.h"
#include "model/sift-stable-name.h"
#include "sift-test-recording.h"

static void
assert_stable (SiftKeyType type, const char *const (*cases)[2], gsize n_cases)
{
  for (gsize i = 0; i < n_cases; i++)
    {
      g_autofree char *stable = sift_stable_name_dup (type, cases[i][0]);

      g_assert_cmpstr (sift_stable_name_get_key (type, stable), ==, cases[i][cases[i][1] != NULL]);
    }
}

/* NULL is for a name that stays as it is. */
static void
test_stable_names (void)
{
  static const char *const functions[][2] = {
    { "work.constprop.0.isra.12.cold", "work" },
    { "work.cold.1", "work" },
    { "ns::f(int, ...) [clone .part.0] [clone .cold]", "ns::f(int, ...)" },
    { "f() [clone ._omp_fn.0] [clone .cold]", "f() [clone ._omp_fn.0]" },
    { "a.part.1.b.llvm.123", "a.part.1.b" },
    { "run<f::{lambda() at line 3}>(f::{lambda(int) at line 14}&)", "run<f::{lambda()}>(f::{lambda(int)}&)" },
    { "unsigned long spin<double>(double) [clone .isra.0]", "spin<double>(double)" },
    { "JS:*hot /src/a.js:12:3", "JS:hot /src/a.js" },
    { "JS::Run(int)" },
    { "f::{lambda()#2}::operator()() const" },
    { "<a::B as c::D>::f" },
    { "void java.util.List<T>.<init>" },
    { "" },
    { ".cold" },
    { "f() [clone .isra" },
    { "main.func1.2" },
    { "mime.part" },
    { "a.coldstart" },
    { "memcpy.avx2" },
  };
  static const char *const binaries[][2] = {
    { "libz.so.1.2.13", "libz.so.1" },
    { "app (deleted)", "app" },
    { "libz.so.1.3 (deleted)", "libz.so.1" },
    { "perf-4711.map", "perf-" },
    { "jitted-47-1.so", "jitted-" },
    { "[kernel.kallsyms]_text", "[kernel.kallsyms]" },
    { "libz.so" },
    { "perf-tool" },
    { "a.so.debug" },
    { "python3.11" },
  };

  assert_stable (SIFT_KEY_TYPE_FUNCTION, functions, G_N_ELEMENTS (functions));
  assert_stable (SIFT_KEY_TYPE_BINARY, binaries, G_N_ELEMENTS (binaries));
}

static SiftScale
make_scale (guint64 n_before, guint64 n_after, gboolean is_absolute)
{
  return (SiftScale){ .is_absolute = is_absolute,
                      .totals = { n_before, n_after },
                      .n_draws = { (double) n_before, (double) n_after } };
}

static double
find_chance (guint n, guint k, double p)
{
  return exp (lgamma (n + 1) - lgamma (k + 1) - lgamma (n - k + 1) + k * log (p) + (n - k) * log1p (-p));
}

/* Exactly: the sum over all pairs of counts that are not taken for noise. */
static double
find_chance_of_alarm (guint n_before, double before, guint n_after, double after)
{
  SiftScale scale = make_scale (n_before, n_after, FALSE);
  double sum = 0;

  for (guint i = 0; i <= n_before; i++)
    for (guint j = 0; j <= n_after && find_chance (n_before, i, before) > 1e-12; j++)
      if (!sift_change_measure (&scale, i, j).is_noise)
        sum += find_chance (n_before, i, before) * find_chance (n_after, j, after);
  return sum;
}

static void
test_chance_rarely_passes_for_a_change (void)
{
  static const guint sizes[][2] = { { 30, 30 }, { 500, 500 }, { 3000, 100 } };
  static const double shares[] = { 0.001, 0.02, 0.5, 0.97 };

  for (gsize i = 0; i < G_N_ELEMENTS (sizes); i++)
    for (gsize j = 0; j < G_N_ELEMENTS (shares); j++)
      g_assert_cmpfloat (find_chance_of_alarm (sizes[i][0], shares[j], sizes[i][1], shares[j]), <, 3e-4);
  g_assert_cmpfloat (find_chance_of_alarm (500, 0.5, 500, 0.5), >, 5e-5);
  /* A fifth of the work is doubled. */
  g_assert_cmpfloat (find_chance_of_alarm (1000, 0.2, 1200, 1 / 3.0), >, 0.99);
}

/* The table in docs/compare.md. */
static void
test_the_smallest_changes_that_show (void)
{
  static const guint cases[][3] = { { 1000, 0, 11 },         { 1000, 100, 159 },    { 1000, 500, 587 },
                                    { 10000, 1000, 1172 },   { 10000, 5000, 5275 }, { 100000, 10000, 10529 },
                                    { 100000, 50000, 50870 } };

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      SiftScale scale = make_scale (cases[i][0], cases[i][0], FALSE);
      guint after = cases[i][1];

      while (sift_change_measure (&scale, cases[i][1], after).is_noise)
        after++;
      g_assert_cmpuint (after, ==, cases[i][2]);
    }
}

/* Its eight samples cost 1 to 8. */
static void
test_unequal_periods_count_as_fewer_samples (void)
{
  g_autoptr (SiftRecording) recording = sift_test_recording_new ();
  g_autoptr (SiftSelection) all = sift_selection_new (recording, NULL);
  SiftScale scale;

  g_assert_true (sift_comparison_get_scale (&(SiftComparison){ { all, all } }, 0, &scale));
  g_assert_cmpuint (scale.totals[SIFT_BEFORE], ==, 36);
  g_assert_cmpfloat_with_epsilon (scale.n_draws[SIFT_AFTER], 36.0 * 36 / 204, 1e-9);
}

static void
add_lines (GHashTable *costs,
           SiftBook *book,
           const SiftEntry *parent,
           const char *path,
           guint place,
           guint depth)
{
  g_autoptr (GPtrArray) entries = sift_entries_new ();

  book->list (book, parent, entries);
  for (guint i = 0; i < entries->len; i++)
    {
      const SiftEntry *entry = entries->pdata[i];
      g_autofree char *title = sift_entry_dup_title (entry);
      g_autofree char *own = g_strconcat (path, ";", title, "@", entry->value.path, NULL);

      if (entry->costs[place].inclusive > 0)
        g_hash_table_insert (costs, g_strdup (own), g_memdup2 (&entry->costs[place], sizeof (SiftCosts)));
      if (entry->has_children && depth > 1)
        add_lines (costs, book, entry, own, place, depth - 1);
    }
}

/* Takes @alone. */
static void
assert_side_equals (SiftBook *both, SiftSide side, SiftBook *alone, guint depth)
{
  g_autoptr (GHashTable) ours = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, g_free);
  g_autoptr (GHashTable) expected = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, g_free);
  GHashTableIter iter;
  gpointer path, costs;

  add_lines (ours, both, NULL, "", side, depth);
  add_lines (expected, alone, NULL, "", 0, depth);
  for (g_hash_table_iter_init (&iter, expected); g_hash_table_iter_next (&iter, &path, &costs);)
    {
      g_assert_true (g_hash_table_contains (ours, path));
      g_assert_cmpmem (g_hash_table_lookup (ours, path), sizeof (SiftCosts), costs, sizeof (SiftCosts));
    }
  g_assert_cmpuint (g_hash_table_size (expected), >, 0);
  g_assert_cmpuint (g_hash_table_size (ours), ==, g_hash_table_size (expected));
  g_assert_cmpuint (both->scale->totals[side], ==, sift_book_get_event (alone, 0)->total);
  sift_book_unref (alone);
}

static void
check_books (const SiftComparison *comparison, SiftCallOrder order, const SiftCallTreeOptions *options)
{
  g_autoptr (GArray) keys = g_array_append_vals (
      sift_array_new (SiftKey), (SiftKey[]){ SIFT_KEY_PROCESS, SIFT_KEY_DSO, SIFT_KEY_SYMBOL }, 3);
  g_autoptr (SiftCallForest) forest = NULL;
  g_autoptr (SiftBook) calls = NULL;
  g_autoptr (SiftBook) levels = NULL;
  SiftScale scale;

  g_assert_true (sift_comparison_get_scale (comparison, 0, &scale));
  forest = sift_call_forest_new_of_both (comparison, &scale, options, NULL);
  calls = sift_call_book_new (forest, order, "");
  levels = sift_report_book_new_of_both (comparison, &scale, keys, "", NULL);
  for (SiftSide side = 0; side < SIFT_N_SIDES; side++)
    {
      SiftSelection *selection = comparison->selections[side];
      g_autoptr (SiftCallForest) own =
          sift_call_forest_new (selection, comparison->stacks[side], options, NULL);

      assert_side_equals (calls, side, sift_call_book_new (own, order, ""),
                          order == SIFT_CALLS_TOP_DOWN ? 12 : 2);
      assert_side_equals (levels, side,
                          sift_report_book_new (selection, comparison->stacks[side], keys, 0, "", NULL), 3);
    }
}

/* The example is opened twice, so that the sides share no id and no string. Stacks with clones are left
 * out, since only a comparison merges those. */
static void
test_each_side_has_the_costs_that_it_has_alone (void)
{
  g_autoptr (GRand) dice = g_rand_new_with_seed (11);
  SiftImport *imports[SIFT_N_SIDES];
  SiftStackSet *stacks[SIFT_N_SIDES];
  SiftComparison comparison = { 0 };

  for (SiftSide side = 0; side < SIFT_N_SIDES; side++)
    {
      g_autoptr (SiftSelection) all = NULL;

      imports[side] = sift_import_open (g_getenv ("SIFT_EXAMPLE"), 1, NULL, NULL);
      all = sift_selection_new (sift_import_get_recording (imports[side]), NULL);
      comparison.stacks[side] = stacks[side] =
          sift_import_build_stacks (imports[side], all, &(SiftSymbolPaths){ 0 }, 1, NULL, NULL);
    }
  for (guint round = 0; round < 12; round++)
    {
      for (SiftSide side = 0; side < SIFT_N_SIDES; side++)
        {
          int start = g_rand_int_range (dice, 0, 80);
          g_autofree char *flags =
              g_strdup_printf ("time=%d%%-%d%% exclude-stack-symbols=*.isra.*,*.constprop.*,*.part.*,*.cold*",
                               start, start + g_rand_int_range (dice, 5, 20));
          g_autoptr (SiftFilter) filter = sift_test_filter_new (flags);
          g_autoptr (SiftSelection) chosen =
              sift_selection_new (sift_import_get_recording (imports[side]), filter);

          comparison.selections[side] = sift_selection_refine (chosen, stacks[side], NULL);
        }
      check_books (&comparison, round % 3,
                   &(SiftCallTreeOptions){ .is_grouped = round % 2 == 1, .group_key = SIFT_KEY_PROCESS });
      for (SiftSide side = 0; side < SIFT_N_SIDES; side++)
        sift_selection_unref (comparison.selections[side]);
    }
  for (SiftSide side = 0; side < SIFT_N_SIDES; side++)
    {
      sift_stack_set_unref (stacks[side]);
      sift_import_unref (imports[side]);
    }
}

/* Takes @filter, which may be NULL. */
static void
assert_flags (SiftFilter *filter, const char *expected)
{
  g_autofree char *flags = filter != NULL ? sift_filter_to_string (filter) : NULL;

  g_assert_cmpstr (flags, ==, expected);
  g_clear_object (&filter);
}

static void
test_a_sides_own_terms_replace_their_alternatives (void)
{
  g_autoptr (SiftFilter) shared = sift_test_filter_new ("process=a comms=c cpu=1 exclude-cpu=3");
  g_autoptr (SiftFilter) own = sift_test_filter_new ("pid=5 cpu=2");

  assert_flags (sift_filter_overlay (shared, own), "--pid=5 --comms=c --cpu=2 --exclude-cpu=3");
}

static void
test_a_selection_follows_what_it_shares (void)
{
  static const char *const cases[][3] = {
    { "exclude-symbols=f", "exclude-symbols=f,g cpu=1", "--cpu=1 --exclude-symbols=f,g" },
    { "pid=5", "comms=b cpu=1", "--pid=5 --cpu=1" },
    { "stack-symbols=f", "stack-symbols=g", "--stack-symbols=f" },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autoptr (SiftFilter) own = sift_test_filter_new (cases[i][0]);
      g_autoptr (SiftFilter) shared = sift_test_filter_new (cases[i][1]);

      assert_flags (sift_filter_mix (shared, own, sift_filter_find_lacking (own, shared)), cases[i][2]);
    }
}

static void
test_ids_are_carried_by_name_and_rank (void)
{
  static const char *const cases[][2] = {
    { "pid=30 cpu=1", "--pid=130 --cpu=1" },
    { "exclude-pid=20", "--exclude-pid=120" },
    { "tid=11", "--tid=111" },
    { "pid=40", NULL },
    { "exclude-pid=40", "" },
    { "pid=10,40", "--pid=110" },
  };
  g_autoptr (SiftRecording) recording = sift_test_recording_new ();
  g_autoptr (SiftRecording) again = sift_test_recording_new ();
  const SiftIndex *other = sift_recording_get_index (again);

  for (guint i = 0; i < other->processes->len; i++)
    sift_array_at (other->processes, SiftProcessInfo, i)->pid += 100;
  for (guint i = 0; i < other->threads->len; i++)
    sift_array_at (other->threads, SiftThreadInfo, i)->tid += 100;
  /* It has no ls. */
  sift_array_at (other->threads, SiftThreadInfo, 5)->name =
      sift_interner_add_text (other->strings, "cat", -1);
  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autoptr (SiftFilter) filter = sift_test_filter_new (cases[i][0]);

      assert_flags (sift_filter_carry (filter, sift_recording_get_index (recording), other), cases[i][1]);
    }
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/compare/stable-names", test_stable_names);
  g_test_add_func ("/compare/chance-rarely-passes-for-a-change", test_chance_rarely_passes_for_a_change);
  g_test_add_func ("/compare/the-smallest-changes-that-show", test_the_smallest_changes_that_show);
  g_test_add_func ("/compare/unequal-periods-count-as-fewer-samples",
                   test_unequal_periods_count_as_fewer_samples);
  g_test_add_func ("/compare/each-side-has-the-costs-that-it-has-alone",
                   test_each_side_has_the_costs_that_it_has_alone);
  g_test_add_func ("/compare/a-sides-own-terms-replace-their-alternatives",
                   test_a_sides_own_terms_replace_their_alternatives);
  g_test_add_func ("/compare/a-selection-follows-what-it-shares", test_a_selection_follows_what_it_shares);
  g_test_add_func ("/compare/ids-are-carried-by-name-and-rank", test_ids_are_carried_by_name_and_rank);
  return g_test_run ();
}
