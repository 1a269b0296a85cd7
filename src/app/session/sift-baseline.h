/* What a session's selection is compared with: another recording, an earlier selection of its own, or
 * nothing. It belongs to the main thread.
 *
 *   "changed"                 it is another, or is to be compared in another way
 *   "loading-changed"         reading a recording has started or ended, or it is another
 *   "failed" (const char *)   a sentence on why that recording will not do. The earlier baseline stays
 *
 * Its properties "measure", which is "shares" or "costs", and "ignores-binaries" are for actions. */

#pragma once

#include "analysis/sift-comparison.h"
#include "app/session/sift-overview.h"
#include "cli/sift-cli.h"
#include "model/sift-filter-sides.h"

#define SIFT_TYPE_BASELINE (sift_baseline_get_type ())
G_DECLARE_FINAL_TYPE (SiftBaseline, sift_baseline, SIFT, BASELINE, GObject)

/* The baseline of one moment. It never changes. */
typedef struct
{
  SiftOverview *overview;
  SiftStackSet *stacks; /* of all of another recording; NULL for a selection */
  SiftFilter *filter;   /* of that selection; NULL for another recording */
  SiftKinds own_kinds;  /* in these it never follows the session's filter */
  gboolean is_absolute;
  gboolean ignores_binaries;
} SiftBasis;

SiftBasis *sift_basis_ref (SiftBasis *self);
void sift_basis_unref (SiftBasis *self);
/* The filter of its side while the session, which shows @index, has @filter. NULL if that chooses tasks which
 * it has nothing like. */
SiftFilter *sift_basis_dup_filter (const SiftBasis *self, SiftFilter *filter, const SiftIndex *index);

/* For the session of @overview. It borrows @options. */
SiftBaseline *sift_baseline_new (SiftOverview *overview, const SiftOptions *options);
/* NULL if there is nothing to compare with. */
SiftBasis *sift_baseline_get_basis (SiftBaseline *self);

/* Each of these four ends any reading that is going on. */
void sift_baseline_open (SiftBaseline *self, const char *path);
/* A recording that is open already. @stacks are of all its samples, or NULL to build them. */
void sift_baseline_adopt (SiftBaseline *self, SiftOverview *overview, SiftStackSet *stacks);
/* @other is the filter that the session is about to have, or else @filter again. */
void sift_baseline_set_selection (SiftBaseline *self, SiftFilter *filter, SiftFilter *other);
void sift_baseline_clear (SiftBaseline *self);

/* Takes over how @other compares, and what with if @keeps_basis. */
void sift_baseline_inherit (SiftBaseline *self, SiftBaseline *other, gboolean keeps_basis);
/* Builds another recording's stacks anew, after the paths of the options have changed. */
void sift_baseline_name_again (SiftBaseline *self);

/* Both are NULL unless it is reading a recording. */
SiftProgress *sift_baseline_get_progress (SiftBaseline *self);
const char *sift_baseline_get_loading_path (SiftBaseline *self);
void sift_baseline_stop_loading (SiftBaseline *self);
