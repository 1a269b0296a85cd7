#include "app/widgets/sift-picture.h"

static GskRenderNode *
new_texture_node (cairo_surface_t *image, const graphene_rect_t *bounds)
{
  gsize stride = (gsize) cairo_image_surface_get_stride (image);
  int height = cairo_image_surface_get_height (image);
  g_autoptr (GBytes) bytes =
      g_bytes_new_with_free_func (cairo_image_surface_get_data (image), stride * (gsize) height,
                                  (GDestroyNotify) cairo_surface_destroy, cairo_surface_reference (image));
  g_autoptr (GdkTexture) texture = gdk_memory_texture_new (cairo_image_surface_get_width (image), height,
                                                           GDK_MEMORY_DEFAULT, bytes, stride);

  return gsk_texture_node_new (texture, bounds);
}

static GskRenderNode *
new_cairo_node (cairo_surface_t *image, const graphene_rect_t *bounds)
{
  GskRenderNode *node = gsk_cairo_node_new (bounds);
  cairo_t *cr = gsk_cairo_node_get_draw_context (node);

  cairo_set_source_surface (cr, image, bounds->origin.x, bounds->origin.y);
  cairo_paint (cr);
  cairo_destroy (cr);
  return node;
}

GskRenderNode *
sift_picture_new (GtkWidget *widget, cairo_surface_t *image, double x, double y)
{
  GskRenderer *renderer = gtk_native_get_renderer (gtk_widget_get_native (widget));
  graphene_rect_t bounds;
  double x_scale, y_scale;

  cairo_surface_flush (image);
  cairo_surface_get_device_scale (image, &x_scale, &y_scale);
  graphene_rect_init (&bounds, (float) x, (float) y,
                      (float) (cairo_image_surface_get_width (image) / x_scale),
                      (float) (cairo_image_surface_get_height (image) / y_scale));
  /* With no GPU, GTK 4.8 turns each pixel of a texture into floats and back in every frame, which took half
   * of the time of rendering. */
  return GSK_IS_CAIRO_RENDERER (renderer) ? new_cairo_node (image, &bounds)
                                          : new_texture_node (image, &bounds);
}
