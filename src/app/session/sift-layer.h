/* A selection, sorted for the timeline to draw. It never changes. */

#pragma once

#include "analysis/sift-activity.h"
#include "analysis/sift-inactivity.h"
#include "analysis/sift-task-costs.h"

typedef struct
{
  SiftSelection *selection;
  guint32 event;
  SiftTaskCosts *costs;
  SiftActivity *samples;     /* of that event */
  SiftActivity *tracepoints; /* all but that event */
  SiftInactivity *waits;
} SiftLayer;

SiftLayer *sift_layer_new (SiftSelection *selection, guint32 event);
SiftLayer *sift_layer_ref (SiftLayer *self);
void sift_layer_unref (SiftLayer *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (SiftLayer, sift_layer_unref)
