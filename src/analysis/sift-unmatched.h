/* Items of a filter that match nothing, which are most often typing mistakes. */

#pragma once

#include "model/sift-selection.h"
#include "model/sift-stack-set.h"

/* A SiftDiagnostic for each flag that has such items, with the nearest names in the recording. Flags that
 * keep come first. Binaries and functions are only checked if there are @stacks, and against those. */
GPtrArray *sift_unmatched_collect (const SiftSelection *selection, const SiftStackSet *stacks);
