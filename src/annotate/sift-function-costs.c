#include "annotate/sift-function-costs.h"

#include "util/sift-id-table.h"

typedef struct
{
  SiftFunctionCost row;
  guint32 last_stack_plus_one; /* so that recursion counts once */
} Tally;

static int
compare_rows (gconstpointer pointer_a, gconstpointer pointer_b)
{
  const SiftFunctionCost *a = pointer_a;
  const SiftFunctionCost *b = pointer_b;
  int order = SIFT_COMPARE (b->costs.self, a->costs.self);

  if (order == 0)
    order = SIFT_COMPARE (b->costs.inclusive, a->costs.inclusive);
  if (order == 0)
    order = strcmp (a->function.name, b->function.name);
  return order != 0 ? order : strcmp (a->function.binary, b->function.binary);
}

/* For each function, its place in @tallies. */
static guint32 *
gather_functions (const SiftIndex *index, const SiftStackSet *stacks, SiftIdTable *tallies)
{
  guint32 count = sift_interner_get_count (stacks->functions);
  guint32 *places = g_new (guint32, (gsize) count + 1);

  for (guint32 i = 0; i < count; i++)
    {
      const SiftFunction *function = sift_stack_set_get_function (stacks, i);
      const char *file = sift_stack_set_get_text (stacks, function->file);
      SiftFunctionCost *row;

      places[i] = sift_id_table_add (
          tallies, sift_id_pair (function->name, sift_index_get_binary (index, function->binary)->path));
      row = &((Tally *) sift_id_table_at (tallies, places[i]))->row;
      row->function = sift_function_key_of (index, stacks, function);
      if (g_strcmp0 (file, row->file) > 0)
        row->file = file;
    }
  return places;
}

GArray *
sift_function_costs_new (const SiftIndex *index, const SiftStackSet *stacks, const guint64 *stack_costs)
{
  g_autoptr (SiftIdTable) tallies = sift_id_table_new (sizeof (Tally));
  g_autofree guint32 *places = gather_functions (index, stacks, tallies);
  GArray *rows = sift_array_new (SiftFunctionCost);

  for (guint32 id = 0; id < sift_interner_get_count (stacks->stacks); id++)
    {
      SiftStack stack = stack_costs[id] > 0 ? sift_stack_set_get_stack (stacks, id) : (SiftStack){ 0 };
      guint64 self_cost = stack_costs[id];

      for (guint32 i = 0; i < stack.depth; i++)
        for (guint32 at = sift_stack_set_get_frame (stacks, stack.frames[i])->site; at != SIFT_NONE;)
          {
            const SiftSite *site = sift_stack_set_get_site (stacks, at);
            Tally *tally = sift_id_table_at (tallies, places[site->function]);

            tally->row.costs.self += self_cost;
            tally->row.costs.inclusive += tally->last_stack_plus_one != id + 1 ? stack_costs[id] : 0;
            tally->last_stack_plus_one = id + 1;
            self_cost = 0;
            at = site->inlined_at;
          }
    }
  for (guint32 i = 0; i < tallies->count; i++)
    {
      const SiftFunctionCost *row = &((Tally *) sift_id_table_at (tallies, i))->row;

      if (row->costs.inclusive > 0 && *row->function.name != '\0' &&
          strcmp (row->function.name, SIFT_TRUNCATED) != 0)
        sift_array_add (rows, row);
    }
  g_array_sort (rows, compare_rows);
  return rows;
}

static gsize
measure_stem (const char *name)
{
  static const char *const marks[] = { " [clone ", ".cold", ".part.", ".isra.", ".constprop." };
  gsize length = strlen (name);

  for (gsize i = 0; i < G_N_ELEMENTS (marks); i++)
    {
      const char *mark = strstr (name, marks[i]);

      /* In Go, "main.coldStart" is a function of its own. */
      if (mark != NULL && (*marks[i] == ' ' || !g_ascii_isalpha (mark[strlen (marks[i])])))
        length = MIN (length, (gsize) (mark - name));
    }
  return length;
}

gboolean
sift_functions_are_akin (const SiftFunctionKey *a, const SiftFunctionKey *b)
{
  gsize length;

  if (*a->name != *b->name || strcmp (a->name, b->name) == 0 || strcmp (a->binary, b->binary) != 0)
    return FALSE;
  length = measure_stem (a->name);
  return strncmp (a->name, b->name, length) == 0 && measure_stem (b->name) == length;
}
