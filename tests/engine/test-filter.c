#include <glib/gstdio.h>

#include "model/sift-event-name.h"
#include "model/sift-filter-flags.h"
#include "model/sift-function-name.h"
#include "model/sift-pattern.h"

static char *
make_text (GRand *random, const char *const *pieces, guint n_pieces)
{
  GString *text = g_string_new (NULL);

  for (int n = g_rand_int_range (random, 1, 7); n > 0; n--)
    g_string_append (text, pieces[g_rand_int (random) % n_pieces]);
  return g_string_free (text, FALSE);
}

static char *
make_name (GRand *random)
{
  static const char *const pieces[] = { "a", "é", " ",  ",", "*",       "?", "\\", "(",  ")",  "<", ">",
                                        "[", "'", "\n", "/", "file://", "#", "--", "\"", "\r", "=" };

  return make_text (random, pieces, G_N_ELEMENTS (pieces));
}

static void
test_patterns_match_like_glibs (void)
{
  static const char *const pieces[] = { "a", "b", "é", "[", "*", "?" };
  g_autoptr (GRand) random = g_rand_new_with_seed (2);
  guint n_matches = 0;

  for (guint i = 0; i < 20000; i++)
    {
      g_autofree char *pattern = make_text (random, pieces, G_N_ELEMENTS (pieces));
      g_autofree char *name = make_text (random, pieces, 4);
      g_autofree char *part = g_strconcat ("*", pattern, "*", NULL);

      g_assert_cmpint (sift_pattern_matches (pattern, name), ==, g_pattern_match_simple (pattern, name));
      g_assert_cmpint (sift_pattern_is_found_in (pattern, name), ==, g_pattern_match_simple (part, name));
      n_matches += sift_pattern_matches (pattern, name) ? 1 : 0;
    }
  g_assert_cmpuint (n_matches, >, 1000);
}

static void
test_an_escaped_name_is_one_item_that_matches_just_itself (void)
{
  g_autoptr (GRand) random = g_rand_new_with_seed (3);

  for (guint i = 0; i < 5000; i++)
    {
      g_autofree char *name = make_name (random);
      g_autofree char *other = make_name (random);
      g_autofree char *pattern = sift_pattern_escape (name);
      g_autofree char *list = g_strconcat (" ", pattern, " ,", pattern, NULL);
      g_auto (GStrv) items = sift_pattern_split_list (list, FALSE);

      g_assert_cmpstrv (items, ((const char *[]){ pattern, pattern, NULL }));
      g_assert_true (sift_pattern_matches (pattern, name));
      g_assert_cmpint (sift_pattern_matches (pattern, other), ==, g_str_equal (name, other));
    }
}

static void
test_commas_in_brackets_belong_to_the_name (void)
{
  g_auto (GStrv) items =
      sift_pattern_split_list (" f(int, g(a,b)) ,, map<a,b<c,d>>::at , operator<,x\\,y", FALSE);

  g_assert_cmpstrv (items,
                    ((const char *[]){ "f(int, g(a,b))", "map<a,b<c,d>>::at", "operator<", "x\\,y", NULL }));
}

static void
test_signs_of_operators_are_no_brackets (void)
{
  static const char *const names[] = { "a::operator<(a, b)", "a::operator>",      "operator<< <a, b>",
                                       "operator>>",         "operator<=",        "operator->",
                                       "a::operator,(int)",  "my_operator<a, b>", NULL };
  g_autofree char *list = g_strjoinv (",", (char **) names);
  g_auto (GStrv) items = sift_pattern_split_list (list, FALSE);

  g_assert_cmpstrv (items, names);
}

