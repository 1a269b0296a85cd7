/* The panes that show one session. Another recording gets another view. */

#pragma once

#include <adwaita.h>

#include "app/sift-results.h"

#define SIFT_TYPE_RECORDING_VIEW (sift_recording_view_get_type ())
G_DECLARE_FINAL_TYPE (SiftRecordingView, sift_recording_view, SIFT, RECORDING_VIEW, GtkBox)

/* Call it once, before the view is shown. @settings may be NULL. */
void sift_recording_view_attach (SiftRecordingView *self,
                                 SiftSession *session,
                                 GSettings *settings,
                                 int window_height);
void sift_recording_view_focus_search (SiftRecordingView *self);
void sift_recording_view_focus_timeline (SiftRecordingView *self);
void sift_recording_view_show_sidebar (SiftRecordingView *self, gboolean is_shown);
/* FALSE if there are none. */
gboolean sift_recording_view_show_notices (SiftRecordingView *self);
SiftResults *sift_recording_view_get_results (SiftRecordingView *self);
