#pragma once

#include <gtk/gtk.h>

#include "app/session/sift-layer.h"

/* Fills @box with a swatch and a name for each kind of thing that the timeline draws of @whole. */
void sift_legend_fill (GtkBox *box, const SiftLayer *whole);
GtkWidget *sift_legend_new_lit_swatch (void);
