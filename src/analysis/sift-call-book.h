/* Books of who calls whom. An entry stands for a chain of calls: the functions on the way to it. Its
 * inclusive cost is that of the stacks that hold the chain, each counted once however often it recurs there,
 * and its self cost is that of the stacks that end in the chain's innermost function. */

#pragma once

#include "analysis/sift-book.h"
#include "analysis/sift-tree-pair.h"

/* A tree from the top down for each event. All its books share it. */
typedef struct _SiftCallForest SiftCallForest;

/* Of @options, it heeds the event, which comes first, and the grouping. NULL if it is cancelled. */
SiftCallForest *sift_call_forest_new (const SiftSelection *selection,
                                      const SiftStackSet *stacks,
                                      const SiftCallTreeOptions *options,
                                      GCancellable *cancellable);
/* A tree for each side instead, of the event of @scale. */
SiftCallForest *sift_call_forest_new_of_both (const SiftComparison *comparison,
                                              const SiftScale *scale,
                                              const SiftCallTreeOptions *options,
                                              GCancellable *cancellable);
SiftCallForest *sift_call_forest_ref (SiftCallForest *self);
void sift_call_forest_unref (SiftCallForest *self);

typedef enum
{
  SIFT_CALLS_TOP_DOWN,  /* from the roots to their callees. A search keeps the ways to its matches */
  SIFT_CALLS_BOTTOM_UP, /* from every function to its callers. A search keeps the functions that match */
  SIFT_CALLS_FLAT,      /* the same, without the callers */
} SiftCallOrder;

/* @search is a part of a name or of a binary's name, in any case and with wildcards; or empty. */
SiftBook *sift_call_book_new (SiftCallForest *forest, SiftCallOrder order, const char *search);
/* Its top entries are the callees of @function, or its callers. */
SiftBook *sift_call_book_new_around (SiftCallForest *forest,
                                     SiftCallOrder order,
                                     const SiftFunctionKey *function);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (SiftCallForest, sift_call_forest_unref)
