#pragma once

#include <gtk/gtk.h>

#include "analysis/sift-flame-colors.h"

/* Puts a swatch and a name for each kind of frame from @first on into @box, in place of its children. */
void sift_flame_legend_fill (GtkBox *box, SiftFlameKind first);
