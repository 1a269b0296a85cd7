#include "util/sift-cursor.h"
#include "util/sift-interner.h"
#include "util/sift-parallel.h"
#include "util/sift-sort.h"
#include "util/sift-text.h"

static void
test_cursor_stops_at_the_end (void)
{
  SiftCursor cursor = sift_cursor_make ("\1\2\3\4\5\6\7", 7, G_BYTE_ORDER != G_BIG_ENDIAN);
  SiftCursor huge = cursor;

  g_assert_cmphex (sift_cursor_u8 (&cursor), ==, 1);
  g_assert_cmphex (sift_cursor_u32 (&cursor), ==, 0x02030405);
  g_assert_false (cursor.overrun);
  g_assert_cmphex (sift_cursor_u32 (&cursor), ==, 0);
  g_assert_cmphex (sift_cursor_u8 (&cursor), ==, 0);
  g_assert_true (cursor.overrun);

  /* The product wraps round to 0. */
  g_assert_true (sift_cursor_slice (&huge, 1ULL << 61, 8).overrun);
}

static void
test_interner_agrees_with_a_hash_table (void)
{
  g_autoptr (GRand) random = g_rand_new_with_seed (6);
  g_autoptr (SiftInterner) interner = sift_interner_new ();
  g_autoptr (GHashTable) ids = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);

  for (guint i = 0; i < 100000; i++)
    {
      char *key = g_strdup_printf ("%*d", g_rand_int_range (random, 0, i % 1000 == 0 ? 9000 : 20),
                                   g_rand_int_range (random, 0, 3000));
      gboolean is_known = g_hash_table_contains (ids, key);
      gpointer id = is_known ? g_hash_table_lookup (ids, key) : GUINT_TO_POINTER (g_hash_table_size (ids));

      g_assert_cmpuint (sift_interner_find (interner, key, strlen (key)), ==,
                        is_known ? GPOINTER_TO_UINT (id) : SIFT_NONE);
      g_assert_cmpuint (sift_interner_add (interner, key, strlen (key)), ==, GPOINTER_TO_UINT (id));
      g_assert_cmpstr (sift_interner_get_text (interner, GPOINTER_TO_UINT (id)), ==, key);
      g_hash_table_insert (ids, key, id);
    }
  g_assert_cmpuint (sift_interner_get_count (interner), ==, g_hash_table_size (ids));
}

static void
test_sort_is_stable (void)
{
  g_autoptr (GRand) random = g_rand_new_with_seed (7);

  for (guint count = 0; count < 300; count++)
    {
      g_autofree guint64 *keys = g_new (guint64, count + 1);
      g_autofree guint32 *order = sift_new_indices (count);

      for (guint i = 0; i < count; i++)
        keys[i] = i / 4 * (count % 3) + g_rand_int (random) % 10;
      sift_sort_indices (order, count, keys);
      /* Rising strictly by key and place, no index can be there twice. */
      for (guint i = 1; i < count; i++)
        g_assert_cmpuint (keys[order[i - 1]] * count + order[i - 1], <, keys[order[i]] * count + order[i]);
    }
}

static void
count_call (guint item, gpointer calls)
{
  g_atomic_int_inc ((int *) calls + item);
}

static void
test_parallel_loop_calls_each_item_once (void)
{
  int calls[1000] = { 0 };

  for (guint n_jobs = 0; n_jobs < 5; n_jobs++)
    sift_parallel_for (G_N_ELEMENTS (calls) - 1, n_jobs, count_call, calls);
  sift_parallel_for (0, 2, count_call, calls);
  for (gsize i = 0; i < G_N_ELEMENTS (calls); i++)
    g_assert_cmpint (calls[i], ==, i + 1 < G_N_ELEMENTS (calls) ? 5 : 0);
}

static void
assert_text (char *text, const char *expected)
{
  g_assert_cmpstr (text, ==, expected);
  g_free (text);
}

static void
test_text (void)
{
  assert_text (sift_format_duration (0), "0 ns");
  assert_text (sift_format_duration (999), "999 ns");
  assert_text (sift_format_duration (999600), "1.00 ms");
  assert_text (sift_format_duration (42320000), "42.3 ms");
  assert_text (sift_format_duration (4232000000), "4.23 s");
  assert_text (sift_format_seconds (0), "0");
  assert_text (sift_format_seconds (100 * SIFT_NS_PER_SECOND), "100");
  assert_text (sift_format_seconds (448691328000), "448.691328");
  assert_text (sift_dup_printable ("é\033[0m\n\xff\xc2\x9b"), "é\\x1b[0m\\x0a\xef\xbf\xbd\\x9b");
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/cursor/stops-at-the-end", test_cursor_stops_at_the_end);
  g_test_add_func ("/interner/agrees-with-a-hash-table", test_interner_agrees_with_a_hash_table);
  g_test_add_func ("/sort/is-stable", test_sort_is_stable);
  g_test_add_func ("/parallel/calls-each-item-once", test_parallel_loop_calls_each_item_once);
  g_test_add_func ("/text/has-units-and-no-control-characters", test_text);
  return g_test_run ();
}
