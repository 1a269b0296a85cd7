/* One filter for both sides of a comparison. */

#pragma once

#include "model/sift-filter.h"

/* The terms of both, but where those of @own would only be further alternatives to some of @shared, they take
 * their place. */
SiftFilter *sift_filter_overlay (SiftFilter *shared, SiftFilter *own);

/* A bit for each kind of term. A key is a kind, but all keys about processes and threads are one. */
typedef guint32 SiftKinds;

#define SIFT_ALL_KINDS G_MAXUINT32

SiftKinds sift_key_get_kind (SiftKey key);
/* The kinds in which @filter has a term that @other lacks. */
SiftKinds sift_filter_find_lacking (SiftFilter *filter, SiftFilter *other);
/* The terms of @own that are of @own_kinds, and those of @shared that are not. */
SiftFilter *sift_filter_mix (SiftFilter *shared, SiftFilter *own, SiftKinds own_kinds);

/* @filter with binaries of @to in place of those that only @from has, if they have the same stable names. */
SiftFilter *sift_filter_carry_binaries (SiftFilter *filter, const SiftIndex *from, const SiftIndex *to);
/* The same, and with the ids of tasks too. A task's counterpart has its name, and either its id or its rank
 * among the tasks of that name. NULL if it keeps some tasks, and none of them has one. */
SiftFilter *sift_filter_carry (SiftFilter *filter, const SiftIndex *from, const SiftIndex *to);
