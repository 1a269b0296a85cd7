/* The part of the recording's time that the timeline shows. It emits "changed", and changes no result. */

#pragma once

#include "model/sift-time-range.h"

#define SIFT_TYPE_ZOOM (sift_zoom_get_type ())
G_DECLARE_FINAL_TYPE (SiftZoom, sift_zoom, SIFT, ZOOM, GObject)

SiftZoom *sift_zoom_new (SiftSpan whole);

SiftSpan sift_zoom_get_whole (SiftZoom *self);
SiftSpan sift_zoom_get_view (SiftZoom *self);
gboolean sift_zoom_is_zoomed (SiftZoom *self);
gboolean sift_zoom_can_zoom_in (SiftZoom *self);

/* Shows @span, or as near to it as the recording allows. */
void sift_zoom_show (SiftZoom *self, SiftSpan span);
/* The same, as a step that sift_zoom_out() takes back. */
void sift_zoom_in_on (SiftZoom *self, SiftSpan span);
/* Takes the last of those steps back, once the view is as wide as that left it. Else it shows twice as much.
 */
void sift_zoom_out (SiftZoom *self);
void sift_zoom_reset (SiftZoom *self);

/* Magnifies by @factor. The time that is the fraction @anchor of the way across the view stays there. */
void sift_zoom_scale (SiftZoom *self, double factor, double anchor);
/* Moves the view later by @fraction of its length. */
void sift_zoom_pan (SiftZoom *self, double fraction);
/* Moves it just enough to have @time_ns well inside. */
void sift_zoom_reveal (SiftZoom *self, guint64 time_ns);
