#pragma once

#include "app/session/sift-session.h"
#include "app/timeline/sift-track.h"

/* The context menu of @track, or with NULL of no track. It has hotspot's entries under their labels there,
 * and only those that apply. */
GMenuModel *sift_track_menu_new (SiftSession *session, const SiftTrack *track);
