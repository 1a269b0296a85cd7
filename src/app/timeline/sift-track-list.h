/* The timeline's rows from the top: the CPUs, and then each process above its threads. Processes that the
 * filter lets through come first, and those that a search does not find are left out.
 *
 * "changed" tells with a guint at which position there is something new to see, or SIFT_NONE. */

#pragma once

#include "app/session/sift-session.h"
#include "app/timeline/sift-track.h"

#define SIFT_TYPE_TRACK_LIST (sift_track_list_get_type ())
G_DECLARE_FINAL_TYPE (SiftTrackList, sift_track_list, SIFT, TRACK_LIST, GObject)

typedef enum
{
  SIFT_ORDER_BY_COST,
  SIFT_ORDER_BY_ID,
  SIFT_ORDER_BY_START,
} SiftTrackOrder;

SiftTrackList *sift_track_list_new (SiftSession *session);

guint sift_track_list_get_length (SiftTrackList *self);
/* NULL past the end. It lasts until the list changes. */
const SiftTrack *sift_track_list_get (SiftTrackList *self, guint32 position);
/* Its position, or SIFT_NONE. */
guint32 sift_track_list_find (SiftTrackList *self, const SiftTrack *track);

void sift_track_list_toggle (SiftTrackList *self, const SiftTrack *track);
void sift_track_list_expand_processes (SiftTrackList *self, gboolean are_expanded);
void sift_track_list_set_order (SiftTrackList *self, SiftTrackOrder order);
