/* A cost in a table: the amount with its unit, a bar, and its share of the whole. */

#pragma once

#include <gtk/gtk.h>

#include "app/session/sift-overview.h"

#define SIFT_TYPE_COST_CELL (sift_cost_cell_get_type ())
G_DECLARE_FINAL_TYPE (SiftCostCell, sift_cost_cell, SIFT, COST_CELL, GtkBox)

void sift_cost_cell_set (SiftCostCell *self,
                         const SiftIndex *index,
                         guint32 event,
                         guint64 cost,
                         guint64 total_cost);
