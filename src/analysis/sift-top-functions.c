#include "analysis/sift-top-functions.h"

typedef struct
{
  const SiftStackSet *stacks;
  GArray *rows;               /* SiftFunctionCost */
  SiftInterner *identities;   /* (name, binary), which numbers the rows */
  guint32 *row_of_function;   /* plus one; 0 until the function is met */
  guint32 *last_stack_of_row; /* plus one, so that recursion counts once */
} Tally;

static guint32
find_row (Tally *tally, guint32 function_id)
{
  if (tally->row_of_function[function_id] == 0)
    {
      const SiftFunction *function = sift_stack_set_get_function (tally->stacks, function_id);
      guint32 identity[] = { function->name, function->binary };
      guint32 row = sift_interner_add (tally->identities, identity, sizeof identity);

      if (row == tally->rows->len)
        sift_array_add (tally->rows,
                        &(SiftFunctionCost){ .name = sift_stack_set_get_text (tally->stacks, function->name),
                                             .binary = function->binary });
      tally->row_of_function[function_id] = row + 1;
    }
  return tally->row_of_function[function_id] - 1;
}

static void
add_stack (Tally *tally, guint32 stack_id, guint64 cost)
{
  SiftStack stack = sift_stack_set_get_stack (tally->stacks, stack_id);
  guint64 self_cost = cost;

  for (guint32 i = 0; i < stack.depth; i++)
    for (guint32 site_id = sift_stack_set_get_frame (tally->stacks, stack.frames[i])->site;
         site_id != SIFT_NONE;)
      {
        const SiftSite *site = sift_stack_set_get_site (tally->stacks, site_id);
        guint32 row = find_row (tally, site->function);
        SiftFunctionCost *costs = sift_array_at (tally->rows, SiftFunctionCost, row);

        costs->self_cost += self_cost;
        self_cost = 0;
        if (tally->last_stack_of_row[row] != stack_id + 1)
          costs->inclusive_cost += cost;
        tally->last_stack_of_row[row] = stack_id + 1;
        site_id = site->inlined_at;
      }
}

static int
compare_rows (gconstpointer pointer_a, gconstpointer pointer_b)
{
  const SiftFunctionCost *a = pointer_a;
  const SiftFunctionCost *b = pointer_b;
  int order;

  if (a->self_cost != b->self_cost)
    return SIFT_COMPARE (b->self_cost, a->self_cost);
  if (a->inclusive_cost != b->inclusive_cost)
    return SIFT_COMPARE (b->inclusive_cost, a->inclusive_cost);
  order = strcmp (a->name, b->name);
  return order != 0 ? order : SIFT_COMPARE (a->binary, b->binary);
}

GArray *
sift_top_functions_collect (const SiftSelection *selection, const SiftStackSet *stacks, guint32 event)
{
  const SiftRows *rows = &selection->index->rows;
  guint32 n_stacks = sift_interner_get_count (stacks->stacks);
  gsize n_functions = sift_interner_get_count (stacks->functions);
  g_autofree guint64 *cost_of_stack = g_new0 (guint64, (gsize) n_stacks + 1);
  g_autofree guint32 *row_of_function = g_new0 (guint32, n_functions + 1);
  g_autofree guint32 *last_stack_of_row = g_new0 (guint32, n_functions + 1);
  g_autoptr (SiftInterner) identities = sift_interner_new ();
  Tally tally = { stacks, sift_array_new (SiftFunctionCost), identities, row_of_function, last_stack_of_row };

  for (guint32 i = 0; i < selection->n_rows; i++)
    {
      guint32 row = selection->rows[i];

      if (rows->event[row] == event)
        cost_of_stack[stacks->stack_of_row[row]] += rows->cost[row];
    }
  for (guint32 stack = 0; stack < n_stacks; stack++)
    if (cost_of_stack[stack] > 0)
      add_stack (&tally, stack, cost_of_stack[stack]);

  g_array_sort (tally.rows, compare_rows);
  return tally.rows;
}
