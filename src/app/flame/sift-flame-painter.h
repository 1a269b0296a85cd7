/* Draws rows of a flame graph with Cairo, for the screen and for a PNG file alike, on any thread. */

#pragma once

#include <gtk/gtk.h>

#include "analysis/sift-flame-colors.h"
#include "analysis/sift-flame-graph.h"
#include "analysis/sift-flame-rows.h"

/* Lengths are in the widget's units. */
typedef struct
{
  int width;
  int row_height;
  int density; /* pixels in a unit */
  gboolean is_dark;
  GdkRGBA ground;
  GdkRGBA ink;
} SiftFlameLook;

typedef struct
{
  SiftFlameLook look;
  const SiftFlameGraph *graph;
  const SiftFlameRows *rows;
  const SiftFunctionKey *function; /* its boxes are outlined; may be NULL */
  const SiftIdTable *lit;          /* all other nodes are faint; may be NULL */
} SiftFlameScene;

/* The rows in which every box has at least a pixel. */
SiftFlameRows *sift_flame_look_lay_out (const SiftFlameLook *self, const SiftCallTree *tree, guint32 widened);
/* Where @box is painted if its row starts at @top. */
graphene_rect_t sift_flame_look_place (const SiftFlameLook *self, const SiftFlameBox *box, double top);
GdkRGBA sift_flame_look_get_swatch (const SiftFlameLook *self, SiftFlameKind kind);
/* An image that is filled with the ground. */
cairo_surface_t *sift_flame_look_new_surface (const SiftFlameLook *self, int width, int height);

/* Paints @row from @top down, with the font of @layout. */
void sift_flame_paint_row (const SiftFlameScene *scene,
                           cairo_t *cr,
                           PangoLayout *layout,
                           guint32 row,
                           int top);
