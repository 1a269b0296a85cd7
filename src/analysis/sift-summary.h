/* A selection in a few figures. */

#pragma once

#include "model/sift-selection.h"

/* Whether an amount of time can be told, or else why not. */
typedef enum
{
  SIFT_TIME_IS_KNOWN,
  SIFT_TIME_IS_UNRECORDED,
  SIFT_TIME_IS_FILTERED_OUT, /* the filter drops the event that tells it */
  SIFT_TIME_IS_INDIVISIBLE,  /* switches tell it, but not for some stacks or CPUs */
} SiftTimeStatus;

/* Time that threads spent in one way, summed over them. */
typedef struct
{
  SiftTimeStatus status;
  guint64 ns;
  double n_threads; /* on average over the duration; 0 if there is none */
} SiftThreadTime;

typedef struct
{
  guint64 duration_ns; /* the selected time between the recording's first sample and its last activity */
  guint32 n_processes; /* these two have a selected sample or wait */
  guint32 n_threads;
  guint32 n_samples; /* of all events */
  guint64 n_lost;
  gboolean may_have_lost_more; /* some losses do not say how large they were, and count as 1 */

  SiftThreadTime running;
  guint32 clock;   /* the event that tells that, or SIFT_NONE if context switches do */
  guint64 idle_ns; /* what that clock counted in the idle task, which is not running time */
  SiftThreadTime waiting[SIFT_N_WAIT_KINDS]; /* that of SIFT_WAIT_UNTOLD is all waits together */
} SiftSummary;

/* Its clock is @event if that is one, and otherwise the first that the filter lets through. */
SiftSummary sift_summary_of (const SiftSelection *selection, guint32 event);
