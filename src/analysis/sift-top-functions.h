/* What each function costs in a selection. A function is a name in a binary, so inlined code has one row
 * wherever it was inlined, and all that is unknown in a binary has one too. */

#pragma once

#include "model/sift-selection.h"
#include "model/sift-stack-set.h"

typedef struct
{
  const char *name;       /* lent by the stack set; empty if it is not known */
  guint32 binary;         /* of the index */
  guint64 self_cost;      /* of the samples in which it is the innermost function, inlined or not */
  guint64 inclusive_cost; /* of the samples that have it anywhere in their stack, each counted once */
} SiftFunctionCost;

/* The SiftFunctionCosts of @event: by falling self cost, then by falling inclusive cost, then by name and
 * binary. @stacks must hold every selected row. */
GArray *sift_top_functions_collect (const SiftSelection *selection,
                                    const SiftStackSet *stacks,
                                    guint32 event);