static void
test_events_have_bare_names_and_modifiers (void)
{
  static const char *const cases[][3] = {
    { "cycles", "cycles", "" },
    { "cycles:Pu", "cycles", "Pu" },
    { "cpu_core/cycles:ppp/", "cycles", "ppp" },
    { "cpu_atom/cycles,period=99/u", "cycles", "u" },
    { "cpu-clock/freq=299,name='x'/", "cpu-clock", "" },
    { "sched:sched_switch", "sched:sched_switch", "" },
    { "sched:sched_switch/call-graph=dwarf/k", "sched:sched_switch", "k" },
  };
  g_auto (GStrv) items = sift_pattern_split_list ("cpu/event=0x3c,umask=0/u,cycles", TRUE);

  g_assert_cmpstrv (items, ((const char *[]){ "cpu/event=0x3c,umask=0/u", "cycles", NULL }));
  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autofree char *bare = NULL;
      g_autofree char *modifiers = NULL;

      sift_event_name_split (cases[i][0], &bare, &modifiers);
      g_assert_cmpstr (bare, ==, cases[i][1]);
      g_assert_cmpstr (modifiers, ==, cases[i][2]);
    }
}

static char *
make_value (GRand *random, SiftKeyType type)
{
  static const char *const ranges[] = { "1.5,2",   ",+3", "+0.000000001,", "10%-20.5%", "5%,99",
                                        " 7 , 8 ", ",",   "-50%" };

  if (type == SIFT_KEY_TYPE_TIME)
    return g_strdup (ranges[g_rand_int (random) % G_N_ELEMENTS (ranges)]);
  if (sift_key_type_is_name (type))
    return make_name (random);
  if (type == SIFT_KEY_TYPE_SWITCH)
    return NULL;
  if (type == SIFT_KEY_TYPE_NUMBER)
    return g_strdup_printf ("%d,%d - %d", g_rand_int_range (random, 0, 9), g_rand_int_range (random, 0, 4),
                            g_rand_int_range (random, 2, 12));
  return g_strdup_printf ("%d, %d@%d", g_rand_int_range (random, -1, 9), g_rand_int_range (random, 0, 9),
                          g_rand_int_range (random, 1, 3));
}

static void
add_argument (SiftFilter *filter, const char *argument)
{
  g_auto (GStrv) parts = g_strsplit (argument + strlen ("--"), "=", 2);
  g_autoptr (GError) error = NULL;

  sift_filter_add_flag (filter, parts[0], parts[1], &error);
  g_assert_no_error (error);
}

static void
assert_survives_a_file (SiftFilter *filter, const char *line_break)
{
  g_auto (GStrv) arguments = sift_filter_to_arguments (filter);
  g_autofree char *text = g_strjoinv (line_break, arguments);
  g_autoptr (SiftFilter) parsed = sift_filter_new ();
  g_autoptr (GError) error = NULL;
  g_autofree char *path = NULL;

  g_close (g_file_open_tmp (NULL, &path, NULL), NULL);
  g_assert_true (g_file_set_contents_full (path, text, -1, G_FILE_SET_CONTENTS_NONE, 0600, NULL));
  sift_filter_add_flag (parsed, SIFT_FILTER_FILE_FLAG, path, &error);
  g_unlink (path);
  g_assert_no_error (error);
  g_assert_true (sift_filter_equal (filter, parsed));
}

/* The words of each of @lines as bash takes them, each ended by a zero, and each line by another. */
static GBytes *
ask_bash (const GString *lines)
{
  g_autoptr (GSubprocess) bash =
      g_subprocess_new (G_SUBPROCESS_FLAGS_STDIN_PIPE | G_SUBPROCESS_FLAGS_STDOUT_PIPE, NULL, "bash", NULL);
  g_autoptr (GBytes) script = g_bytes_new (lines->str, lines->len);
  GBytes *words;

  g_assert_true (g_subprocess_communicate (bash, script, NULL, &words, NULL, NULL));
  g_assert_true (g_subprocess_get_successful (bash));
  return words;
}

