/* What a selection costs at each leaf of an atlas, in each group. */

#pragma once

#include "analysis/sift-call-atlas.h"

typedef struct
{
  guint64 cost;
  guint32 n_samples;
  guint32 group; /* its place among the labels, or 0 */
  guint32 leaf;
} SiftLeafSum;

typedef struct
{
  SiftCallTreeOptions options;
  SiftCallAtlas *atlas;
  SiftLeafSum *items; /* by group, and then by leaf */
  guint32 count;
  GArray *labels; /* SiftCallLabel: the root's and the groups', in order */

  const SiftIndex *index; /* these three are private */
  SiftCallLabels *groups;
  guint32 *place_of_group;
} SiftLeafSums;

/* It takes @atlas. */
SiftLeafSums *sift_leaf_sums_new (const SiftSelection *selection,
                                  SiftCallAtlas *atlas,
                                  const SiftCallTreeOptions *options);
void sift_leaf_sums_free (SiftLeafSums *self);
/* The item that has the stack and the group of @row, or SIFT_NONE. */
guint32 sift_leaf_sums_find_row (const SiftLeafSums *self, guint32 row);
