#include "config.h"

#include "app/results/sift-function-list.h"

#include <glib/gi18n-lib.h>

#include "util/sift-text.h"

typedef struct
{
  const SiftIndex *index;
  SiftFunctionOrder order;
} Sorting;

gpointer
sift_function_list_new (const SiftAnalysisInput *input)
{
  const SiftSelection *selection = input->selection;
  const SiftRows *rows = &selection->index->rows;
  SiftFunctionList *self = g_new (SiftFunctionList, 1);

  *self =
      (SiftFunctionList){ selection->index, sift_stack_set_ref (input->stacks), input->event,
                          .functions = sift_top_functions_collect (selection, input->stacks, input->event) };
  for (guint32 i = 0; i < selection->n_rows; i++)
    if (rows->event[selection->rows[i]] == input->event)
      self->total_cost += rows->cost[selection->rows[i]];
  return self;
}

void
sift_function_list_free (SiftFunctionList *self)
{
  g_array_unref (self->functions);
  sift_stack_set_unref (self->stacks);
  g_free (self);
}

static int
compare (gconstpointer pointer_a, gconstpointer pointer_b, gpointer data)
{
  const Sorting *sorting = data;
  const SiftFunctionCost *a = pointer_a;
  const SiftFunctionCost *b = pointer_b;
  int order = 0;

  if (sorting->order == SIFT_FUNCTIONS_BY_NAME)
    order = strcmp (a->name, b->name);
  else if (sorting->order == SIFT_FUNCTIONS_BY_BINARY)
    order = strcmp (sift_index_get_binary_name (sorting->index, a->binary),
                    sift_index_get_binary_name (sorting->index, b->binary));
  else if (sorting->order == SIFT_FUNCTIONS_BY_INCLUSIVE)
    order = SIFT_COMPARE (b->inclusive_cost, a->inclusive_cost);
  return order != 0 ? order : SIFT_COMPARE (b->self_cost, a->self_cost);
}

void
sift_function_list_sort (SiftFunctionList *self, SiftFunctionOrder order)
{
  g_array_sort_with_data (self->functions, compare, &(Sorting){ self->index, order });
}

static char *
dup_or_unknown (const char *text)
{
  return sift_dup_printable (*text != '\0' ? text : _ ("[unknown]"));
}

char *
sift_function_list_dup_name (const SiftFunctionList *self, const SiftFunctionCost *function)
{
  return dup_or_unknown (function->name);
}

char *
sift_function_list_dup_path (const SiftFunctionList *self, const SiftFunctionCost *function)
{
  return dup_or_unknown (
      sift_index_get_text (self->index, sift_index_get_binary (self->index, function->binary)->path));
}
