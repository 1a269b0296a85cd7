/* A row that draws its own cells. A label for each would cost more to lay out than a frame has time for. */

#pragma once

#include <gtk/gtk.h>

#include "app/table/sift-table-geometry.h"

#define SIFT_TYPE_TABLE_ROW (sift_table_row_get_type ())
G_DECLARE_FINAL_TYPE (SiftTableRow, sift_table_row, SIFT, TABLE_ROW, GtkWidget)

/* @geometry must outlive it. */
GtkWidget *sift_table_row_new (const SiftTableGeometry *geometry);
/* It takes @cells, a SiftTableCell for each column. */
void sift_table_row_show (SiftTableRow *self, GArray *cells, SiftRowShape shape, gboolean is_chosen);
/* Those cells as a screen reader says them. */
char *sift_table_describe_cells (const SiftTableGeometry *geometry, const GArray *cells);
