/* The picture of a flame graph, with its root at the bottom. It scrolls, and draws only the rows in sight.
 *
 *   "hovered"  the pointer is on another node, or on none */

#pragma once

#include "app/flame/sift-flame-painter.h"

#define SIFT_TYPE_FLAME_CANVAS (sift_flame_canvas_get_type ())
G_DECLARE_FINAL_TYPE (SiftFlameCanvas, sift_flame_canvas, SIFT, FLAME_CANVAS, GtkWidget)

/* It borrows @graph until the next call. */
void sift_flame_canvas_show (SiftFlameCanvas *self, const SiftFlameGraph *graph, guint32 widened);
/* Makes the most of its height for the widened node, as soon as it has one. */
void sift_flame_canvas_scroll_home (SiftFlameCanvas *self);
/* Rings @node, which may be SIFT_NONE. */
void sift_flame_canvas_set_cursor (SiftFlameCanvas *self, guint32 node);
/* Scrolls to @node, which has a box, and returns where that then is. */
graphene_rect_t sift_flame_canvas_reveal (SiftFlameCanvas *self, guint32 node);
/* These two take NULL for none. It copies @function, and keeps a reference to @rows of the index. */
void sift_flame_canvas_outline (SiftFlameCanvas *self, const SiftFunctionKey *function);
void sift_flame_canvas_light_up (SiftFlameCanvas *self, const GArray *rows);

/* Its `rows` are NULL until it has a graph. */
const SiftFlameScene *sift_flame_canvas_get_scene (SiftFlameCanvas *self);
guint32 sift_flame_canvas_count_fitting_rows (SiftFlameCanvas *self);
/* These two give a node, or SIFT_NONE. */
guint32 sift_flame_canvas_pick (SiftFlameCanvas *self, double x, double y);
guint32 sift_flame_canvas_get_hovered (SiftFlameCanvas *self);
