/* A running export, as a line with its progress and a Cancel button. When that is over, it emits "ended" with
 * the SiftExportOutcome or NULL, and the GError or NULL. Taking it off the screen cancels it silently. */

#pragma once

#include <gtk/gtk.h>

#include "app/export/sift-export-job.h"

#define SIFT_TYPE_EXPORT_ROW (sift_export_row_get_type ())
G_DECLARE_FINAL_TYPE (SiftExportRow, sift_export_row, SIFT, EXPORT_ROW, GtkBox)

/* Starts a copy of @order. */
GtkWidget *sift_export_row_new (const SiftExportOrder *order);
const SiftExportOrder *sift_export_row_get_order (SiftExportRow *self);
gboolean sift_export_row_is_cancelled (SiftExportRow *self);
