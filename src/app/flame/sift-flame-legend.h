#pragma once

#include <gtk/gtk.h>

/* Puts a swatch and a name for each kind of frame into @box. */
void sift_flame_legend_fill (GtkBox *box);
