/* One row of the timeline. */

#pragma once

#include "app/session/sift-overview.h"
#include "app/session/sift-task.h"

typedef enum
{
  SIFT_TRACK_CPUS, /* this and the next but one are headings, which show the sum of all samples */
  SIFT_TRACK_CPU,
  SIFT_TRACK_PROCESSES,
  SIFT_TRACK_PROCESS,
  SIFT_TRACK_THREAD,
} SiftTrackKind;

typedef struct
{
  SiftTrackKind kind;
  guint32 id;     /* a CPU's number, or a task's place in the index */
  guint32 thread; /* itself, or a process's only thread that ran or waited; otherwise SIFT_NONE */
  gboolean can_expand;
  gboolean is_expanded;
} SiftTrack;

static inline gboolean
sift_track_equal (const SiftTrack *self, const SiftTrack *other)
{
  return self->kind == other->kind && self->id == other->id;
}

static inline gboolean
sift_track_is_task (const SiftTrack *self)
{
  return self->kind >= SIFT_TRACK_PROCESS;
}

static inline gboolean
sift_track_is_heading (const SiftTrack *self)
{
  return self->kind == SIFT_TRACK_CPUS || self->kind == SIFT_TRACK_PROCESSES;
}

/* These two are for the track of a task. */
SiftTask sift_track_get_task (const SiftTrack *self);
/* Whether the thread's naming number @i is a new name. */
gboolean sift_track_is_renamed_by (const SiftTrack *self, const SiftIndex *index, guint32 i);

SiftLane sift_track_get_lane (const SiftTrack *self);
/* A loss is shown on the task that noticed it, and wherever there is no one task. */
gboolean sift_track_shows_loss (const SiftTrack *self, const SiftIndex *index, const SiftLoss *loss);
/* One from before the timeline starts or after it ends is shown at that end. 0 if the file does not say when.
 */
guint64 sift_loss_get_shown_time (const SiftLoss *loss, const SiftIndex *index);
/* The time of its nearest sample, tracepoint or start of a wait after @time_ns, or with a negative @direction
 * before it. FALSE if there is none. */
gboolean sift_track_find_next (const SiftTrack *self,
                               const SiftLayer *layer,
                               int direction,
                               guint64 *time_ns);

/* "myApp" or "CPU #3"; "#4711", or empty; and both, as in "myApp (#4711)". */
char *sift_track_dup_name (const SiftTrack *self, const SiftIndex *index);
char *sift_track_dup_id (const SiftTrack *self, const SiftIndex *index);
char *sift_track_dup_title (const SiftTrack *self, const SiftIndex *index);
