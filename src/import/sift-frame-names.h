#pragma once

#include "import/sift-objects.h"
#include "model/sift-stack-set.h"
#include "util/sift-progress.h"

/* Gives @stacks its frames, sites and functions from @keys, which are SiftFrameKeys. One worker names one
 * binary. */
gboolean sift_frame_names_fill (SiftStackSet *stacks,
                                const GArray *keys,
                                SiftObjects *objects,
                                guint n_jobs,
                                SiftProgress *progress,
                                GError **error);
