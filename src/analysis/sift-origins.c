#include "analysis/sift-origins.h"

static void
mark_row (const SiftStackSet *stacks, guint32 row, guint8 *stack_is_seen, guint8 *binary_is_used)
{
  SiftStack stack;

  if (row == SIFT_NONE || stack_is_seen[stacks->stack_of_row[row]])
    return;
  stack_is_seen[stacks->stack_of_row[row]] = TRUE;
  stack = sift_stack_set_get_stack (stacks, stacks->stack_of_row[row]);
  for (guint32 i = 0; i < stack.depth; i++)
    binary_is_used[sift_stack_set_get_real_function (stacks,
                                                     sift_stack_set_get_frame (stacks, stack.frames[i])->site)
                       ->binary] = TRUE;
}

static int
compare_origins (gconstpointer pointer_a, gconstpointer pointer_b)
{
  const SiftOrigin *a = pointer_a;
  const SiftOrigin *b = pointer_b;
  int order = strcmp (a->path, b->path);

  if (order == 0 && (order = g_strcmp0 (a->names_file, b->names_file)) == 0)
    order = g_strcmp0 (a->code_file, b->code_file);
  return order;
}

GArray *
sift_origins_collect (const SiftSelection *selection, const SiftStackSet *stacks)
{
  const SiftIndex *index = selection->index;
  g_autofree guint8 *stack_is_seen = g_new0 (guint8, (gsize) sift_interner_get_count (stacks->stacks) + 1);
  g_autofree guint8 *binary_is_used = g_new0 (guint8, index->binaries->len);
  g_autoptr (SiftInterner) seen = sift_interner_new ();
  GArray *origins = sift_array_new (SiftOrigin);

  for (guint32 i = 0; i < selection->n_rows; i++)
    mark_row (stacks, selection->rows[i], stack_is_seen, binary_is_used);
  for (guint i = 0; i < selection->waits->len; i++)
    mark_row (stacks, sift_selection_get_stack_row (selection, i), stack_is_seen, binary_is_used);

  for (guint32 binary = 1; binary < index->binaries->len; binary++)
    {
      const SiftBinaryOutcome *outcome = sift_stack_set_get_outcome (stacks, binary);
      SiftOrigin origin = {
        sift_index_get_text (index, sift_index_get_binary (index, binary)->path),
        outcome->found_file != 0 ? sift_stack_set_get_text (stacks, outcome->found_file) : NULL,
        outcome->names_file != 0 ? sift_stack_set_get_text (stacks, outcome->names_file) : NULL,
      };

      if (binary_is_used[binary] && sift_interner_add (seen, &origin, sizeof origin) == origins->len)
        sift_array_add (origins, &origin);
    }
  g_array_sort (origins, compare_origins);
  return origins;
}
