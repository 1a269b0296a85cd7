/* What the timeline says of a whole track, and of the chosen time. */

#pragma once

#include "app/timeline/sift-track.h"

/* A few lines of Pango markup: its ids and lifetime, and its costs with their shares. */
char *sift_track_describe (const SiftTrack *track, const SiftLayer *whole);

/* One plain line: how long @ranges are, and what was selected in them. */
char *sift_ranges_describe (const GArray *ranges,
                            const SiftIndex *index,
                            guint32 event,
                            const SiftTaskCosts *costs);

/* Adds a line to @markup, with the arguments escaped. */
void sift_markup_add_line (GString *markup, const char *format, ...) G_GNUC_PRINTF (2, 3);
