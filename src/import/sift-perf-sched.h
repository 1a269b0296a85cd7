/* What the fields of the scheduler's tracepoints add to waits. */

#pragma once

#include "import/sift-perf-replay.h"
#include "perfdata/sift-perf-sample.h"

typedef struct _SiftPerfSched SiftPerfSched;

SiftPerfSched *sift_perf_sched_new (const SiftPerfFile *file);
void sift_perf_sched_free (SiftPerfSched *self);

/* If @sample tells of a wake-up or a preemption, sets the kind and details of @change and returns TRUE. */
gboolean sift_perf_sched_describe (SiftPerfSched *self, const SiftPerfSample *sample, SiftChange *change);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (SiftPerfSched, sift_perf_sched_free)
