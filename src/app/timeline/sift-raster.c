#include "app/timeline/sift-raster.h"

#include <math.h>
#include <stdlib.h>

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
  right = MAX (right, left);
  return (SiftRaster){ left, right, height, density,
                       g_new0 (SiftPixel, (gsize) (right - left) * (gsize) height) };
}

void
sift_raster_end (SiftRaster *self, GtkSnapshot *snapshot, double x, double y)
{
  int width = self->right - self->left;
  gsize stride = (gsize) width * sizeof (SiftPixel);
  float density = (float) self->density;
  g_autoptr (GBytes) bytes =
      g_bytes_new_take (g_steal_pointer (&self->pixels), stride * (gsize) self->height);
  g_autoptr (GdkTexture) texture = NULL;

  if (width == 0 || self->height == 0)
    return;
  texture = gdk_memory_texture_new (width, self->height, GDK_MEMORY_DEFAULT, bytes, stride);
  gtk_snapshot_append_texture (snapshot, texture,
                               &GRAPHENE_RECT_INIT ((float) x + (float) self->left / density, (float) y,
                                                    (float) width / density, (float) self->height / density));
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
