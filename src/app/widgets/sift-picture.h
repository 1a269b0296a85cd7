/* Pixels that were drawn in memory, in the form that the window's renderer shows fastest. */

#pragma once

#include <gtk/gtk.h>

/* A node for @widget with the ARGB32 @image at @x and @y, as large as its device scale makes it. @image must
 * not change afterwards. */
GskRenderNode *sift_picture_new (GtkWidget *widget, cairo_surface_t *image, double x, double y);
