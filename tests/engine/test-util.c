#include "model/sift-rows.h"
#include "util/sift-cursor.h"
#include "util/sift-interner.h"
#include "util/sift-parallel.h"
#include "util/sift-pipeline.h"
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
test_queued_keys_get_the_same_ids (void)
{
  g_autoptr (GRand) random = g_rand_new_with_seed (8);
  g_autoptr (SiftInterner) direct = sift_interner_new ();
  g_autoptr (SiftInterner) queued = sift_interner_new ();
  guint32 expected[5001], ids[G_N_ELEMENTS (expected)];

  for (gsize i = 0; i < G_N_ELEMENTS (ids); i++)
    {
      guint32 key[3] = { g_rand_int (random) % 50, g_rand_int (random) % 10, g_rand_int (random) % 10 };
      gsize size = g_rand_int (random) % (sizeof key + 1);

      expected[i] = sift_interner_add (direct, key, size);
      sift_interner_queue (queued, key, size, &ids[i]);
    }
  sift_interner_flush (queued);
  g_assert_cmpmem (ids, sizeof ids, expected, sizeof expected);
}

static void
test_sort_takes_any_keys (void)
{
  const guint64 masks[] = { G_MAXUINT64, 0xff, G_GUINT64_CONSTANT (0xe000000000700001) };
  g_autoptr (GRand) random = g_rand_new_with_seed (9);
  guint64 keys[5000];

  for (gsize m = 0; m < G_N_ELEMENTS (masks); m++)
    {
      g_autofree guint32 *order = sift_new_indices (G_N_ELEMENTS (keys));

      for (gsize i = 0; i < G_N_ELEMENTS (keys); i++)
        keys[i] = ((guint64) g_rand_int (random) << 32 | g_rand_int (random)) & masks[m];
      sift_sort_indices (order, G_N_ELEMENTS (keys), keys);
      for (gsize i = 1; i < G_N_ELEMENTS (keys); i++)
        g_assert_true (keys[order[i - 1]] < keys[order[i]] ||
                       (keys[order[i - 1]] == keys[order[i]] && order[i - 1] < order[i]));
    }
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
test_rows_are_sorted_however_far_they_move (void)
{
  const guint32 counts[] = { 0, 1, 4096, 8192, 8193, 70001 };
  const gint32 disorders[] = { 1, 300, 9000, G_MAXINT32 };
  g_autoptr (GRand) random = g_rand_new_with_seed (11);

  for (gsize round = 0; round < G_N_ELEMENTS (counts) * G_N_ELEMENTS (disorders); round++)
    {
      guint32 count = counts[round % G_N_ELEMENTS (counts)];
      g_autofree guint64 *times_ns = g_new (guint64, count + 1);
      g_autofree guint32 *order = NULL;
      SiftRows rows = { 0 };

      for (guint32 i = 0; i < count; i++)
        {
          g_assert_cmpuint (sift_rows_add (&rows, NULL), ==, i);
          times_ns[i] = i + (guint64) g_rand_int_range (random, 0, disorders[round / G_N_ELEMENTS (counts)]);
          rows.time_ns[i] = times_ns[i];
          rows.state[i] = i;
          rows.cpu[i] = (guint16) i;
          rows.mode[i] = (guint8) i;
        }
      order = sift_rows_sort (&rows, 2);
      for (guint32 i = 0; i < count; i++)
        g_assert_true (rows.time_ns[i] == times_ns[order[i]] && rows.state[i] == order[i] &&
                       rows.cpu[i] == (guint16) order[i] && rows.mode[i] == (guint8) order[i] &&
                       (i == 0 || rows.time_ns[i - 1] <= rows.time_ns[i]));
      sift_rows_clear (&rows);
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

typedef struct
{
  guint n_batches;
  guint n_wanted;
  guint n_begun;
  guint n_ended;
} Squares;

static gboolean
begin_square (gpointer batch, gpointer data)
{
  Squares *squares = data;

  *(guint *) batch = squares->n_begun;
  return squares->n_begun++ < squares->n_batches;
}

static void
work_on_square (gpointer batch, gpointer data)
{
  guint *number = batch;

  if (*number % 7 == 0)
    g_usleep (100);
  *number *= *number;
}

static gboolean
end_square (gpointer batch, gpointer data)
{
  Squares *squares = data;

  g_assert_cmpuint (*(guint *) batch, ==, (guint64) squares->n_ended * squares->n_ended);
  return ++squares->n_ended < squares->n_wanted;
}

static void
clear_square (gpointer batch)
{
}

static void
test_pipeline_ends_batches_in_order (void)
{
  static const SiftPipeline steps = { sizeof (guint), clear_square, begin_square, work_on_square,
                                      end_square };

  for (guint n_jobs = 1; n_jobs < 10; n_jobs += 2)
    for (guint n_batches = 0; n_batches < 300; n_batches += 60)
      {
        Squares squares = { n_batches, 150 };

        sift_pipeline_run (&steps, n_jobs, &squares);
        g_assert_cmpuint (squares.n_ended, ==, MIN (n_batches, 150));
        g_assert_cmpuint (squares.n_begun, <=, squares.n_ended + n_jobs + 2);
      }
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
  g_test_add_func ("/interner/queued-keys-get-the-same-ids", test_queued_keys_get_the_same_ids);
  g_test_add_func ("/sort/takes-any-keys", test_sort_takes_any_keys);
  g_test_add_func ("/sort/is-stable", test_sort_is_stable);
  g_test_add_func ("/rows/are-sorted-however-far-they-move", test_rows_are_sorted_however_far_they_move);
  g_test_add_func ("/parallel/calls-each-item-once", test_parallel_loop_calls_each_item_once);
  g_test_add_func ("/pipeline/ends-batches-in-order", test_pipeline_ends_batches_in_order);
  g_test_add_func ("/text/has-units-and-no-control-characters", test_text);
  return g_test_run ();
}
