/* Everything but the samples that one .perfparser export tells, in the order in which it is written.
 *
 * A thread is in it if it has a selected sample or wait, or is the main thread of one that has, because
 * hotspot names a process after that. Whatever happened outside the exported time is moved to its edge. */

#pragma once

#include "model/sift-selection.h"

/* In the order that they take at one instant. */
typedef enum
{
  SIFT_CUE_START,
  SIFT_CUE_RENAME,
  SIFT_CUE_SWITCH_IN,
  SIFT_CUE_SAMPLE, /* never in a script: the place of the samples */
  SIFT_CUE_SWITCH_OUT,
  SIFT_CUE_LOSS,
  SIFT_CUE_END,
} SiftCueKind;

typedef struct
{
  guint64 time_ns;
  SiftCueKind kind;
  guint32 thread; /* SIFT_NONE for a loss */
  guint32 what;   /* a name, or the index's wait or loss */
} SiftCue;

/* The SiftCues of @selection, which is not empty. The first is a start. */
GArray *sift_perfparser_script_new (const SiftSelection *selection);

int sift_cue_compare (gconstpointer a, gconstpointer b);
