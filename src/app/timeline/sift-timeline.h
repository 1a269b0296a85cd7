/* The timeline's pane: the choice of event and the overview strip, the canvas, and the legend. */

#pragma once

#include <gtk/gtk.h>

#include "app/session/sift-session.h"

#define SIFT_TYPE_TIMELINE (sift_timeline_get_type ())
G_DECLARE_FINAL_TYPE (SiftTimeline, sift_timeline, SIFT, TIMELINE, GtkBox)

/* Call it once, before the widget is shown. @settings may be NULL. */
void sift_timeline_attach (SiftTimeline *self, SiftSession *session, GSettings *settings);
