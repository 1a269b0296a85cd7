/* How much is selected, and the notices that concern it. */

#pragma once

#include <gtk/gtk.h>

#include "app/session/sift-session.h"

#define SIFT_TYPE_STATUS_BAR (sift_status_bar_get_type ())
G_DECLARE_FINAL_TYPE (SiftStatusBar, sift_status_bar, SIFT, STATUS_BAR, GtkBox)

/* Call it once, before the widget is shown. */
void sift_status_bar_attach (SiftStatusBar *self, SiftSession *session);
/* FALSE if there are none. */
gboolean sift_status_bar_show_notices (SiftStatusBar *self);
