#pragma once

#include "model/sift-selection.h"

/* For each stack of @stacks, what the selected samples or waits of @event cost that have it. SIFT_WAIT_UNTOLD
 * stands for all waits. *@total also counts those without a stack. */
guint64 *sift_stack_costs_new (const SiftSelection *selection,
                               const SiftStackSet *stacks,
                               guint32 event,
                               guint64 *total);
