/* Call trees and their layout, against sums that are taken sample by sample. */

#include <math.h>

#include "analysis/sift-flame-colors.h"
#include "analysis/sift-flame-layout.h"
#include "import/sift-import.h"
#include "util/sift-id-table.h"

typedef struct
{
  SiftImport *import;
  SiftSelection *all;
  SiftStackSet *stacks;
} Example;

static void
open_example (Example *example, gconstpointer data)
{
  example->import = sift_import_open (g_getenv ("SIFT_EXAMPLE"), 0, NULL, NULL);
  example->all = sift_selection_new (sift_import_get_recording (example->import), NULL);
  example->stacks =
      sift_import_build_stacks (example->import, example->all, &(SiftSymbolPaths){ 0 }, 1, NULL, NULL);
}

static void
close_example (Example *example, gconstpointer data)
{
  sift_stack_set_unref (example->stacks);
  sift_selection_unref (example->all);
  sift_import_unref (example->import);
}

static SiftSelection *
select_at_random (const SiftSelection *all, GRand *dice)
{
  g_autoptr (GArray) rows = sift_array_new (guint32);
  g_autoptr (GArray) waits = sift_array_new (SiftWaitPiece);
  int one_in = g_rand_int_range (dice, 1, 200) / g_rand_int_range (dice, 1, 20) + 1;

  for (guint32 i = 0; i < all->n_rows; i++)
    if (g_rand_int_range (dice, 0, one_in) == 0)
      sift_array_add (rows, &all->rows[i]);
  return sift_selection_new_part (all, (const guint32 *) rows->data, rows->len, waits,
                                  (SiftSpan){ 0, G_MAXUINT64 });
}

static char *
spell (const SiftIndex *index, const char *name, guint32 binary)
{
  return g_strdup_printf ("%s@%s;", name, sift_index_get_binary_name (index, binary));
}

/* The nodes that the sample passes through, below the root. @calls gets whether each is a real call. */
static GPtrArray *
list_steps (const Example *example, guint32 row, const SiftCallTreeOptions *options, GArray *calls)
{
  const SiftIndex *index = example->all->index;
  const SiftStackSet *stacks = example->stacks;
  SiftStack stack = sift_stack_set_get_stack (stacks, stacks->stack_of_row[row]);
  GPtrArray *steps = g_ptr_array_new_with_free_func (g_free);

  for (guint32 i = 0; i < stack.depth; i++)
    for (guint32 site = sift_stack_set_get_frame (stacks, stack.frames[i])->site; site != SIFT_NONE;
         site = sift_stack_set_get_site (stacks, site)->inlined_at)
      {
        const SiftFunction *function =
            sift_stack_set_get_function (stacks, sift_stack_set_get_site (stacks, site)->function);
        gboolean is_call = sift_stack_set_get_site (stacks, site)->inlined_at == SIFT_NONE;

        g_array_insert_val (calls, options->is_bottom_up ? calls->len : 0, is_call);
        g_ptr_array_insert (
            steps, options->is_bottom_up ? -1 : 0,
            spell (index, sift_stack_set_get_text (stacks, function->name), function->binary));
      }
  for (guint i = steps->len; options->collapses_recursion && i-- > 1;)
    if (strcmp (steps->pdata[i], steps->pdata[i - 1]) == 0)
      {
        g_ptr_array_remove_index (steps, i);
        g_array_index (calls, gboolean, i - 1) |= g_array_index (calls, gboolean, i);
        g_array_remove_index (calls, i);
      }
  if (options->is_grouped)
    g_array_prepend_vals (calls, &(gboolean){ TRUE }, 1);
  if (options->is_grouped)
    g_ptr_array_insert (
        steps, 0,
        spell (index, sift_index_get_text (index, sift_index_get_state (index, index->rows.state[row])->name),
               0));
  return steps;
}

/* The one child of @parent that is spelt so. */
static guint32
find_child (const SiftCallTree *tree, guint32 parent, const char *spelling)
{
  guint32 found = SIFT_NONE;
  const char *previous = "";

  for (guint32 node = parent + 1; node < tree->nodes[parent].end; node = tree->nodes[node].end)
    {
      const SiftCallLabel *label = sift_call_tree_get_label (tree, tree->nodes[node].label);
      g_autofree char *text = spell (tree->index, label->name, label->binary);

      g_assert_cmpuint (tree->nodes[node].parent, ==, parent);
      g_assert_cmpuint (tree->nodes[node].depth, ==, tree->nodes[parent].depth + 1);
      g_assert_cmpstr (previous, <=, label->name);
      previous = label->name;
      if (strcmp (text, spelling) != 0)
        continue;
      g_assert_cmpuint (found, ==, SIFT_NONE);
      found = node;
    }
  g_assert_cmpuint (found, !=, SIFT_NONE);
  return found;
}

