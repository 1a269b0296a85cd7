/* Says what will be written, and asks how and where. It then emits "ordered", with a SiftExportOrder, and
 * closes. */

#pragma once

#include <adwaita.h>

#include "app/export/sift-export-order.h"

#define SIFT_TYPE_EXPORT_DIALOG (sift_export_dialog_get_type ())
G_DECLARE_FINAL_TYPE (SiftExportDialog, sift_export_dialog, SIFT, EXPORT_DIALOG, AdwWindow)

/* It starts from a copy of @order. @session, which may be NULL, is the order's, and may have its stacks soon.
 * @failure is NULL, or why that order failed. */
GtkWindow *sift_export_dialog_new (GtkWindow *parent,
                                   const SiftExportOrder *order,
                                   SiftSession *session,
                                   const char *failure);
