/* Two selections side by side, of one recording or of two. Things are matched by their stable names
 * (model/sift-stable-name.h), so addresses, build ids and folders do not count. */

#pragma once

#include "analysis/sift-change.h"
#include "model/sift-selection.h"

/* It borrows all that it points to. The selections are refined, and each set covers its selection. */
typedef struct
{
  SiftSelection *selections[SIFT_N_SIDES];
  const SiftStackSet *stacks[SIFT_N_SIDES]; /* NULL if nothing needs them */
  gboolean is_absolute;
  gboolean ignores_binaries; /* in trees, functions are one if their names are */
} SiftComparison;

/* The event of @other that measures what @event of @index does, or SIFT_NONE. If none has its whole name, it
 * is the only one that differs just in PMU and modifiers. Both may be kinds of wait. */
guint32 sift_find_same_event (const SiftIndex *index, guint32 event, const SiftIndex *other);

/* FALSE unless both sides have some of @event, which is the later side's. */
gboolean sift_comparison_get_scale (const SiftComparison *self, guint32 event, SiftScale *scale);
/* The same, or else for the first event that both have. It fails, with the events of each side, if there is
 * none. @event may be SIFT_NONE. */
gboolean sift_comparison_choose_scale (const SiftComparison *self,
                                       guint32 event,
                                       SiftScale *scale,
                                       GError **error);

/* "Before" or "After", translated. */
const char *sift_side_get_title (SiftSide side);
/* A sentence if a side has no call stacks for the event of @scale, or else NULL. */
char *sift_comparison_explain_missing_stacks (const SiftComparison *self, const SiftScale *scale);
/* SiftDiagnostics on what makes the sides a poor match for the event of @scale, added to @notices. */
void sift_comparison_add_doubts (const SiftComparison *self, const SiftScale *scale, GPtrArray *notices);
