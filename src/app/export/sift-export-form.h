/* The rows that choose format, split, compression, anonymizing and hotspot version. What does not go with the
 * format is off, and says why. It emits "changed" when the user changes one. */

#pragma once

#include <adwaita.h>

#include "app/export/sift-export-choices.h"

#define SIFT_TYPE_EXPORT_FORM (sift_export_form_get_type ())
G_DECLARE_FINAL_TYPE (SiftExportForm, sift_export_form, SIFT, EXPORT_FORM, GtkBox)

/* Call it once. @overview must outlive it. */
void sift_export_form_attach (SiftExportForm *self, const SiftOverview *overview);
void sift_export_form_show (SiftExportForm *self, const SiftExportOptions *options);
/* Sets all but `n_jobs`, even if it fails because they cannot be used. */
gboolean sift_export_form_read (SiftExportForm *self, SiftExportOptions *options, GError **error);
