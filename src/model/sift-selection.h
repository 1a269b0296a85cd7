/* A filter applied to a recording. It never changes, and any thread may read it.
 * Making one costs a pass over the rows, so the window does it on a worker. */

#pragma once

#include "model/sift-filter.h"
#include "model/sift-recording.h"

/* The part of a wait that lies in one of the filter's spans of time. */
typedef struct
{
  guint64 start_ns;
  guint64 end_ns;
  guint32 wait;
} SiftWaitPiece;

typedef struct
{
  SiftRecording *recording;
  const SiftIndex *index;
  SiftFilter *filter;

  guint32 *rows; /* in time order */
  guint32 n_rows;
  GArray *waits;  /* SiftWaitPiece, by start */
  GArray *losses; /* guint32: those in its time, whoever noticed them */

  guint8 *admits_state; /* for each state of the index: the filter lets it through, time aside */
  GArray *spans;        /* the SiftSpans that the filter lets through, disjoint and rising */
} SiftSelection;

/* It keeps a copy of @filter. NULL selects everything. */
SiftSelection *sift_selection_new (SiftRecording *recording, SiftFilter *filter);
/* The same, but with waits only if the filter asks for them by --event, as reports have it. */
SiftSelection *sift_selection_new_for_report (SiftRecording *recording, SiftFilter *filter);
SiftSelection *sift_selection_ref (SiftSelection *self);
void sift_selection_unref (SiftSelection *self);

static inline gboolean
sift_selection_is_empty (const SiftSelection *self)
{
  return self->n_rows == 0 && self->waits->len == 0;
}

static inline const SiftWaitPiece *
sift_selection_get_piece (const SiftSelection *self, guint i)
{
  return sift_array_at (self->waits, SiftWaitPiece, i);
}

/* The sample whose stack the piece number @i has, or SIFT_NONE. It need not be among the rows. */
static inline guint32
sift_selection_get_stack_row (const SiftSelection *self, guint i)
{
  return sift_index_get_wait (self->index, sift_selection_get_piece (self, i)->wait)->stack_row;
}

gboolean sift_selection_has_row (const SiftSelection *self, guint32 row);
/* The event that ranks things: the file's first that has selected samples, or else its main one. */
guint32 sift_selection_get_main_event (const SiftSelection *self);
/* Whether the filter lets through the thread's name number @i, at some time while it had that name. */
gboolean sift_selection_admits_naming (const SiftSelection *self, guint32 thread, guint32 i);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (SiftSelection, sift_selection_unref)
