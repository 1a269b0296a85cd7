/* Books and ledgers, against sums that are taken sample by sample. Functions are single letters, so that a
 * stack is a word, root first, and a chain of calls is a part of that word. Capitals are inlined into the
 * letter before. */

#include "analysis/sift-call-book.h"
#include "analysis/sift-ledger.h"
#include "analysis/sift-line-book.h"
#include "analysis/sift-report-book.h"
#include "sift-test-recording.h"

#define N_SAMPLES 8
#define BLOCKED_ROW 2

typedef struct
{
  SiftRecording *recording;
  SiftSelection *all;
  SiftStackSet *stacks;
  char *words[N_SAMPLES]; /* in small letters */
} Profile;

static void
clear_profile (Profile *self)
{
  for (guint i = 0; i < N_SAMPLES; i++)
    g_free (self->words[i]);
  sift_stack_set_unref (self->stacks);
  sift_selection_unref (self->all);
  g_object_unref (self->recording);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Profile, clear_profile)

/* A call is on the line that is its callee's letter, and a sample on line 1. */
static guint32
add_stack (SiftStackSet *stacks, const char *word)
{
  g_autoptr (GArray) stack = g_array_set_size (sift_array_new (guint32), 1);
  guint32 site = SIFT_NONE;

  for (; *word != '\0'; word++)
    {
      SiftFunction function = { .name = sift_interner_add_text (stacks->strings,
                                                                (char[]){ g_ascii_tolower (*word), 0 }, -1) };
      SiftSite place = { sift_interner_add (stacks->functions, &function, sizeof function),
                         sift_interner_add_text (stacks->strings, "/x.c", -1),
                         word[1] != '\0' ? (guint32) g_ascii_tolower (word[1]) : 1,
                         g_ascii_isupper (*word) ? site : SIFT_NONE };

      site = sift_interner_add (stacks->sites, &place, sizeof place);
      if (!g_ascii_isupper (word[1]))
        g_array_insert_vals (stack, 1,
                             &(guint32){ sift_array_add (stacks->frames, &(SiftFrame){ .site = site }) }, 1);
    }
  return sift_interner_add (stacks->stacks, stack->data, stack->len * sizeof (guint32));
}

static Profile
make_profile (const char *const *words)
{
  Profile self = { sift_test_recording_new (), .stacks = sift_stack_set_new () };

  sift_array_at (sift_recording_get_index (self.recording)->waits, SiftWait, 0)->stack_row = BLOCKED_ROW;
  self.all = sift_selection_new (self.recording, NULL);
  self.stacks->stack_of_row = g_new (guint32, N_SAMPLES);
  for (guint i = 0; i < N_SAMPLES; i++)
    {
      self.words[i] = g_ascii_strdown (words[i], -1);
      self.stacks->stack_of_row[i] = add_stack (self.stacks, words[i]);
    }
  return self;
}

static Profile
make_random_profile (GRand *dice)
{
  char words[N_SAMPLES][10] = { 0 };
  const char *pointers[N_SAMPLES];

  for (guint i = 0; i < N_SAMPLES; i++)
    {
      for (int j = g_rand_int_range (dice, 1, sizeof words[i]); j-- > 0;)
        words[i][j] = "abcABC"[g_rand_int_range (dice, 0, j > 0 ? 6 : 3)];
      pointers[i] = words[i];
    }
  return make_profile (pointers);
}

static SiftLedger *
write_ledger (SiftBook *book, SiftLedgerWish wish)
{
  g_autoptr (GHashTable) folds = sift_ledger_folds_new (wish.folds);

  wish.folds = folds;
  return sift_ledger_new (book, &wish, NULL);
}

static SiftLedger *
unfold_all (SiftBook *book)
{
  g_autoptr (GHashTable) folds = sift_ledger_folds_new (NULL);

  for (;;)
    {
      g_autoptr (SiftLedger) ledger =
          write_ledger (book, (SiftLedgerWish){ { SIFT_LEDGER_BY_INCLUSIVE }, folds });
      guint n_before = g_hash_table_size (folds);

      for (guint32 i = 0; i < ledger->lines->len; i++)
        sift_ledger_folds_set (folds, sift_ledger_get_line (ledger, i)->id, TRUE);
      if (g_hash_table_size (folds) == n_before)
        return g_steal_pointer (&ledger);
    }
}

/* The lines' names, with a dot for each level. */
static void
assert_lines (const SiftLedger *ledger, const char *expected)
{
  g_autoptr (GString) text = g_string_new (NULL);

  for (guint32 i = 0; i < ledger->lines->len; i++)
    {
      const SiftLedgerLine *line = sift_ledger_get_line (ledger, i);
      g_autofree char *title = sift_entry_dup_title (line->entry);

      g_string_append_printf (text, "%s%.*s%s", i > 0 ? " " : "", (int) line->depth, "........", title);
    }
  g_assert_cmpstr (text->str, ==, expected);
}

