/* Draws the timeline's tracks: a task's label, and its activity with the selected part strong. */

#pragma once

#include <gtk/gtk.h>

#include "app/session/sift-session.h"
#include "app/timeline/sift-timeline-geometry.h"

typedef struct _SiftTrackPainter SiftTrackPainter;

/* For one frame of @widget. */
SiftTrackPainter *sift_track_painter_new (GtkWidget *widget, GtkSnapshot *snapshot, SiftSession *session);
void sift_track_painter_free (SiftTrackPainter *self);
void sift_track_painter_paint (SiftTrackPainter *self, SiftTask task, int y);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (SiftTrackPainter, sift_track_painter_free)