static void
test_prints_itself_and_parses_back (void)
{
  g_autoptr (GRand) random = g_rand_new_with_seed (4);
  g_autoptr (GPtrArray) filters = g_ptr_array_new_with_free_func (g_object_unref);
  g_autoptr (GString) lines = g_string_new (NULL);
  g_autoptr (GBytes) words = NULL;
  const char *word;

  for (guint i = 0; i < 2000; i++)
    {
      SiftFilter *filter = sift_filter_new ();
      g_autofree char *line = NULL;

      /* Some values are refused, and then add nothing. */
      while (sift_filter_get_n_terms (filter) < 1 + i % 8)
        {
          SiftKey key = g_rand_int (random) % SIFT_N_KEYS;
          const char *flag = sift_filter_get_flag (key, g_rand_int (random) % 2);
          g_autofree char *value = make_value (random, sift_key_get_info (key)->type);

          if (flag != NULL)
            sift_filter_add_flag (filter, flag, value, NULL);
        }
      line = sift_filter_to_string (filter);
      g_assert_null (strpbrk (line, "\n\r\t"));
      g_string_append_printf (lines, "printf '%%s\\0' %s ''\n", line);
      g_ptr_array_add (filters, filter);
      assert_survives_a_file (filter, i % 2 == 0 ? "\n" : " # why\r\n\r\n");
    }

  words = ask_bash (lines);
  word = g_bytes_get_data (words, NULL);
  for (guint i = 0; i < filters->len; i++, word++)
    {
      g_autoptr (SiftFilter) parsed = sift_filter_new ();
      g_autoptr (GSList) reversed = NULL;

      g_assert_false (sift_filter_equal (filters->pdata[i], parsed));
      for (; *word != '\0'; word += strlen (word) + 1)
        reversed = g_slist_prepend (reversed, (gpointer) word);
      for (const GSList *link = reversed; link != NULL; link = link->next)
        add_argument (parsed, link->data);
      g_assert_true (sift_filter_equal (filters->pdata[i], parsed));
    }
}

static void
test_a_bad_value_adds_nothing (void)
{
  g_autoptr (SiftFilter) filter = sift_filter_new ();
  g_autoptr (GError) error = NULL;

  g_assert_false (sift_filter_add (filter, SIFT_KEY_PID, SIFT_KEEP, "1,2,x", &error));
  g_assert_error (error, SIFT_ERROR, SIFT_ERROR_BAD_FILTER);
  g_assert_cmpuint (sift_filter_get_n_terms (filter), ==, 0);
}

static void
test_times_are_exact (void)
{
  static const char *const refused[] = { "",      "5",    "1-2", "1,2,3",        "1e3,", "1.0000000001,",
                                         "101%,", "+5%,", "2,1", "99999999999,", ".," };
  SiftIndex index = { .first_sample_ns = 1000, .last_sample_ns = 3000 };
  SiftTimeRange range;

  /* As a double, this would be 7037283.205106199 give or take a nanosecond. */
  g_assert_true (sift_time_range_parse (&range, "17037283.205106199,", NULL));
  g_assert_cmpuint (sift_time_range_resolve (&range, &index).start_ns, ==, 17037283205106199);
  g_assert_true (sift_time_range_parse (&range, "+.0000005,75%", NULL));
  g_assert_cmpuint (sift_time_range_resolve (&range, &index).start_ns, ==, 1500);
  g_assert_cmpuint (sift_time_range_resolve (&range, &index).end_ns, ==, 2500);
  for (gsize i = 0; i < G_N_ELEMENTS (refused); i++)
    g_assert_false (sift_time_range_parse (&range, refused[i], NULL));
}

static void
test_spans_hold_what_ranges_keep_and_none_excludes (void)
{
  g_autoptr (GRand) random = g_rand_new_with_seed (5);

  for (guint i = 0; i < 2000; i++)
    {
      g_autoptr (SiftFilter) filter = sift_filter_new ();
      g_autoptr (GArray) spans = NULL;
      guint64 covered[2] = { 0 }; /* by sense: a bit for each nanosecond */
      guint64 found = 0;

      for (guint n = i % 6; n > 0; n--)
        {
          SiftSense sense = g_rand_int (random) % 2;
          guint64 start = g_rand_int (random) % 48;
          guint64 length = 1 + g_rand_int (random) % 15;
          g_autofree char *range =
              g_strdup_printf ("0.%09u,0.%09u", (guint) start, (guint) (start + length - 1));

          g_assert_true (sift_filter_add (filter, SIFT_KEY_TIME, sense, range, NULL));
          covered[sense] |= ((1ULL << length) - 1) << start;
        }

      spans = sift_filter_dup_spans (filter, &(SiftIndex){ 0 });
      for (guint j = 0; j < spans->len; j++)
        for (guint64 ns = g_array_index (spans, SiftSpan, j).start_ns;
             ns <= MIN (g_array_index (spans, SiftSpan, j).end_ns, 63); ns++)
          {
            g_assert_cmpuint (found >> ns, ==, 0);
            found |= 1ULL << ns;
          }
      g_assert_cmphex (found, ==,
                       (covered[SIFT_KEEP] != 0 ? covered[SIFT_KEEP] : G_MAXUINT64) & ~covered[SIFT_EXCLUDE]);
    }
}

