/* Shows one track: its label and its graph. GTK keeps the picture, so scrolling draws only new rows. */

#pragma once

#include <gtk/gtk.h>

#include "app/timeline/sift-time-axis.h"
#include "app/timeline/sift-track.h"

#define SIFT_TYPE_TRACK_ROW (sift_track_row_get_type ())
G_DECLARE_FINAL_TYPE (SiftTrackRow, sift_track_row, SIFT, TRACK_ROW, GtkWidget)

GtkWidget *sift_track_row_new (SiftTimeAxis *axis);
void sift_track_row_set_track (SiftTrackRow *self, const SiftTrack *track);
