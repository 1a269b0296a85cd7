/* The scrolling part of the timeline. It has a row for each track in sight, and a cursor for the keyboard. */

#pragma once

#include <gtk/gtk.h>

#include "app/timeline/sift-time-axis.h"
#include "app/timeline/sift-track-list.h"

#define SIFT_TYPE_TRACKS (sift_tracks_get_type ())
G_DECLARE_FINAL_TYPE (SiftTracks, sift_tracks, SIFT, TRACKS, GtkWidget)

/* Call it once, before the widget is shown. */
void sift_tracks_attach (SiftTracks *self, SiftTimeAxis *axis, SiftTrackList *list);

/* These give NULL if there is none. */
const SiftTrack *sift_tracks_pick (SiftTracks *self, double y);
const SiftTrack *sift_tracks_get_cursor (SiftTracks *self);
void sift_tracks_set_cursor (SiftTracks *self, const SiftTrack *track);
/* Moves it by so many tracks, as far as there are any, and scrolls there. Returns the top of its track. */
int sift_tracks_move_cursor (SiftTracks *self, int n_tracks);
