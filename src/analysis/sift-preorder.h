/* Puts the nodes of a tree that was built by hashing into the order of a call tree's. */

#pragma once

#include "util/sift-id-table.h"

/* Each of @drafts has the id sift_id_pair (its parent's place, its label), and comes after its parent. The
 * root is first, and has the first label. This gives a new array of each one's place in preorder, with
 * siblings by @place_of_label. */
guint32 *sift_preorder_find_places (const SiftIdTable *drafts, const guint32 *place_of_label, guint n_labels);

static inline guint32
sift_draft_get_parent (const SiftIdTable *drafts, guint32 draft)
{
  return (guint32) (drafts->ids[draft] >> 32);
}

static inline guint32
sift_draft_get_label (const SiftIdTable *drafts, guint32 draft)
{
  return (guint32) drafts->ids[draft];
}
