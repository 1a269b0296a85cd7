/* The scrolling part of the timeline: a row for each track in sight, and a cursor for the keyboard. */

#pragma once

#include <adwaita.h>

#include "app/timeline/sift-time-axis.h"
#include "app/timeline/sift-track-list.h"

#define SIFT_TYPE_TRACKS (sift_tracks_get_type ())
G_DECLARE_FINAL_TYPE (SiftTracks, sift_tracks, SIFT, TRACKS, AdwBin)

/* Call it once, before the widget is shown. */
void sift_tracks_attach (SiftTracks *self, SiftTimeAxis *axis, SiftTrackList *list);

/* These give NULL if there is none. */
const SiftTrack *sift_tracks_pick (SiftTracks *self, double y);
const SiftTrack *sift_tracks_get_cursor (SiftTracks *self);
void sift_tracks_set_cursor (SiftTracks *self, const SiftTrack *track);
/* Scrolls to the cursor, and returns the top of its track. */
int sift_tracks_reveal_cursor (SiftTracks *self);
/* FALSE if @keyval is no key that moves it. */
gboolean sift_tracks_move_cursor (SiftTracks *self, guint keyval);
