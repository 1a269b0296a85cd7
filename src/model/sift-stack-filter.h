/* The part of a filter that asks about sampled addresses, stacks and branches. Each question is answered once
 * per function, frame and stack, so only one thread may use it. */

#pragma once

#include "model/sift-filter.h"

typedef struct _SiftStackFilter SiftStackFilter;

/* @branch_keys is NULL, or the SiftKeys of a report that counts branches. The arguments must outlive it. */
SiftStackFilter *sift_stack_filter_new (SiftFilter *filter,
                                        const SiftIndex *index,
                                        const SiftStackSet *stacks,
                                        const GArray *branch_keys);
void sift_stack_filter_free (SiftStackFilter *self);

/* @row is SIFT_NONE for a wait without a stack. With branch keys, it sets @admits_branch for each branch of
 * the row, and admits the row if it admits any. */
gboolean sift_stack_filter_admits (SiftStackFilter *self, guint32 row, guint8 *admits_branch);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (SiftStackFilter, sift_stack_filter_free)
