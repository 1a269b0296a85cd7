/* One filter for both sides of a comparison. */

#pragma once

#include "model/sift-filter.h"

/* @shared, with the terms of @own in place of its own for every key that @own has. The keys about processes
 * and threads count as one. */
SiftFilter *sift_filter_overlay (SiftFilter *shared, SiftFilter *own);

/* @filter with the ids of tasks in @to in place of those in @from. A task's counterpart has its name, and
 * either its id or its rank among the tasks of that name. NULL if it keeps some tasks, and none of them has
 * one. */
SiftFilter *sift_filter_carry_ids (SiftFilter *filter, const SiftIndex *from, const SiftIndex *to);
