#pragma once

#include "model/sift-selection.h"

/* A translated sentence with the remedy if no selected sample or wait of @event has a caller, or else NULL.
 * @stacks must cover @selection. */
char *sift_missing_stacks_explain (const SiftSelection *selection, const SiftStackSet *stacks, guint32 event);
