/* Where the nodes of a call tree lie in a flame graph, whatever draws it. A node's row is its depth. Its
 * children start at its left edge, so what is left free on the right is its own cost. */

#pragma once

#include "analysis/sift-call-tree.h"

typedef struct
{
  guint32 node;
  double left; /* from 0 to 1, and never outside the parent's box */
  double right;
} SiftFlameBox;

/* The SiftFlameBoxes, in the nodes' order, when @focus and its ancestors have the whole width. Boxes narrower
 * than @min_width are left out, so the work follows what can be seen and not the size of the tree. */
GArray *sift_flame_layout_new (const SiftCallTree *tree, guint32 focus, double min_width);

/* The lowest row to show if only @n_fitting of @n_rows fit: ancestors give way, but for the focus's parent.
 */
static inline guint32
sift_flame_choose_lowest_row (const SiftCallTree *tree, guint32 focus, guint32 n_rows, guint32 n_fitting)
{
  return MIN (n_rows - MIN (n_rows, n_fitting), MAX (tree->nodes[focus].depth, 1) - 1);
}
