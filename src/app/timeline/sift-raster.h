/* A small picture that is drawn in memory and then shown in one piece. A graph has thousands of columns,
 * and as render nodes or a path they would cost ten times as much. Its units are the screen's own pixels. */

#pragma once

#include <gtk/gtk.h>

/* Premultiplied ARGB. What is drawn replaces what was there. */
typedef guint32 SiftPixel;

typedef struct
{
  int left; /* it has the columns from here up to `right` */
  int right;
  int height;
  int density; /* pixels in one of the widget's */
  cairo_surface_t *image;
  SiftPixel *pixels; /* its */
} SiftRaster;

SiftPixel sift_pixel_from_color (GdkRGBA color);

/* It starts transparent. */
SiftRaster sift_raster_begin (int left, int right, int height, int density);
/* Shows it with its column 0 at @x, and frees its pixels. */
void sift_raster_end (SiftRaster *self, GtkWidget *widget, GtkSnapshot *snapshot, double x, double y);

/* These draw what lies inside it. */
static inline void
sift_raster_fill_column (SiftRaster *self, int x, int top, int bottom, SiftPixel pixel)
{
  gsize stride = (gsize) (self->right - self->left);

  if (x >= self->left && x < self->right)
    for (int y = MAX (top, 0); y < MIN (bottom, self->height); y++)
      self->pixels[(gsize) y * stride + (gsize) (x - self->left)] = pixel;
}

/* Neighbouring columns join up to diagonal stripes. */
void sift_raster_hatch_column (SiftRaster *self,
                               int x,
                               int top,
                               int bottom,
                               SiftPixel stripe,
                               SiftPixel ground);
void sift_raster_draw_diamond (SiftRaster *self, int x, int y, int radius, SiftPixel pixel);
