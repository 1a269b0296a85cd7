/* One figure of the Summary. If it has an event, it is a button for the action "session.event". */

#pragma once

#include <gtk/gtk.h>

#include "app/summary/sift-summary-text.h"

#define SIFT_TYPE_FIGURE_TILE (sift_figure_tile_get_type ())
G_DECLARE_FINAL_TYPE (SiftFigureTile, sift_figure_tile, SIFT, FIGURE_TILE, GtkWidget)

void sift_figure_tile_show (SiftFigureTile *self, const SiftFigure *figure);
