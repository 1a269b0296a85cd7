/* Says what will be written, asks where, and exports it. On success it emits "exported", with a sentence
 * on the result, and closes. Closing it earlier cancels the export. */

#pragma once

#include <adwaita.h>

#include "app/session/sift-session.h"

#define SIFT_TYPE_EXPORT_DIALOG (sift_export_dialog_get_type ())
G_DECLARE_FINAL_TYPE (SiftExportDialog, sift_export_dialog, SIFT, EXPORT_DIALOG, AdwWindow)

GtkWindow *sift_export_dialog_new (GtkWindow *parent, SiftSession *session);
