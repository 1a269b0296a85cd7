/* A table or a tree of any length, inside a result view. It holds no data, but asks its owner for the rows in
 * sight. So the owner refills it as soon as its rows change.
 *
 * A screen reader hears a row as its first cell, and then a line "Title: text (detail)" for each other. */

#pragma once

#include <gtk/gtk.h>

#include "app/table/sift-table-cell.h"

#define SIFT_TYPE_TABLE_VIEW (sift_table_view_get_type ())
G_DECLARE_FINAL_TYPE (SiftTableView, sift_table_view, SIFT, TABLE_VIEW, GtkWidget)

/* All but the first are optional. */
typedef struct
{
  SiftTableCell (*dup_cell) (gpointer owner, guint32 row, guint column);
  SiftRowShape (*get_shape) (gpointer owner, guint32 row);
  char *(*dup_tooltip) (gpointer owner, guint32 row); /* without it, the row's cells */
  char *(*dup_copy) (gpointer owner, guint32 row);    /* for Ctrl+C; without it, likewise */
  GMenu *(*dup_menu) (gpointer owner, guint32 row);

  /* What the user did. */
  void (*choose) (gpointer owner, guint32 row);
  void (*activate) (gpointer owner, guint32 row); /* without it, Enter and a double click fold and unfold */
  void (*fold) (gpointer owner, guint32 row, gboolean is_open);
  void (*sort) (gpointer owner, guint column);
} SiftTableFuncs;

/* Call it once, before the table is shown. @name is for screen readers. */
void sift_table_view_attach (SiftTableView *self,
                             const char *name,
                             const SiftTableFuncs *funcs,
                             gpointer owner);
/* It copies them. */
void sift_table_view_set_columns (SiftTableView *self, const SiftTableColumn *columns, guint count);
/* The rows are new. It stays scrolled as it was. @chosen may be SIFT_NONE. */
void sift_table_view_refill (SiftTableView *self, guint32 n_rows, guint32 chosen);
/* Plain text to show while there are no rows. */
void sift_table_view_set_placeholder (SiftTableView *self, const char *text);
void sift_table_view_show_order (SiftTableView *self, guint column, gboolean falls);
guint32 sift_table_view_get_chosen (SiftTableView *self);
/* Scrolls no more than it must to show @row, even if the table has no size yet. */
void sift_table_view_reveal (SiftTableView *self, guint32 row);
