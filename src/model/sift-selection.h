/* A filter applied to a recording. It never changes, and any thread may read it.
 * Making one costs a pass over the rows, so the window does it on a worker. */

#pragma once

#include "model/sift-filter.h"
#include "model/sift-recording.h"

typedef struct
{
  SiftRecording *recording;
  const SiftIndex *index;
  SiftFilter *filter;

  guint32 *rows; /* in time order */
  guint32 n_rows;

  guint8 *admits_state; /* for each state of the index: the filter lets it through, time aside */
  GArray *spans;        /* the SiftSpans that the filter lets through, disjoint and rising */
} SiftSelection;

/* It keeps a copy of @filter. NULL selects everything. */
SiftSelection *sift_selection_new (SiftRecording *recording, SiftFilter *filter);
SiftSelection *sift_selection_ref (SiftSelection *self);
void sift_selection_unref (SiftSelection *self);

/* Whether the filter lets through the thread's name number @i, at some time while it had that name. */
gboolean sift_selection_admits_naming (const SiftSelection *self, guint32 thread, guint32 i);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (SiftSelection, sift_selection_unref)