/* Over the samples on @cpu, or all for -1, and then the blocked time, which was on CPU 0. */
static void
check_costs (const Profile *profile,
             const SiftEntry *entry,
             gint64 cpu,
             const char *chain,
             gboolean is_from_root)
{
  SiftCosts expected[2] = { 0 };

  for (guint i = 0; i <= N_SAMPLES; i++)
    {
      gboolean is_wait = i == N_SAMPLES;
      const char *word = profile->words[is_wait ? BLOCKED_ROW : i];
      guint64 cost = cpu >= 0 && cpu != i % 2 ? 0 : is_wait ? 190 : i + 1;

      expected[is_wait].self +=
          (is_from_root ? g_str_equal (word, chain) : g_str_has_suffix (word, chain)) ? cost : 0;
      expected[is_wait].inclusive +=
          (is_from_root ? g_str_has_prefix (word, chain) : strstr (word, chain) != NULL) ? cost : 0;
    }
  g_assert_cmpuint (expected[0].inclusive, >, 0);
  g_assert_cmpmem (entry->costs, sizeof expected, expected, sizeof expected);
}

/* @start is the function that the book is around, or empty. Returns how many chains it has. */
static guint
check_book (const Profile *profile, SiftBook *book, SiftCallOrder order, const char *start)
{
  g_autoptr (SiftLedger) ledger = unfold_all (book);
  g_autoptr (GString) way = g_string_new (start);
  guint64 above[16] = { G_MAXUINT64 };
  gint64 cpu = -1;

  for (guint32 i = 0; i < ledger->lines->len; i++)
    {
      const SiftLedgerLine *line = sift_ledger_get_line (ledger, i);
      g_autofree char *chain = NULL;

      /* No wider than its parent, or than the sibling before. */
      g_assert_cmpuint (line->entry->costs[0].inclusive, <=, above[line->depth]);
      above[line->depth] = above[line->depth + 1] = line->entry->costs[0].inclusive;
      if (line->entry->key == SIFT_KEY_CPU)
        {
          cpu = line->entry->value.number;
          g_assert_cmpuint (line->entry->costs[0].inclusive, ==, cpu == 0 ? 16 : 20);
          continue;
        }
      g_string_append (g_string_truncate (way, strlen (start) + line->depth - (cpu >= 0)),
                       line->entry->value.name);
      chain = order == SIFT_CALLS_TOP_DOWN ? g_strdup (way->str) : g_utf8_strreverse (way->str, -1);
      check_costs (profile, line->entry, cpu, chain, order == SIFT_CALLS_TOP_DOWN && *start == '\0');
    }
  sift_book_unref (book);
  return ledger->lines->len;
}

/* The distinct parts of the words, of two letters or more, that start or end with @letter. */
static guint
count_chains (const Profile *profile, char letter, gboolean is_first)
{
  g_autoptr (GHashTable) chains = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);

  for (guint i = 0; i < N_SAMPLES; i++)
    for (const char *first = profile->words[i]; *first != '\0'; first++)
      for (const char *last = first + 1; *last != '\0'; last++)
        if (*(is_first ? first : last) == letter)
          g_hash_table_add (chains, g_strndup (first, (gsize) (last + 1 - first)));
  return g_hash_table_size (chains);
}

static void
check_lines (const Profile *profile)
{
  g_autoptr (SiftBook) book =
      sift_line_book_new (profile->all, profile->stacks, &(SiftFunctionKey){ "a" }, 0);
  g_autoptr (SiftLedger) ledger = unfold_all (book);
  guint64 self_cost = 0;

  for (guint32 i = 0; i < ledger->lines->len; i++)
    {
      const SiftEntry *entry = sift_ledger_get_line (ledger, i)->entry;
      guint64 expected = 0;

      for (guint j = 0; j < N_SAMPLES; j++)
        if (entry->value.number == 1
                ? g_str_has_suffix (profile->words[j], "a")
                : strstr (profile->words[j], (char[]){ 'a', (char) entry->value.number, 0 }) != NULL)
          expected += j + 1;
      g_assert_cmpuint (entry->costs[0].inclusive, ==, expected);
      g_assert_cmpuint (entry->costs[0].self, ==, entry->value.number == 1 ? expected : 0);
      self_cost += entry->costs[0].self;
    }
  for (guint j = 0; j < N_SAMPLES; j++)
    self_cost -= g_str_has_suffix (profile->words[j], "a") ? j + 1 : 0;
  g_assert_cmpuint (self_cost, ==, 0);
}

