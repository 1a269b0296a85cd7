#include "analysis/sift-top-functions.h"
#include "sift-test-recording.h"

/* Another @line makes another function of the same name, as a second compilation unit would. */
static guint32
add_frame (SiftStackSet *stacks, const char *name, guint32 binary, guint32 line, guint32 host_frame)
{
  SiftFunction function = { .name = sift_interner_add_text (stacks->strings, name, -1),
                            .binary = binary,
                            .line = line };
  SiftSite site = {
    .function = sift_interner_add (stacks->functions, &function, sizeof function),
    .inlined_at = host_frame != SIFT_NONE ? sift_stack_set_get_frame (stacks, host_frame)->site : SIFT_NONE,
  };

  return sift_array_add (stacks->frames,
                         &(SiftFrame){ .site = sift_interner_add (stacks->sites, &site, sizeof site) });
}

#define ADD_STACK(stacks, ...)                                                                               \
  sift_interner_add ((stacks)->stacks, (guint32[]){ FALSE, __VA_ARGS__ },                                    \
                     sizeof ((guint32[]){ FALSE, __VA_ARGS__ }))

static SiftStackSet *
build_stacks (void)
{
  SiftStackSet *stacks = sift_stack_set_new ();
  guint32 root = add_frame (stacks, "main", 1, 0, SIFT_NONE);
  guint32 walk = add_frame (stacks, "walk", 1, 0, SIFT_NONE);
  guint32 in_root = add_frame (stacks, "inlined", 1, 1, root);
  guint32 in_walk = add_frame (stacks, "inlined", 1, 2, walk);
  guint32 unknown = add_frame (stacks, "", 1, 0, SIFT_NONE);
  guint32 unknown_elsewhere = add_frame (stacks, "", 2, 0, SIFT_NONE);
  guint32 *of_row = stacks->stack_of_row = g_new (guint32, 8);

  of_row[0] = of_row[1] = ADD_STACK (stacks, walk, walk, walk, root);
  of_row[2] = ADD_STACK (stacks, unknown_elsewhere, root);
  of_row[3] = ADD_STACK (stacks, in_root);
  of_row[4] = ADD_STACK (stacks, in_walk, walk, root);
  of_row[5] = ADD_STACK (stacks, unknown, root);
  of_row[6] = of_row[7] = ADD_STACK (stacks, root);
  return stacks;
}

/* @expected has "name@binary self/inclusive" for each row. */
static void
assert_table (const char *flags, const char *expected)
{
  g_autoptr (SiftRecording) recording = sift_test_recording_new ();
  g_autoptr (SiftFilter) filter = sift_test_filter_new (flags);
  g_autoptr (SiftSelection) selection = sift_selection_new (recording, filter);
  g_autoptr (SiftStackSet) stacks = build_stacks ();
  g_autoptr (GArray) rows = sift_top_functions_collect (selection, stacks, 0);
  g_autoptr (GString) text = g_string_new (NULL);

  for (guint i = 0; i < rows->len; i++)
    {
      const SiftFunctionCost *row = sift_array_at (rows, SiftFunctionCost, i);

      g_string_append_printf (text, "%s%s@%u %u/%u", i > 0 ? ", " : "", row->name, row->binary,
                              (guint) row->self_cost, (guint) row->inclusive_cost);
    }
  g_assert_cmpstr (text->str, ==, expected);
}

static void
test_merges_inlined_code_and_counts_recursion_once (void)
{
  assert_table ("", "main@1 15/36, inlined@1 9/9, @1 6/6, walk@1 3/8, @2 3/3");
}

static void
test_counts_only_the_selection (void)
{
  assert_table ("process=ls", "inlined@1 5/5, main@1 0/5, walk@1 0/5");
  assert_table ("process=nothing", "");
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/top-functions/merges-inlined-code-and-counts-recursion-once",
                   test_merges_inlined_code_and_counts_recursion_once);
  g_test_add_func ("/top-functions/counts-only-the-selection", test_counts_only_the_selection);
  return g_test_run ();
}
