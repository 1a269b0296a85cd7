/* A filter applied to a recording. It never changes, and any thread may read it.
 * Making one costs a pass over the rows, so the window does it on a worker.
 *
 * The index decides a part of the filter, which chooses the rows to unwind. If there is more to it, the
 * selection awaits their stacks, and is refined with them. */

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

  guint8 *admits_state;   /* for each state of the index: the filter lets it through, time aside */
  GArray *spans;          /* the SiftSpans that the filter lets through, disjoint and rising */
  gboolean awaits_stacks; /* it may still hold more than the filter keeps */
  guint8 *admits_branch;  /* for each branch of its rows, if it was refined for a report by branches; NULL for
                             all */
} SiftSelection;

/* It keeps a copy of @filter. NULL selects everything. */
SiftSelection *sift_selection_new (SiftRecording *recording, SiftFilter *filter);
/* The same, but with waits only if the filter asks for them by --event, as reports have it. */
SiftSelection *sift_selection_new_for_report (SiftRecording *recording, SiftFilter *filter);
/* Whether @stacks has those of all its rows and waits. */
gboolean sift_selection_is_covered (const SiftSelection *self, const SiftStackSet *stacks);
/* Applies the rest of the filter, or gives a new reference if there is none. @stacks must cover @self.
 * @branch_keys is NULL, or the SiftKeys of a report that counts branches. */
SiftSelection *sift_selection_refine (SiftSelection *self,
                                      const SiftStackSet *stacks,
                                      const GArray *branch_keys);
/* Some of its @rows and @waits, which it copies and which lie in @span. It admits only the states that those
 * have. */
SiftSelection *sift_selection_new_part (const SiftSelection *self,
                                        const guint32 *rows,
                                        guint32 n_rows,
                                        GArray *waits,
                                        SiftSpan span);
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
/* The event that an export shows first: that one, or the waits if there are no samples. */
guint32 sift_selection_get_shown_event (const SiftSelection *self);
/* Whether the filter lets through the thread's name number @i, at some time while it had that name. */
gboolean sift_selection_admits_naming (const SiftSelection *self, guint32 thread, guint32 i);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (SiftSelection, sift_selection_unref)