static SiftCallForest *
grow_forest (const Profile *profile, gboolean is_by_cpu)
{
  return sift_call_forest_new (profile->all, profile->stacks,
                               &(SiftCallTreeOptions){ .is_grouped = is_by_cpu, .group_key = SIFT_KEY_CPU },
                               NULL);
}

static void
test_random_stacks (void)
{
  g_autoptr (GRand) dice = g_rand_new_with_seed (7);

  for (guint round = 0; round < 100; round++)
    {
      g_auto (Profile) profile = make_random_profile (dice);
      g_autoptr (SiftCallForest) plain = grow_forest (&profile, FALSE);
      g_autoptr (SiftCallForest) grouped = grow_forest (&profile, TRUE);

      for (SiftCallOrder order = SIFT_CALLS_TOP_DOWN; order <= SIFT_CALLS_FLAT; order++)
        {
          g_assert_cmpuint (check_book (&profile, sift_call_book_new (plain, order, ""), order, ""), >, 0);
          g_assert_cmpuint (check_book (&profile, sift_call_book_new (grouped, order, ""), order, ""), >, 2);
          if (order != SIFT_CALLS_FLAT)
            g_assert_cmpuint (check_book (&profile,
                                          sift_call_book_new_around (plain, order, &(SiftFunctionKey){ "b" }),
                                          order, "b"),
                              ==, count_chains (&profile, 'b', order == SIFT_CALLS_TOP_DOWN));
        }
      check_lines (&profile);
    }
}

static const char *const known_words[] = { "mx", "mab", "maC", "m", "mbc", "mab", "mabd", "mab" };

static SiftLedger *
write_calls (const Profile *profile, SiftCallOrder order, const char *search, SiftLedgerWish wish)
{
  g_autoptr (SiftCallForest) forest = grow_forest (profile, FALSE);
  g_autoptr (SiftBook) book = sift_call_book_new (forest, order, search);

  return write_ledger (book, wish);
}

static void
test_order_and_search (void)
{
  static const struct
  {
    SiftCallOrder order;
    const char *search;
    SiftLedgerWish wish;
    const char *lines;
  } cases[] = {
    { SIFT_CALLS_TOP_DOWN, "", { { SIFT_LEDGER_BY_INCLUSIVE } }, "m .a .b .x" },
    { SIFT_CALLS_TOP_DOWN, "", { { SIFT_LEDGER_BY_NAME, 0, TRUE } }, "m .x .b .a" },
    { SIFT_CALLS_TOP_DOWN,
      "",
      { { SIFT_LEDGER_BY_INCLUSIVE }, .hot_from = SIFT_LEDGER_ROOT },
      "m .a ..b ..c .b .x" },
    { SIFT_CALLS_TOP_DOWN, " C ", { { SIFT_LEDGER_BY_INCLUSIVE } }, "m .a ..c .b ..c" },
    { SIFT_CALLS_TOP_DOWN, "nothing", { { SIFT_LEDGER_BY_INCLUSIVE } }, "" },
    { SIFT_CALLS_BOTTOM_UP, "", { { SIFT_LEDGER_BY_SELF } }, "b c d m x a" },
    { SIFT_CALLS_BOTTOM_UP, "", { { SIFT_LEDGER_BY_SELF, 1 + SIFT_WAIT_BLOCKED } }, "c m b a d x" },
    { SIFT_CALLS_BOTTOM_UP,
      "",
      { { SIFT_LEDGER_BY_SELF }, .hot_from = SIFT_LEDGER_ROOT },
      "b .a ..m .m c d m x a" },
    { SIFT_CALLS_BOTTOM_UP, "c", { { SIFT_LEDGER_BY_SELF } }, "c" },
  };
  g_auto (Profile) profile = make_profile (known_words);

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autoptr (SiftLedger) ledger = write_calls (&profile, cases[i].order, cases[i].search, cases[i].wish);

      assert_lines (ledger, cases[i].lines);
    }
}

static void
test_folds_outlast_the_profile (void)
{
  g_auto (Profile) before = make_profile (known_words);
  g_auto (Profile) after =
      make_profile ((const char *[]){ "q", "mbz", "mbz", "mbz", "mbz", "may", "mbz", "qa" });
  g_autoptr (GHashTable) folds = sift_ledger_folds_new (NULL);
  SiftLedgerWish wish = { { SIFT_LEDGER_BY_INCLUSIVE }, folds };
  g_autoptr (SiftLedger) first = write_calls (&before, SIFT_CALLS_TOP_DOWN, "", wish);
  g_autoptr (SiftLedger) second = NULL;

  sift_ledger_folds_set (folds, sift_ledger_get_line (first, 0)->id, TRUE);
  sift_ledger_folds_set (folds, sift_ledger_get_line (first, 1)->id, TRUE);
  second = write_calls (&after, SIFT_CALLS_TOP_DOWN, "", wish);
  assert_lines (second, "m .b .a ..y q");
  g_assert_cmpuint (sift_ledger_find (second, sift_ledger_get_line (first, 1)->id), ==, 2);
  g_assert_cmpuint (sift_ledger_find (second, sift_ledger_get_line (first, 3)->id), ==, SIFT_NONE);
}

