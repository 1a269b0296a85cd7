/* The flame graph's numbers against reports, and its rows, search and paths, for seeded random filters. */

#include "analysis/sift-flame-rows.h"
#include "analysis/sift-report.h"
#include "app/flame/sift-flame-tour.h"
#include "export/sift-anonymous.h"
#include "import/sift-import.h"
#include "sift-test-recording.h"

#define N_ROUNDS 32

static GRand *dice;
static SiftImport *import;
static SiftSelection *all;
static SiftStackSet *stacks;

static SiftSelection *
select_by (const char *flags)
{
  g_autoptr (SiftFilter) filter = sift_test_filter_new (flags);
  g_autoptr (SiftSelection) chosen = sift_selection_new (all->recording, filter);

  return chosen->awaits_stacks ? sift_selection_refine (chosen, stacks, NULL) : g_steal_pointer (&chosen);
}

static SiftSelection *
select_at_random (void)
{
  static const char *const terms[] = {
    "process=gallery", "exclude-process=gallery", "cpu=0",
    "exclude-pid=1",   "stack-symbols=*a*",       "exclude-stack-symbols=*sort*"
  };
  int start = g_rand_int_range (dice, 0, 50);
  g_autofree char *flags =
      g_strdup_printf ("time=%d%%-%d%% %s", start, g_rand_int_range (dice, start + 20, 101),
                       terms[g_rand_int_range (dice, 0, G_N_ELEMENTS (terms))]);

  return select_by (flags);
}

static SiftFlameGraph *
draw (const SiftSelection *selection, guint shape, const char *search)
{
  SiftCallTreeOptions options = { .is_bottom_up = (shape & 1) != 0,
                                  .collapses_recursion = (shape & 2) != 0,
                                  .is_grouped = (shape & 4) != 0,
                                  .group_key = SIFT_KEY_TID,
                                  .names_no_stack = TRUE };

  return sift_flame_graph_new (selection, stacks, &options, search, NULL);
}

static guint32
pick_node (const SiftFlameGraph *graph)
{
  return (guint32) g_rand_int_range (dice, 0, (gint32) graph->tree->n_nodes);
}

static gboolean
is_function_of (const SiftFlameGraph *graph, guint32 node, const SiftReportRow *row)
{
  SiftFunctionKey function;

  return sift_flame_graph_get_function (graph, node, &function) &&
         g_str_equal (function.name, row->values[0]->name) &&
         g_str_equal (function.binary, row->values[1]->path);
}

static void
check_function (const SiftFlameGraph *graph, const SiftReportRow *row)
{
  const SiftCallTree *tree = graph->tree;
  guint64 inclusive = 0, self = 0;

  for (guint32 node = 0, end = 0; node < tree->n_nodes; node++)
    {
      if (!is_function_of (graph, node, row))
        continue;
      inclusive += node >= end ? tree->nodes[node].cost : 0;
      end = MAX (end, tree->nodes[node].end);
      if (!tree->options.is_bottom_up)
        self += tree->nodes[node].own_cost;
      else if (tree->nodes[node].depth == 1 + (guint) tree->options.is_grouped)
        self += tree->nodes[node].cost;
    }
  g_assert_cmpuint (inclusive, ==, row->inclusive);
  g_assert_cmpuint (self, ==, row->period);
}

static void
test_report (void)
{
  g_autoptr (GArray) keys =
      g_array_append_vals (sift_array_new (SiftKey), (SiftKey[]){ SIFT_KEY_SYMBOL, SIFT_KEY_DSO }, 2);
  SiftReportOptions options = { keys, .has_inclusive = TRUE, .has_inlined = TRUE };
  guint n_checked = 0;

  for (guint round = 0; round < N_ROUNDS; round++)
    {
      g_autoptr (SiftSelection) selection = select_at_random ();
      g_autoptr (SiftFlameGraph) graph = draw (selection, round, NULL);
      g_autoptr (SiftReport) report = sift_report_new (selection, stacks, &options);
      const SiftReportRow *root;

      if (sift_report_get_n_events (report) == 0 || sift_report_get_event (report, 0)->event != 0)
        {
          g_assert_cmpuint (graph->tree->n_nodes, ==, 1);
          continue;
        }
      root = sift_report_get_event (report, 0)->root;
      g_assert_cmpuint (graph->tree->nodes[0].cost, ==, root->period);
      g_assert_cmpuint (graph->tree->nodes[0].n_samples, ==, root->n_samples);
      for (guint i = 0; i < root->n_children; i++, n_checked++)
        check_function (graph, root->children[i]);
    }
  g_assert_cmpuint (n_checked / N_ROUNDS, >, 10);
}

