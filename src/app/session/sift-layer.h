/* A selection, sorted for the timeline to draw. It never changes. */

#pragma once

#include "analysis/sift-inactivity-sums.h"
#include "analysis/sift-task-costs.h"

typedef struct
{
  SiftSelection *selection;
  guint32 event;
  SiftTaskCosts *costs;
  SiftActivity *samples;     /* of that event */
  SiftActivity *tracepoints; /* all but that event */
  SiftInactivity *waits;
  SiftInactivitySums *waited; /* if that event is a kind of wait, and so has no samples; or else NULL */
} SiftLayer;

SiftLayer *sift_layer_new (SiftSelection *selection, guint32 event);
SiftLayer *sift_layer_ref (SiftLayer *self);
void sift_layer_unref (SiftLayer *self);

/* Lanes of @kind with this id or a higher one have nothing of its event. */
guint32 sift_layer_count_lanes (const SiftLayer *self, SiftLaneKind kind);
/* The samples or waits of its event in @lane. */
guint32 sift_layer_count (const SiftLayer *self, SiftLane lane);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (SiftLayer, sift_layer_unref)
