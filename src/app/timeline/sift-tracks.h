/* The scrolling part of the timeline: a track for each process and, under one with several threads, for each
 * of those. Ticked processes come first, and within each half the costliest. Only what is visible is drawn.
 */

#pragma once

#include <gtk/gtk.h>

#include "app/session/sift-session.h"

#define SIFT_TYPE_TRACKS (sift_tracks_get_type ())
G_DECLARE_FINAL_TYPE (SiftTracks, sift_tracks, SIFT, TRACKS, GtkWidget)

/* Call it once, before the widget is shown. */
void sift_tracks_attach (SiftTracks *self, SiftSession *session);
