/* When each process, thread and CPU of a selection was busy. It keeps their samples in time order beside
 * running sums of the costs, so that a graph costs a search per column however many samples there are. It
 * never changes once made. */

#pragma once

#include "model/sift-selection.h"

typedef enum
{
  SIFT_LANE_ALL, /* there is one, with the id 0 */
  SIFT_LANE_PROCESS,
  SIFT_LANE_THREAD,
  SIFT_LANE_CPU,
  SIFT_N_LANE_KINDS
} SiftLaneKind;

typedef struct
{
  SiftLaneKind kind;
  guint32 id; /* a task's place in the index, or a CPU's number */
} SiftLane;

typedef enum
{
  SIFT_TONE_USER,
  SIFT_TONE_KERNEL,
  SIFT_TONE_IDLE, /* the kernel's task 0, which a clock samples too */
  SIFT_N_TONES
} SiftTone;

typedef struct
{
  double cost[SIFT_N_TONES];
} SiftLoad;

static inline double
sift_load_get_total (SiftLoad self)
{
  return self.cost[SIFT_TONE_USER] + self.cost[SIFT_TONE_KERNEL] + self.cost[SIFT_TONE_IDLE];
}

typedef struct _SiftActivity SiftActivity;

/* Only samples count whose event is marked in @is_counted. */
SiftActivity *sift_activity_new (const SiftSelection *selection, const guint8 *is_counted);
void sift_activity_free (SiftActivity *self);

/* Lanes of @kind with this id or a higher one are empty. */
guint32 sift_activity_count_lanes (const SiftActivity *self, SiftLaneKind kind);
/* The usual time from one sample of the busiest thread to its next, or 0 if no thread has two. */
guint64 sift_activity_get_interval (const SiftActivity *self);

/* Lends the rows of @lane in @span, in time order. */
const guint32 *sift_activity_get_rows (const SiftActivity *self,
                                       SiftLane lane,
                                       SiftSpan span,
                                       guint32 *n_rows);
SiftLoad sift_activity_sum (const SiftActivity *self, SiftLane lane, SiftSpan span);

/* Cuts @span into @n_columns equal parts, and sets @loads to the cost in each. Returns the largest total.
 *
 * A sample's cost is spread evenly over @spread_ns around its time. With the interval for that, a thread that
 * is always busy gets level columns, and not the stripes of two samples here and three there. Where samples
 * are dense, a spread also lets a few of them count in the column next to theirs, if that is less than half a
 * column away. */
double sift_activity_fill (const SiftActivity *self,
                           SiftLane lane,
                           SiftSpan span,
                           guint64 spread_ns,
                           SiftLoad *loads,
                           guint n_columns);

/* The last nanosecond of the first @i of those parts. */
static inline guint64
sift_span_get_edge (SiftSpan span, guint64 i, guint n_columns)
{
  guint64 length_ns = span.end_ns - span.start_ns;

  /* length × i / n_columns, in two parts that cannot overflow. */
  return span.start_ns + length_ns / n_columns * i + length_ns % n_columns * i / n_columns;
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC (SiftActivity, sift_activity_free)
