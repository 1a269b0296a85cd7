/* A flame graph's layout row by row, for whatever draws only some rows, or points and steps in them. */

#pragma once

#include "analysis/sift-flame-layout.h"

typedef struct
{
  const SiftCallTree *tree;
  guint32 widened;
  guint32 n_rows;      /* with the one that only boxes too narrow to be there would be in */
  SiftFlameBox *boxes; /* from the root's row on, and from the left */
  guint32 *first;      /* row r has the boxes from first[r] up to first[r + 1] */
} SiftFlameRows;

/* Neighbouring children that are each too narrow for a box: the nodes from @first up to @end. */
typedef struct
{
  guint32 first;
  guint32 end;
  double left;
  double right;
} SiftFlameDust;

typedef enum
{
  SIFT_FLAME_LEFT,
  SIFT_FLAME_RIGHT,
  SIFT_FLAME_UP, /* to the costliest child, even one that has no box */
  SIFT_FLAME_DOWN,
  SIFT_FLAME_HOT, /* up, but not from a node that itself costs more than that child */
} SiftFlameWay;

SiftFlameRows *sift_flame_rows_new (const SiftCallTree *tree, guint32 widened, double min_width);
void sift_flame_rows_free (SiftFlameRows *self);

/* NULL if @node has no box. */
const SiftFlameBox *sift_flame_rows_find (const SiftFlameRows *self, guint32 node);
/* The node whose box is at @x, from 0 to 1, or SIFT_NONE. */
guint32 sift_flame_rows_pick (const SiftFlameRows *self, guint32 row, double x);
/* The SiftFlameDust of @row, from the left. */
GArray *sift_flame_rows_list_dust (const SiftFlameRows *self, guint32 row);
/* Where @n_steps from @node, which has a box, lead, or as many as can be made. */
guint32 sift_flame_rows_step (const SiftFlameRows *self, guint32 node, SiftFlameWay way, guint32 n_steps);

/* The nearest ancestor that costs more than @node, or else the root. */
guint32 sift_flame_find_wider (const SiftCallNode *nodes, guint32 node);
/* The outermost node to widen so that @node is wide enough for its name. */
guint32 sift_flame_find_frame_for (const SiftCallTree *tree, guint32 node);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (SiftFlameRows, sift_flame_rows_free)
