/* One page of an exhibit, with its costs in the margin.
 *
 *   "moved"  the user has put the cursor on another row, or the focus here */

#pragma once

#include <gtksourceview/gtksource.h>

#include "app/source/sift-exhibit.h"

#define SIFT_TYPE_CODE_PANE (sift_code_pane_get_type ())
G_DECLARE_FINAL_TYPE (SiftCodePane, sift_code_pane, SIFT, CODE_PANE, GtkBox)

/* Call it once. @name is for screen readers, and @menu adds to the text's own. */
void sift_code_pane_set_up (SiftCodePane *self,
                            const char *name,
                            GtkSourceSearchSettings *search,
                            GMenuModel *menu);
/* It borrows @exhibit, which may be NULL, until the next call. If the text is the same, it stays where it was
 * and returns TRUE. */
gboolean sift_code_pane_show (SiftCodePane *self, const SiftExhibit *exhibit, guint32 page);
/* Where its cursor is. */
SiftCodeSpot sift_code_pane_get_spot (SiftCodePane *self);
/* Moves the cursor, and scrolls if it must. */
void sift_code_pane_go_to (SiftCodePane *self, guint32 row);
/* Highlights the rows of the listing's @line, which may be SIFT_NONE, and the cursor's if it @has_cursor. */
void sift_code_pane_highlight (SiftCodePane *self, guint32 line, gboolean has_cursor);
/* Selects the next match for a @direction of 1, the one before for -1, and the nearest for 0. */
gboolean sift_code_pane_find (SiftCodePane *self, int direction);