static void
check_sums (const Example *example, const SiftSelection *selection, const SiftCallTree *tree)
{
  const SiftRows *rows = &selection->index->rows;
  g_autofree SiftCallNode *sums = g_new0 (SiftCallNode, tree->n_nodes);
  g_autofree gboolean *is_called = g_new0 (gboolean, tree->n_nodes);

  for (guint32 i = 0; i < selection->n_rows; i++)
    {
      guint32 row = selection->rows[i];
      g_autoptr (GArray) calls = sift_array_new (gboolean);
      g_autoptr (GPtrArray) steps = list_steps (example, row, &tree->options, calls);
      guint64 cost = tree->options.counts_samples ? 1 : rows->cost[row];
      guint32 node = 0;

      if (rows->event[row] != tree->options.event)
        continue;
      for (guint step = 0; step < steps->len; step++)
        {
          node = find_child (tree, node, steps->pdata[step]);
          is_called[node] |= g_array_index (calls, gboolean, step);
        }
      for (sums[node].own_cost += cost; node != SIFT_NONE; node = tree->nodes[node].parent)
        {
          sums[node].cost += cost;
          sums[node].n_samples++;
        }
    }
  for (guint32 node = 0; node < tree->n_nodes; node++)
    {
      g_assert_true (node == 0 || sums[node].n_samples > 0);
      g_assert_cmpuint (tree->nodes[node].n_samples, ==, sums[node].n_samples);
      g_assert_cmpint (tree->nodes[node].is_inlined, ==, node != 0 && !is_called[node]);
      g_assert_cmpuint (tree->nodes[node].cost, ==, sums[node].cost);
      g_assert_cmpuint (tree->nodes[node].own_cost, ==, sums[node].own_cost);
    }
}

static void
check_layout (const SiftCallTree *tree, guint32 focus, double min_width)
{
  g_autoptr (GArray) boxes = sift_flame_layout_new (tree, focus, min_width);
  g_autofree SiftFlameBox *room_of_node = g_new0 (SiftFlameBox, tree->n_nodes);
  guint n_boxes = 0;

  for (guint32 node = 0; node < tree->nodes[focus].end; node++)
    {
      gboolean is_ancestor = node <= focus && tree->nodes[node].end > focus;
      double width = is_ancestor ? 1 : (double) tree->nodes[node].cost / (double) tree->nodes[focus].cost;
      const SiftFlameBox *box;

      if (!is_ancestor && (node < focus || width < min_width))
        continue;
      g_assert_cmpuint (n_boxes, <, boxes->len);
      box = sift_array_at (boxes, SiftFlameBox, n_boxes++);
      g_assert_cmpuint (box->node, ==, node);
      g_assert_cmpfloat_with_epsilon (box->right - box->left, width, 1e-12);
      room_of_node[node] = *box;
      if (node == 0)
        continue;
      g_assert_cmpfloat (box->left, >=, room_of_node[tree->nodes[node].parent].left);
      g_assert_cmpfloat (box->right, <=, room_of_node[tree->nodes[node].parent].right);
      room_of_node[tree->nodes[node].parent].left = box->right;
    }
  g_assert_cmpuint (n_boxes, ==, boxes->len);
}

static void
test_random_selections (Example *example, gconstpointer data)
{
  g_autoptr (GRand) dice = g_rand_new_with_seed (5);

  for (guint round = 0; round < 64; round++)
    {
      g_autoptr (SiftSelection) part = select_at_random (example->all, dice);
      SiftCallTreeOptions options = { .counts_samples = (round & 1) != 0,
                                      .is_grouped = (round & 2) != 0,
                                      .group_key = SIFT_KEY_COMM,
                                      .is_bottom_up = (round & 4) != 0,
                                      .collapses_recursion = (round & 8) != 0 };
      g_autoptr (SiftCallTree) tree = sift_call_tree_new (part, example->stacks, &options, NULL, NULL);

      g_assert_cmpuint (tree->n_nodes, >, 1);
      check_sums (example, part, tree);
      check_layout (tree, 0, 0);
      check_layout (tree, (guint32) g_rand_int_range (dice, 0, (gint32) tree->n_nodes),
                    g_rand_double_range (dice, 0, 0.2));
    }
}

static void
test_groups_of_numbers (Example *example, gconstpointer data)
{
  const SiftRows *rows = &example->all->index->rows;
  SiftCallTreeOptions options = { .is_grouped = TRUE, .group_key = SIFT_KEY_CPU };
  g_autoptr (SiftCallTree) tree = sift_call_tree_new (example->all, example->stacks, &options, NULL, NULL);
  gint64 previous = -1;

  for (guint32 node = 1; node < tree->n_nodes; node = tree->nodes[node].end)
    {
      gint64 cpu = sift_call_tree_get_label (tree, tree->nodes[node].label)->number;
      guint32 n_samples = 0;

      for (guint32 row = 0; row < rows->count; row++)
        n_samples += rows->event[row] == 0 && rows->cpu[row] == cpu;
      g_assert_cmpuint (tree->nodes[node].n_samples, ==, n_samples);
      g_assert_cmpint (previous, <, cpu);
      previous = cpu;
    }
  g_assert_cmpint (previous, >=, 0);
}

