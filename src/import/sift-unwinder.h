/* One worker's means of turning samples into stacks. It numbers frames and stacks by itself and keeps its own
 * unwind rules, so workers meet only when one needs a rule that it has not seen. */

#pragma once

#include "import/sift-objects.h"
#include "model/sift-stack-set.h"
#include "perfdata/sift-perf-sample.h"

typedef struct _SiftUnwinder SiftUnwinder;

SiftUnwinder *sift_unwinder_new (const SiftIndex *index,
                                 const SiftPerfDeferred *deferred,
                                 SiftObjects *objects);
void sift_unwinder_free (SiftUnwinder *self);

/* @sample is the record of @row. *@stack is set by the time that it is next flushed. */
void sift_unwinder_add_sample (SiftUnwinder *self, const SiftPerfSample *sample, guint32 row, guint32 *stack);
void sift_unwinder_flush (SiftUnwinder *self);
/* Sets the frames of both ends of the branches of @row, in an array like SiftStackSet's. */
void sift_unwinder_add_branches (SiftUnwinder *self, guint32 row, guint32 *branch_frames);
/* Adds the stacks of @other, and returns a new array of the ids that they have here. */
guint32 *sift_unwinder_absorb (SiftUnwinder *self, const SiftUnwinder *other);

/* Of SiftFrameKeys. */
const GArray *sift_unwinder_get_frames (const SiftUnwinder *self);
/* Laid out as SiftStackSet has them. The unwinder can add no more after this. */
SiftInterner *sift_unwinder_steal_stacks (SiftUnwinder *self);
