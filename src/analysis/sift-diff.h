/* A comparison as a flat table for each event that both sides have. It never changes. */

#pragma once

#include "analysis/sift-report.h"

typedef struct
{
  const SiftKeyValue *const *values; /* by the place of the key */
  SiftChange change;
  guint64 n_samples[SIFT_N_SIDES];
} SiftDiffRow;

typedef struct
{
  SiftScale scale;
  guint64 n_samples[SIFT_N_SIDES];
  GArray *rows; /* SiftDiffRow: the largest change beyond noise first */
} SiftDiffEvent;

typedef struct
{
  const GArray *keys;
  GArray *events;     /* SiftDiffEvent, in the later side's order */
  GPtrArray *notices; /* SiftDiagnostics on how the sides fit together */
  SiftReport *report; /* private */
} SiftDiff;

/* Of @options, which has no hierarchy, `has_inclusive` compares those costs in place of self costs. It
 * borrows the keys, the indexes and the stack sets. NULL if it is cancelled. */
SiftDiff *sift_diff_new (const SiftComparison *comparison, const SiftReportOptions *options);
void sift_diff_free (SiftDiff *self);

static inline const SiftDiffEvent *
sift_diff_get_event (const SiftDiff *self, guint i)
{
  return sift_array_at (self->events, SiftDiffEvent, i);
}

static inline const SiftDiffRow *
sift_diff_event_get_row (const SiftDiffEvent *self, guint i)
{
  return sift_array_at (self->rows, SiftDiffRow, i);
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC (SiftDiff, sift_diff_free)
