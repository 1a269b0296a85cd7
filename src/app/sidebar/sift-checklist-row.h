/* Shows whichever line is at one position of a SiftChecklist. It draws its own text, so that a new figure
 * costs no layout of the window. To a screen reader, the whole row is the check box. */

#pragma once

#include <gtk/gtk.h>

#include "app/sidebar/sift-checklist.h"

#define SIFT_TYPE_CHECKLIST_ROW (sift_checklist_row_get_type ())
G_DECLARE_FINAL_TYPE (SiftChecklistRow, sift_checklist_row, SIFT, CHECKLIST_ROW, GtkWidget)

/* A list in which no line can expand needs no room for an arrow. */
GtkWidget *sift_checklist_row_new (gboolean has_gutter);
/* Takes @line. */
void sift_checklist_row_show (SiftChecklistRow *self, guint position, SiftLine line);
guint sift_checklist_row_get_position (SiftChecklistRow *self);
const SiftLine *sift_checklist_row_get_line (SiftChecklistRow *self);
gboolean sift_checklist_row_is_arrow_at (SiftChecklistRow *self, double x);
