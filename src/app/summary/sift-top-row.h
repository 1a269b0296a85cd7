/* One line of a list in the Summary: a link that filters, with a menu. */

#pragma once

#include <gtk/gtk.h>

#include "app/summary/sift-summary-text.h"

#define SIFT_TYPE_TOP_ROW (sift_top_row_get_type ())
G_DECLARE_FINAL_TYPE (SiftTopRow, sift_top_row, SIFT, TOP_ROW, GtkWidget)

/* It takes what @line holds. @color is its bar's, as in sift_share_bar_set(). */
void sift_top_row_show (SiftTopRow *self, SiftTopLine line, guint32 color, int amount_chars);
