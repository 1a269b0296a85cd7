/* The titles of a table's columns. Each is a button for the action "table.sort", with its column. */

#pragma once

#include <gtk/gtk.h>

#include "app/table/sift-table-geometry.h"

#define SIFT_TYPE_TABLE_HEADER (sift_table_header_get_type ())
G_DECLARE_FINAL_TYPE (SiftTableHeader, sift_table_header, SIFT, TABLE_HEADER, GtkWidget)

/* @geometry must outlive it. @scrolling is the rows' horizontal adjustment. */
SiftTableHeader *sift_table_header_new (SiftTableGeometry *geometry, GtkAdjustment *scrolling);
/* The geometry has other columns. */
void sift_table_header_rebuild (SiftTableHeader *self, gboolean can_sort);
/* Sets the `title_width` of the geometry's slots. */
void sift_table_header_measure_titles (SiftTableHeader *self);
void sift_table_header_show_order (SiftTableHeader *self, guint column, gboolean falls);
