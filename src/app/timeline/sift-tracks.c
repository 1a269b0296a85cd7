#include "config.h"

#include "app/timeline/sift-tracks.h"

#include <glib/gi18n-lib.h>

#include "app/timeline/sift-track-row.h"
#include "app/widgets/sift-row-pool.h"
#include "app/widgets/sift-widgets.h"

struct _SiftTracks
{
  AdwBin parent_instance;
  SiftTimeAxis *axis;
  SiftTrackList *list;
  SiftRowPool *pool;
  SiftTrack cursor;
};

G_DEFINE_FINAL_TYPE (SiftTracks, sift_tracks, ADW_TYPE_BIN)

static GtkWidget *
new_row (gpointer self)
{
  return sift_track_row_new (SIFT_TRACKS (self)->axis);
}

static void
bind_row (gpointer owner, GtkWidget *row, guint32 position)
{
  SiftTracks *self = owner;
  const SiftTrack *track = sift_track_list_get (self->list, position);

  sift_track_row_set_track (SIFT_TRACK_ROW (row), track);
  sift_widget_set_css_class (row, "cursor", sift_track_equal (track, &self->cursor));
}

static void
on_list_changed (SiftTracks *self, guint news)
{
  sift_row_pool_refill (self->pool, sift_track_list_get_length (self->list));
  if (news != SIFT_NONE)
    sift_row_pool_scroll_to_top (self->pool, news);
  if (news != SIFT_NONE || sift_tracks_get_cursor (self) == NULL)
    sift_tracks_set_cursor (self, sift_tracks_pick (self, 0));
}

static void
sift_tracks_finalize (GObject *object)
{
  g_clear_object (&SIFT_TRACKS (object)->axis);
  g_clear_object (&SIFT_TRACKS (object)->list);
  G_OBJECT_CLASS (sift_tracks_parent_class)->finalize (object);
}

static void
sift_tracks_class_init (SiftTracksClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = sift_tracks_finalize;
}

static void
sift_tracks_init (SiftTracks *self)
{
  self->pool = g_object_new (SIFT_TYPE_ROW_POOL, "accessible-role", GTK_ACCESSIBLE_ROLE_TREE, NULL);
  sift_set_accessible_name (self->pool, _ ("Rows of the Timeline"));
  adw_bin_set_child (ADW_BIN (self),
                     g_object_new (GTK_TYPE_SCROLLED_WINDOW, "can-focus", FALSE, "hscrollbar-policy",
                                   GTK_POLICY_NEVER, "child", self->pool, NULL));
}

void
sift_tracks_attach (SiftTracks *self, SiftTimeAxis *axis, SiftTrackList *list)
{
  self->axis = g_object_ref (axis);
  self->list = g_object_ref (list);
  sift_row_pool_attach (self->pool, new_row, bind_row, self);
  g_signal_connect_object (list, "changed", G_CALLBACK (on_list_changed), self, G_CONNECT_SWAPPED);
  on_list_changed (self, 0);
}

const SiftTrack *
sift_tracks_pick (SiftTracks *self, double y)
{
  return sift_track_list_get (self->list, sift_row_pool_pick (self->pool, y));
}

const SiftTrack *
sift_tracks_get_cursor (SiftTracks *self)
{
  return sift_track_list_get (self->list, sift_track_list_find (self->list, &self->cursor));
}

void
sift_tracks_set_cursor (SiftTracks *self, const SiftTrack *track)
{
  if (track == NULL)
    return;
  self->cursor = *track;
  sift_row_pool_refill (self->pool, sift_track_list_get_length (self->list));
}

int
sift_tracks_reveal_cursor (SiftTracks *self)
{
  guint32 position = sift_track_list_find (self->list, &self->cursor);

  return position != SIFT_NONE ? sift_row_pool_reveal (self->pool, position) : 0;
}

gboolean
sift_tracks_move_cursor (SiftTracks *self, guint keyval)
{
  guint32 position =
      sift_row_pool_follow_key (self->pool, sift_track_list_find (self->list, &self->cursor), keyval);

  if (position == SIFT_NONE)
    return FALSE;
  sift_tracks_set_cursor (self, sift_track_list_get (self->list, position));
  sift_row_pool_reveal (self->pool, position);
  return TRUE;
}