static void
test_hierarchy (void)
{
  g_auto (Profile) profile = make_profile (known_words);
  g_autoptr (GArray) keys = sift_array_new (SiftKey);
  g_autoptr (GCancellable) cancellable = g_cancellable_new ();
  g_autoptr (SiftBook) whole = NULL;
  g_autoptr (SiftBook) found = NULL;
  g_autoptr (SiftLedger) ledger = NULL;

  g_assert_true (sift_keys_parse ("tid,symbol", keys, NULL));
  whole = sift_report_book_new (profile.all, profile.stacks, keys, 1 + SIFT_WAIT_UNTOLD, "", NULL);
  ledger = write_ledger (whole, (SiftLedgerWish){ { SIFT_LEDGER_BY_SELF, 0 } });
  assert_lines (ledger, "grep (#20) worker (#11) app (#10) ls (#40) grep (#30)");
  /* All waits, the samples, and the two kinds of wait. */
  g_assert_cmpmem (sift_ledger_get_line (ledger, 2)->entry->costs, 4 * sizeof (SiftCosts),
                   ((SiftCosts[]){ { 340, 340 }, { 7, 7 }, { 190, 190 }, { 150, 150 } }),
                   4 * sizeof (SiftCosts));
  sift_ledger_free (ledger);

  found = sift_report_book_new (profile.all, profile.stacks, keys, 0, "D", NULL);
  ledger = write_ledger (found, (SiftLedgerWish){ { SIFT_LEDGER_BY_SELF } });
  assert_lines (ledger, "worker (#11) .d");

  g_cancellable_cancel (cancellable);
  g_assert_null (sift_report_book_new (profile.all, profile.stacks, keys, 0, "", cancellable));
}

static void
test_deep_recursion (void)
{
  g_autofree char *deep = g_strnfill (10000, 'r');
  g_auto (Profile) profile = make_profile ((const char *[]){ deep, "m", "m", "m", "m", deep, deep, deep });
  g_autoptr (SiftLedger) down =
      write_calls (&profile, SIFT_CALLS_TOP_DOWN, "",
                   (SiftLedgerWish){ { SIFT_LEDGER_BY_INCLUSIVE }, .hot_from = SIFT_LEDGER_ROOT });
  g_autoptr (SiftLedger) up =
      write_calls (&profile, SIFT_CALLS_BOTTOM_UP, "", (SiftLedgerWish){ { SIFT_LEDGER_BY_INCLUSIVE } });

  g_assert_cmpuint (down->hot_path->len, ==, 10000);
  assert_lines (up, "r m");
  g_assert_cmpuint (sift_ledger_get_line (up, 0)->entry->costs[0].inclusive, ==, 22);
}

/* The path's functions cost 129, 65, 33, 17, 9, 5, 3 and 2, and none of it is their own. */
static void
test_hot_path_thins_out (void)
{
  g_auto (Profile) profile = make_profile (
      (const char *[]){ "mz", "maz", "mabz", "mabcz", "mabcdz", "mabcdez", "mabcdefz", "mabcdefg" });
  const SiftRows *rows = &sift_recording_get_index (profile.recording)->rows;
  g_autoptr (SiftLedger) ledger = NULL;

  for (guint i = 0; i < N_SAMPLES; i++)
    {
      rows->event[i] = 0;
      rows->cost[i] = i < 7 ? 64 >> i : 2;
    }
  ledger = write_calls (&profile, SIFT_CALLS_TOP_DOWN, "",
                        (SiftLedgerWish){ { SIFT_LEDGER_BY_INCLUSIVE }, .hot_from = SIFT_LEDGER_ROOT });
  assert_lines (ledger, "m .a ..b ...c ....d ....z ...z ..z .z");
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/ledger/random-stacks-add-up-and-count-recursion-once", test_random_stacks);
  g_test_add_func ("/ledger/is-sorted-searched-and-unfolded", test_order_and_search);
  g_test_add_func ("/ledger/folds-outlast-the-profile", test_folds_outlast_the_profile);
  g_test_add_func ("/ledger/hierarchy-has-each-kind-of-wait", test_hierarchy);
  g_test_add_func ("/ledger/takes-deep-recursion", test_deep_recursion);
  g_test_add_func ("/ledger/hottest-path-ends-where-it-has-thinned-out", test_hot_path_thins_out);
  return g_test_run ();
}
