/* A window: empty, loading, or showing one recording. */

#pragma once

#include "app/session/sift-session.h"
#include "app/widgets/sift-compat.h"

#define SIFT_TYPE_WINDOW (sift_window_get_type ())
G_DECLARE_FINAL_TYPE (SiftWindow, sift_window, SIFT, WINDOW, AdwApplicationWindow)

/* @options must outlive it. @first_filter, which may be NULL, is for the first recording that it opens, and
 * so is then the baseline of @options. */
SiftWindow *sift_window_new (GtkApplication *application,
                             const SiftOptions *options,
                             SiftFilter *first_filter);
/* What it shows now stays until the file has been read, and for good if that fails. */
void sift_window_open (SiftWindow *self, const char *path);
/* NULL until a recording is open. */
SiftSession *sift_window_get_session (SiftWindow *self);

gboolean sift_window_is_exporting (SiftWindow *self);
/* @label is that of the button that agrees. */
void sift_window_ask_to_stop_exports (SiftWindow *self, const char *label, SiftAgreeFunc on_agreed);

gboolean sift_window_is_recording (SiftWindow *self);
/* Likewise. What was recorded so far is kept. */
void sift_window_ask_to_stop_recording (SiftWindow *self, const char *label, SiftAgreeFunc on_agreed);
