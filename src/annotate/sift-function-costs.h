/* The functions that there is something to annotate in. */

#pragma once

#include "analysis/sift-book.h"

typedef struct
{
  SiftFunctionKey function; /* lent by the index and the stack set */
  const char *file;         /* that declares it, or empty; lent too */
  SiftCosts costs;
} SiftFunctionCost;

/* A SiftFunctionCost for each function with a name, inlined ones too, that is in a stack with one of
 * @stack_costs (sift-stack-costs.h). They go by falling self cost, and then inclusive cost. */
GArray *sift_function_costs_new (const SiftIndex *index,
                                 const SiftStackSet *stacks,
                                 const guint64 *stack_costs);
/* Whether a compiler made one of the two from the other, or both from a third, as "f.cold" from "f". */
gboolean sift_functions_are_akin (const SiftFunctionKey *a, const SiftFunctionKey *b);