static void
test_functions_have_shorter_names (void)
{
  /* The whole name, without parameters, and where it starts without a return type. */
  static const char *const cases[][3] = {
    { "main", NULL, "main" },
    { "ns::f(int, void (*)(int)) const &", "ns::f", "ns::f(" },
    { "f(int) [clone .cold]", "f", "f(" },
    { "f(int)@plt", "f@plt", "f(" },
    { "(anonymous namespace)::f", NULL, "(anon" },
    { "(anonymous namespace)::f<int>()", "(anonymous namespace)::f<int>", "(anon" },
    { "g(std::pair<a, b>)::{lambda(int)#1}::operator()(int) const",
      "g(std::pair<a, b>)::{lambda(int)#1}::operator()", "g(" },
    { "std::pair<int, long> const& ns::f<unsigned char>(int)",
      "std::pair<int, long> const& ns::f<unsigned char>", "ns::f<" },
    { "bool std::operator< <a>(a, a)", "bool std::operator< <a>", "std::operator<" },
    { "decltype (a()) f<a>(a)", "decltype (a()) f<a>", "f<a>" },
    { "operator new(unsigned long)", "operator new", "operator new" },
    { "<fn() as a::B>::c", NULL, "<fn()" },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autofree char *bare = sift_function_name_dup_without_parameters (cases[i][0]);
      g_autofree char *start =
          g_strndup (sift_function_name_skip_return_type (cases[i][0]), strlen (cases[i][2]));

      g_assert_cmpstr (bare, ==, cases[i][1]);
      g_assert_cmpstr (start, ==, cases[i][2]);
    }
}

static void
test_durations_are_exact (void)
{
  static const char *const refused[] = { "", "2", "0s", "0.1ns", "-1s", "1x", "s", "99999999h" };
  guint64 ns;

  g_assert_true (sift_duration_parse ("500ms", &ns) && ns == 500000000);
  g_assert_true (sift_duration_parse ("1.5 min", &ns) && ns == 90 * SIFT_NS_PER_SECOND);
  g_assert_true (sift_duration_parse (".25us", &ns) && ns == 250);
  for (gsize i = 0; i < G_N_ELEMENTS (refused); i++)
    g_assert_false (sift_duration_parse (refused[i], &ns));
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/pattern/matches-like-glibs", test_patterns_match_like_glibs);
  g_test_add_func ("/pattern/escaped-name-matches-just-itself",
                   test_an_escaped_name_is_one_item_that_matches_just_itself);
  g_test_add_func ("/pattern/commas-in-brackets-belong-to-the-name",
                   test_commas_in_brackets_belong_to_the_name);
  g_test_add_func ("/pattern/signs-of-operators-are-no-brackets", test_signs_of_operators_are_no_brackets);
  g_test_add_func ("/events/have-bare-names-and-modifiers", test_events_have_bare_names_and_modifiers);
  g_test_add_func ("/filter/prints-itself-and-parses-back", test_prints_itself_and_parses_back);
  g_test_add_func ("/filter/a-bad-value-adds-nothing", test_a_bad_value_adds_nothing);
  g_test_add_func ("/filter/times-are-exact", test_times_are_exact);
  g_test_add_func ("/filter/spans-hold-what-is-kept", test_spans_hold_what_ranges_keep_and_none_excludes);
  g_test_add_func ("/filter/functions-have-shorter-names", test_functions_have_shorter_names);
  g_test_add_func ("/filter/durations-are-exact", test_durations_are_exact);
  return g_test_run ();
}