static void
test_cancelled (Example *example, gconstpointer data)
{
  g_autoptr (GCancellable) cancellable = g_cancellable_new ();
  g_autoptr (GError) error = NULL;

  g_cancellable_cancel (cancellable);
  g_assert_null (
      sift_call_tree_new (example->all, example->stacks, &(SiftCallTreeOptions){ 0 }, cancellable, &error));
  g_assert_error (error, G_IO_ERROR, G_IO_ERROR_CANCELLED);
}

/* What eyes see of linear RGB: usual ones, and those without red, green or blue cones. The numbers are those
 * of Machado, Oliveira and Fernandes (2009). */
static const double eyes[][3][3] = {
  { { 1, 0, 0 }, { 0, 1, 0 }, { 0, 0, 1 } },
  { { 0.152286, 1.052583, -0.204868 }, { 0.114503, 0.786281, 0.099216 }, { -0.003882, -0.048116, 1.051998 } },
  { { 0.367322, 0.860646, -0.227968 }, { 0.280085, 0.672501, 0.047413 }, { -0.011820, 0.042940, 0.968881 } },
  { { 1.255528, -0.076749, -0.178779 }, { -0.078411, 0.930809, 0.147602 }, { 0.004733, 0.691367, 0.303900 } },
};

/* CIE X, Y or Z, as a share of white's. */
static double
see (guint32 color, guint eye, guint axis)
{
  static const double to_xyz[3][3] = { { 0.4339, 0.3762, 0.1899 },
                                       { 0.2126, 0.7152, 0.0722 },
                                       { 0.0177, 0.1095, 0.8728 } };
  double sum = 0;

  for (guint seen = 0; seen < 3; seen++)
    {
      double light = 0;

      for (guint shown = 0; shown < 3; shown++)
        {
          double value = (color >> (16 - 8 * shown) & 0xff) / 255.0;

          light += eyes[eye][seen][shown] *
                   (value <= 0.04045 ? value / 12.92 : pow ((value + 0.055) / 1.055, 2.4));
        }
      sum += to_xyz[axis][seen] * CLAMP (light, 0, 1);
    }
  return sum;
}

/* In CIELAB, where 2.3 is just noticeable. */
static double
measure_distance (guint32 a, guint32 b, guint eye)
{
  double d[3];

  for (guint axis = 0; axis < 3; axis++)
    d[axis] = cbrt (see (a, eye, axis)) - cbrt (see (b, eye, axis));
  return hypot (116 * d[1], hypot (500 * (d[0] - d[1]), 200 * (d[1] - d[2])));
}

static void
test_colors (gconstpointer is_dark)
{
  /* Of a plain graph, and then as many of a comparison. */
  const guint n_colors = SIFT_N_FLAME_KINDS * SIFT_FLAME_N_SHADES;

  for (guint i = 0; i < 2 * n_colors; i++)
    {
      SiftFlameColor color =
          sift_flame_get_color (i / SIFT_FLAME_N_SHADES, i % SIFT_FLAME_N_SHADES, is_dark != NULL);
      double contrast = (see (color.fill, 0, 1) + 0.05) / (see (color.text, 0, 1) + 0.05);

      g_assert_cmpfloat (MAX (contrast, 1 / contrast), >=, 4.5);
      for (guint j = i - i % n_colors; j < i - i % SIFT_FLAME_N_SHADES; j++)
        for (guint eye = 0; eye < G_N_ELEMENTS (eyes); eye++)
          {
            SiftFlameColor other =
                sift_flame_get_color (j / SIFT_FLAME_N_SHADES, j % SIFT_FLAME_N_SHADES, is_dark != NULL);

            g_assert_cmpfloat (measure_distance (color.fill, other.fill, eye), >=, 20);
          }
    }
}

static void
test_id_table (void)
{
  g_autoptr (SiftIdTable) table = sift_id_table_new_for (sizeof (guint32), 100, 100);
  g_autofree guint32 *order = NULL;

  for (guint32 i = 0; i < 3000; i++)
    ++*(guint32 *) sift_id_table_get (table, sift_id_pair (i % 2, 999 - i % 1000));
  g_assert_cmpuint (table->count, ==, 1000);
  g_assert_false (sift_id_table_has (table, 0) || sift_id_table_has (table, 998));
  order = sift_id_table_sort (table);
  for (guint32 i = 0; i < 1000; i++)
    {
      g_assert_cmpuint (table->ids[order[i]], ==, i < 500 ? 2 * i + 1 : sift_id_pair (1, 2 * (i - 500)));
      g_assert_cmpuint (*(guint32 *) sift_id_table_at (table, i), ==, 3);
    }
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add ("/call-tree/random-selections-add-up-and-fit", Example, NULL, open_example,
              test_random_selections, close_example);
  g_test_add ("/call-tree/groups-by-cpu", Example, NULL, open_example, test_groups_of_numbers, close_example);
  g_test_add ("/call-tree/stops-when-cancelled", Example, NULL, open_example, test_cancelled, close_example);
  g_test_add_data_func ("/flame-colors/light-ones-are-apart-and-readable", NULL, test_colors);
  g_test_add_data_func ("/flame-colors/dark-ones-are-apart-and-readable", "dark", test_colors);
  g_test_add_func ("/id-table/holds-low-and-high-ids", test_id_table);
  return g_test_run ();
}