/* Boxes and dust together are as wide as the children of the row below. */
static void
check_row (const SiftFlameRows *rows, guint32 row)
{
  const SiftCallNode *nodes = rows->tree->nodes;
  g_autoptr (GArray) dust = sift_flame_rows_list_dust (rows, row);
  double width = 0, edge = 0;

  for (guint32 i = rows->first[row]; i < rows->first[row + 1]; i++)
    {
      const SiftFlameBox *box = &rows->boxes[i];
      const SiftFlameBox *parent = sift_flame_rows_find (rows, nodes[box->node].parent);

      g_assert_cmpfloat (box->left, >=, MAX (parent->left, edge));
      g_assert_cmpfloat (box->right, <=, parent->right);
      g_assert_cmpuint (sift_flame_rows_pick (rows, row, (box->left + box->right) / 2), ==, box->node);
      g_assert_cmpuint (sift_flame_rows_step (rows, box->node, SIFT_FLAME_DOWN, 1), ==, parent->node);
      g_assert_cmpuint (sift_flame_rows_step (rows, box->node, SIFT_FLAME_LEFT, 1), ==,
                        rows->boxes[MAX (i - 1, rows->first[row])].node);
      g_assert_cmpuint (nodes[sift_flame_rows_step (rows, parent->node, SIFT_FLAME_UP, 1)].cost, >=,
                        nodes[box->node].cost);
      width += box->right - box->left;
      edge = box->right;
    }
  if (row <= nodes[rows->widened].depth)
    return;
  for (guint i = 0; i < dust->len; i++)
    width += g_array_index (dust, SiftFlameDust, i).right - g_array_index (dust, SiftFlameDust, i).left;
  for (const SiftFlameBox *box = &rows->boxes[rows->first[row - 1]]; box < &rows->boxes[rows->first[row]];
       box++)
    width -=
        (double) (nodes[box->node].cost - nodes[box->node].own_cost) / (double) nodes[rows->widened].cost;
  g_assert_cmpfloat_with_epsilon (width, 0, 1e-9);
}

static void
test_rows (void)
{
  for (guint round = 0; round < 2 * N_ROUNDS; round++)
    {
      g_autoptr (SiftSelection) selection = select_at_random ();
      g_autoptr (SiftFlameGraph) graph = draw (selection, round, NULL);
      guint32 node = pick_node (graph);
      guint32 widened = round < N_ROUNDS ? 0 : sift_flame_find_frame_for (graph->tree, node);
      g_autoptr (SiftFlameRows) rows =
          sift_flame_rows_new (graph->tree, widened, g_rand_double_range (dice, 0, 0.05));

      g_assert_true (round < N_ROUNDS || sift_flame_rows_find (rows, node) != NULL);
      for (guint32 row = 1; row < rows->n_rows; row++)
        check_row (rows, row);
    }
}

static void
test_search (void)
{
  g_autoptr (SiftSelection) having = select_by ("stack-symbols=*std::*");
  g_autoptr (SiftFlameGraph) expected = draw (having, 0, NULL);

  for (guint shape = 0; shape < 8; shape++)
    {
      g_autoptr (SiftFlameGraph) graph = draw (all, shape, "STD::");
      guint32 best = sift_flame_graph_step_to_find (graph, SIFT_NONE, 1);
      guint32 worst = sift_flame_graph_step_to_find (graph, best, -1);

      g_assert_cmpuint (graph->hits->len, >, graph->finds->len);
      g_assert_cmpuint (sift_flame_graph_sum_matches (graph, 0), ==, expected->tree->nodes[0].cost);
      g_assert_cmpuint (graph->tree->nodes[best].cost, >, graph->tree->nodes[worst].cost);
      g_assert_cmpuint (sift_flame_graph_step_to_find (graph, worst, 1), ==, best);
      for (guint32 node = 0; node < graph->tree->n_nodes; node++)
        g_assert_cmpint (sift_flame_graph_has_match (graph, node, node + 1), ==,
                         strstr (sift_flame_graph_get_label (graph, node)->name, "std::") != NULL);
    }
}

/* A sample's stack is the whole graph of that sample alone. */
static void
test_pointing (void)
{
  for (guint shape = 0; shape < 8; shape++)
    {
      g_autoptr (SiftFlameGraph) graph = draw (all, shape, NULL);
      g_autoptr (GArray) rows = sift_array_new (guint32);
      g_autoptr (GArray) waits = sift_array_new (SiftWaitPiece);
      g_autoptr (SiftSelection) part = NULL;
      g_autoptr (SiftFlameGraph) own = NULL;
      g_autoptr (SiftIdTable) lit = NULL;

      for (guint32 row = shape; row < all->n_rows; row += 101)
        if (all->index->rows.event[row] == 0)
          sift_array_add (rows, &row);
      part = sift_selection_new_part (all, (const guint32 *) rows->data, rows->len, waits,
                                      (SiftSpan){ 0, G_MAXUINT64 });
      own = draw (part, shape, NULL);
      lit = sift_flame_graph_trace_rows (graph, rows);
      g_assert_cmpuint (lit->count, ==, own->tree->n_nodes);
      for (guint32 node = 0; node < own->tree->n_nodes; node++)
        {
          g_autoptr (SiftFlamePath) path = sift_flame_path_new (own, node);

          g_assert_true (sift_id_table_has (lit, sift_flame_path_follow (path, graph, NULL)));
        }
    }
}

