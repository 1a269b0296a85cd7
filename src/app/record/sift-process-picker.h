/* A searchable list of the running processes, with check boxes. It lists them anew whenever it comes into
 * sight, and emits "changed" when the ticks do. */

#pragma once

#include <adwaita.h>

#define SIFT_TYPE_PROCESS_PICKER (sift_process_picker_get_type ())
G_DECLARE_FINAL_TYPE (SiftProcessPicker, sift_process_picker, SIFT, PROCESS_PICKER, GtkBox)

/* Lends the ticked ones, as SiftProcessId. */
GArray *sift_process_picker_get_picks (SiftProcessPicker *self);
void sift_process_picker_set_picks (SiftProcessPicker *self, const GArray *picks);
void sift_process_picker_set_lists_foreign (SiftProcessPicker *self, gboolean lists_foreign);
void sift_process_picker_focus_search (SiftProcessPicker *self);
