/* The ruler and the tracks, and choosing a range of time on them by pointer or keyboard. */

#pragma once

#include <gtk/gtk.h>

#include "app/session/sift-session.h"

#define SIFT_TYPE_TIMELINE (sift_timeline_get_type ())
G_DECLARE_FINAL_TYPE (SiftTimeline, sift_timeline, SIFT, TIMELINE, GtkWidget)

/* Call it once, before the widget is shown. */
void sift_timeline_attach (SiftTimeline *self, SiftSession *session);
