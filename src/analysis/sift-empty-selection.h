#pragma once

#include "model/sift-selection.h"

/* One sentence on why @selection has no rows, with the nearest names or the file's own range of time. @stacks
 * are those that it was refined with, or NULL. */
char *sift_empty_selection_explain (const SiftSelection *selection, const SiftStackSet *stacks);
