/* A scrolling list of rows of one height, with widgets for only those in sight.
 *
 * GtkListView keeps 200 rows, and laying them all out again for each new filter stalls the window. */

#pragma once

#include <gtk/gtk.h>

#include "util/sift-common.h"

#define SIFT_TYPE_ROW_POOL (sift_row_pool_get_type ())
G_DECLARE_FINAL_TYPE (SiftRowPool, sift_row_pool, SIFT, ROW_POOL, GtkWidget)

typedef GtkWidget *(*SiftRowNewFunc) (gpointer owner);
typedef void (*SiftRowBindFunc) (gpointer owner, GtkWidget *row, guint32 position);

/* Call it once, before the widget is shown. */
void sift_row_pool_attach (SiftRowPool *self,
                           SiftRowNewFunc new_row,
                           SiftRowBindFunc bind_row,
                           gpointer owner);
/* Binds all rows in sight again, to a list of this length. */
void sift_row_pool_refill (SiftRowPool *self, guint32 length);

/* Rows are at least this wide, and scroll sideways. For a parent to call before it allocates the pool. */
void sift_row_pool_set_row_width (SiftRowPool *self, int width);
/* How far they are scrolled. */
int sift_row_pool_get_left (SiftRowPool *self);
/* The positions from *@first up to the result are in sight. */
guint32 sift_row_pool_get_visible (SiftRowPool *self, guint32 *first);

/* The position at @y, or SIFT_NONE. */
guint32 sift_row_pool_pick (SiftRowPool *self, double y);
void sift_row_pool_scroll_to_top (SiftRowPool *self, guint32 position);
/* Scrolls no more than it must to show that row, and returns the row's top. */
int sift_row_pool_reveal (SiftRowPool *self, guint32 position);
/* For focusable rows: reveals that one, gives it the focus, and returns it. */
GtkWidget *sift_row_pool_focus (SiftRowPool *self, guint32 position);
/* Where an arrow, Page Up, Home or the like goes from @position. SIFT_NONE for other keys, or without rows.
 */
guint32 sift_row_pool_follow_key (SiftRowPool *self, guint32 position, guint keyval);
