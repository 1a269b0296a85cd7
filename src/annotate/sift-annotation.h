/* What a selection costs in each line and instruction of a listing.
 *
 * A line's self cost is that of the samples taken in the function itself, so the lines add up to its row of
 * `report --inline`. An instruction's is that of all samples taken at it, whatever is inlined there. An
 * inclusive cost adds what is called or inlined, and counts each sample once. */

#pragma once

#include "annotate/sift-function-costs.h"
#include "annotate/sift-listing.h"

typedef struct
{
  SiftListing *listing;
  SiftCosts costs;
  SiftCosts *lines;        /* for each of the listing's, and one more for code whose line is unknown */
  SiftCosts *instructions; /* likewise, and one more for addresses in none */
  GArray *files;           /* guint32: the listing's, by falling cost */
  GPtrArray *notes;        /* translated sentences on cost that is not shown */
} SiftAnnotation;

/* @stack_costs is from sift_stack_costs_new(), and @functions from sift_function_costs_new() of those. */
SiftAnnotation *sift_annotation_new (SiftListing *listing,
                                     const guint64 *stack_costs,
                                     guint64 total,
                                     const GArray *functions);
void sift_annotation_free (SiftAnnotation *self);

/* The guint32 places among @costs of those that have any, from the hottest down. */
GArray *sift_costs_rank (const SiftCosts *costs, guint count);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (SiftAnnotation, sift_annotation_free)
