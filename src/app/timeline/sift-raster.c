#include "app/timeline/sift-raster.h"

#include <math.h>
#include <stdlib.h>

#include "app/widgets/sift-picture.h"

#define STRIPE_DISTANCE 4

SiftPixel
sift_pixel_from_color (GdkRGBA color)
{
  float alpha = 255 * color.alpha;

  return (SiftPixel) lroundf (alpha) << 24 | (SiftPixel) lroundf (color.red * alpha) << 16 |
         (SiftPixel) lroundf (color.green * alpha) << 8 | (SiftPixel) lroundf (color.blue * alpha);
}

SiftRaster
sift_raster_begin (int left, int right, int height, int density)
{
  cairo_surface_t *image = cairo_image_surface_create (CAIRO_FORMAT_ARGB32, MAX (right - left, 0), height);
  SiftPixel *pixels = (SiftPixel *) cairo_image_surface_get_data (image);

  cairo_surface_set_device_scale (image, density, density);
  /* An image that cairo refuses has no pixels, and a size of 0. */
  right = left + cairo_image_surface_get_width (image);
  height = cairo_image_surface_get_height (image);
  return (SiftRaster){ left, right, height, density, image, pixels };
}

void
sift_raster_end (SiftRaster *self, GtkWidget *widget, GtkSnapshot *snapshot, double x, double y)
{
  if (self->right > self->left && self->height > 0)
    {
      GskRenderNode *picture;

      cairo_surface_mark_dirty (self->image);
      picture = sift_picture_new (widget, self->image, x + (double) self->left / self->density, y);
      gtk_snapshot_append_node (snapshot, picture);
      gsk_render_node_unref (picture);
    }
  cairo_surface_destroy (self->image);
}

void
sift_raster_hatch_column (SiftRaster *self, int x, int top, int bottom, SiftPixel stripe, SiftPixel ground)
{
  int distance = STRIPE_DISTANCE * self->density;

  sift_raster_fill_column (self, x, top, bottom, ground);
  for (int y = top - (x + top) % distance; y < bottom; y += distance)
    sift_raster_fill_column (self, x, MAX (y, top), MIN (y + self->density, bottom), stripe);
}

void
sift_raster_draw_diamond (SiftRaster *self, int x, int y, int radius, SiftPixel pixel)
{
  for (int offset = -radius; offset <= radius; offset++)
    sift_raster_fill_column (self, x + offset, y - radius + abs (offset), y + radius - abs (offset) + 1,
                             pixel);
}
