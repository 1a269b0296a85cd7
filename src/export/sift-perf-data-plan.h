/* What one file of a perf-data export holds. Making a plan costs by the size of that, not of the recording.
 */

#pragma once

#include "export/sift-perf-data-log.h"

typedef enum
{
  SIFT_STEP_SAMPLE,
  SIFT_STEP_REPEATED_SAMPLE, /* at the step's time: the stack for a later piece of a wait */
  SIFT_STEP_ENTRY,
  SIFT_STEP_NAMELESS_EXEC,  /* that of a name that nothing needs */
  SIFT_STEP_INHERITED_NAME, /* a COMM record in the manner of the entry, which is the thread's fork */
  SIFT_STEP_SWITCH_OUT,     /* these two in the manner of the entry, for a wait that is cut */
  SIFT_STEP_SWITCH_IN,
} SiftStepKind;

typedef struct
{
  guint64 position;
  guint64 time_ns;
  union
  {
    guint64 total; /* of a sample's counter, had there been only this file's samples */
    guint32 name;  /* the entry that has the inherited name */
  };
  guint32 source; /* a row or an entry */
  guint8 kind;    /* a SiftStepKind */
  guint8 starts_round;
} SiftStep;

typedef struct
{
  GArray *steps;            /* in the recording's order. The rows of one record are neighbours */
  GHashTable *binaries;     /* the sift_plan_dup_binary_key() of each map */
  GHashTable *bpf_programs; /* ids */
  GHashTable *btf_ids;      /* of those */
  guint64 first_sample_ns;
  guint64 last_sample_ns;
  guint32 n_omitted_waits;
  gboolean has_guests;
  gboolean has_tracepoints;
} SiftPlan;

SiftPlan *sift_plan_new (const SiftLog *log, const SiftSelection *selection);
void sift_plan_free (SiftPlan *self);

/* What is the same for a map and the entry of the build ids that is about it. */
char *sift_plan_dup_binary_key (SiftCursor path, guint cpumode);

static inline gboolean
sift_step_is_sample (const SiftStep *self)
{
  return self->kind == SIFT_STEP_SAMPLE || self->kind == SIFT_STEP_REPEATED_SAMPLE;
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC (SiftPlan, sift_plan_free)
