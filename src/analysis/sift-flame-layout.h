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