static void
test_tour (void)
{
  g_autoptr (SiftFlameGraph) whole = draw (all, 0, NULL);
  g_autoptr (SiftFlameGraph) collapsed = draw (all, 2, NULL);
  g_autoptr (SiftFlameGraph) turned = draw (all, 1, NULL);
  SiftFlameTour tour;

  g_assert_cmpuint (collapsed->tree->n_nodes, <, whole->tree->n_nodes);
  sift_flame_tour_init (&tour);
  for (guint round = 0; round < N_ROUNDS; round++)
    {
      g_autoptr (SiftSelection) selection = select_at_random ();
      g_autoptr (SiftFlameGraph) part = draw (selection, 0, NULL);
      guint32 node = MAX (pick_node (whole), 1);

      sift_flame_tour_set_graph (&tour, turned);
      g_assert_true (sift_flame_tour_set_graph (&tour, whole));
      g_assert_false (sift_trail_can_step (tour.trail, -1));
      sift_flame_tour_widen (&tour, node);
      sift_flame_tour_widen (&tour, node);
      sift_flame_tour_choose (&tour, node);
      g_assert_false (sift_flame_tour_set_graph (&tour, part));
      g_assert_cmpuint (tour.chosen, ==,
                        part->tree->nodes[tour.widened].depth == whole->tree->nodes[node].depth ? tour.widened
                                                                                                : SIFT_NONE);
      sift_flame_tour_set_graph (&tour, collapsed);
      g_assert_cmpuint (tour.chosen, ==, tour.widened);
      g_assert_cmpstr (sift_flame_graph_get_label (collapsed, tour.widened)->name, ==,
                       sift_flame_graph_get_label (whole, node)->name);
      sift_flame_tour_set_graph (&tour, whole);
      g_assert_cmpuint (tour.widened, ==, node);
      g_assert_cmpuint (tour.chosen, ==, node);
      sift_flame_tour_step (&tour, -1);
      g_assert_cmpuint (tour.widened, ==, 0);
    }
  sift_flame_tour_clear (&tour);
}

static void
test_waits_without_stacks (void)
{
  g_autoptr (SiftRecording) recording = sift_test_recording_new ();
  g_autoptr (SiftSelection) selection = sift_selection_new (recording, NULL);
  g_autoptr (SiftStackSet) none = sift_stack_set_new ();
  gsize size = selection->n_rows * sizeof (guint32);

  none->stack_of_row = memset (g_malloc (size), 0xff, size);
  for (guint depth = 1; depth <= 2; depth++)
    {
      SiftCallTreeOptions options = { sift_index_get_wait_event (selection->index, SIFT_WAIT_UNTOLD),
                                      .is_grouped = depth == 2, .group_key = SIFT_KEY_TID,
                                      .names_no_stack = TRUE };
      g_autoptr (SiftFlameGraph) graph = sift_flame_graph_new (selection, none, &options, NULL, NULL);

      g_assert_cmpuint (graph->tree->n_nodes, ==, depth + 1);
      g_assert_cmpint (sift_flame_graph_get_label (graph, depth)->role, ==, SIFT_CALL_NO_STACK);
      g_assert_cmpuint (graph->tree->nodes[depth].cost, ==, 190 + 150);
      g_assert_cmpuint (graph->tree->nodes[depth].n_samples, ==, 2);
    }
}

/* What is kept of the merged stacks has names in it. */
static void
test_anonymous (void)
{
  g_autoptr (SiftFlameGraph) plain = draw (all, 0, NULL);
  g_autoptr (SiftAnonymous) anonymous = sift_anonymous_new (all->index, stacks);
  g_autoptr (SiftFlameGraph) graph =
      sift_flame_graph_new (all, &anonymous->stacks, &plain->tree->options, NULL, NULL);

  g_assert_true (sift_flame_graph_get_label (graph, 1)->name != sift_flame_graph_get_label (plain, 1)->name);
}

int
main (int argc, char **argv)
{
  int status;

  g_test_init (&argc, &argv, NULL);
  dice = g_rand_new_with_seed (7);
  import = sift_import_open (g_getenv ("SIFT_EXAMPLE"), 0, NULL, NULL);
  all = sift_selection_new (sift_import_get_recording (import), NULL);
  stacks = sift_import_build_stacks (import, all, &(SiftSymbolPaths){ 0 }, 1, NULL, NULL);
  g_test_add_func ("/flame/has-the-numbers-of-a-report", test_report);
  g_test_add_func ("/flame/no-child-is-wider-than-its-parent", test_rows);
  g_test_add_func ("/flame/search-counts-a-sample-once", test_search);
  g_test_add_func ("/flame/lights-up-the-stacks-of-rows", test_pointing);
  g_test_add_func ("/flame/zoom-outlasts-a-filter", test_tour);
  g_test_add_func ("/flame/shows-waits-without-stacks", test_waits_without_stacks);
  g_test_add_func ("/flame/anonymous-stacks-are-merged-anew", test_anonymous);
  status = g_test_run ();
  sift_stack_set_unref (stacks);
  sift_selection_unref (all);
  sift_import_unref (import);
  g_rand_free (dice);
  return status;
}
