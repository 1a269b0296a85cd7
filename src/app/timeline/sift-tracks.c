#include "app/timeline/sift-tracks.h"

#include "app/timeline/sift-track-row.h"

struct _SiftTracks
{
  GtkWidget parent_instance;
  SiftTimeAxis *axis;
  SiftTrackList *list;
  GPtrArray *rows; /* position p is shown by row p modulo their number, so that scrolling rebinds few */
  SiftTrack cursor;
  GtkAdjustment *hadjustment;
  GtkAdjustment *vadjustment;
};

enum
{
  PROP_HADJUSTMENT = 1,
  PROP_VADJUSTMENT,
  PROP_HSCROLL_POLICY,
  PROP_VSCROLL_POLICY,
};

G_DEFINE_FINAL_TYPE_WITH_CODE (SiftTracks,
                               sift_tracks,
                               GTK_TYPE_WIDGET,
                               G_IMPLEMENT_INTERFACE (GTK_TYPE_SCROLLABLE, NULL))

static int
get_scroll_offset (SiftTracks *self)
{
  return (int) gtk_adjustment_get_value (self->vadjustment);
}

static void
add_rows (SiftTracks *self, int height)
{
  while ((int) self->rows->len < height / SIFT_TRACK_HEIGHT + 2)
    {
      GtkWidget *row = sift_track_row_new (self->axis);

      gtk_widget_set_parent (row, GTK_WIDGET (self));
      g_ptr_array_add (self->rows, row);
    }
}

static void
sift_tracks_size_allocate (GtkWidget *widget, int width, int height, int baseline)
{
  SiftTracks *self = SIFT_TRACKS (widget);
  double full_height = MAX ((double) sift_track_list_get_length (self->list) * SIFT_TRACK_HEIGHT, height);
  const SiftTrack *cursor = sift_tracks_get_cursor (self);
  int offset;

  g_signal_handlers_block_by_func (self->vadjustment, gtk_widget_queue_allocate, self);
  gtk_adjustment_configure (self->vadjustment, gtk_adjustment_get_value (self->vadjustment), 0, full_height,
                            SIFT_TRACK_HEIGHT, height * 0.9, height);
  g_signal_handlers_unblock_by_func (self->vadjustment, gtk_widget_queue_allocate, self);
  offset = get_scroll_offset (self);

  add_rows (self, height);
  for (guint i = 0; i < self->rows->len; i++)
    {
      guint position = (guint) offset / SIFT_TRACK_HEIGHT + i;
      GtkWidget *row = g_ptr_array_index (self->rows, position % self->rows->len);
      int y = (int) position * SIFT_TRACK_HEIGHT - offset;
      const SiftTrack *track = y < height ? sift_track_list_get (self->list, position) : NULL;

      sift_track_row_set_track (SIFT_TRACK_ROW (row), track, track == cursor);
      gtk_widget_measure (row, GTK_ORIENTATION_HORIZONTAL, -1, NULL, NULL, NULL, NULL);
      gtk_widget_size_allocate (row, &(GtkAllocation){ 0, y, width, SIFT_TRACK_HEIGHT }, -1);
    }
}

static void
on_list_changed (SiftTracks *self, guint news)
{
  if (news != SIFT_NONE)
    gtk_adjustment_set_value (self->vadjustment, news * SIFT_TRACK_HEIGHT);
  gtk_widget_queue_allocate (GTK_WIDGET (self));
}

static void
set_vadjustment (SiftTracks *self, GtkAdjustment *adjustment)
{
  if (self->vadjustment != NULL)
    g_signal_handlers_disconnect_by_data (self->vadjustment, self);
  if (adjustment == NULL)
    adjustment = gtk_adjustment_new (0, 0, 0, 0, 0, 0);
  g_object_ref_sink (adjustment);
  g_clear_object (&self->vadjustment);
  self->vadjustment = adjustment;
  g_signal_connect_object (adjustment, "value-changed", G_CALLBACK (gtk_widget_queue_allocate), self,
                           G_CONNECT_SWAPPED);
}

static void
sift_tracks_set_property (GObject *object, guint id, const GValue *value, GParamSpec *pspec)
{
  SiftTracks *self = SIFT_TRACKS (object);

  if (id == PROP_HADJUSTMENT)
    g_set_object (&self->hadjustment, g_value_get_object (value));
  else if (id == PROP_VADJUSTMENT)
    set_vadjustment (self, g_value_get_object (value));
}

static void
sift_tracks_get_property (GObject *object, guint id, GValue *value, GParamSpec *pspec)
{
  SiftTracks *self = SIFT_TRACKS (object);

  if (id == PROP_HADJUSTMENT)
    g_value_set_object (value, self->hadjustment);
  else if (id == PROP_VADJUSTMENT)
    g_value_set_object (value, self->vadjustment);
  else
    g_value_set_enum (value, GTK_SCROLL_MINIMUM);
}

static void
sift_tracks_dispose (GObject *object)
{
  g_ptr_array_set_size (SIFT_TRACKS (object)->rows, 0);
  G_OBJECT_CLASS (sift_tracks_parent_class)->dispose (object);
}

static void
sift_tracks_finalize (GObject *object)
{
  SiftTracks *self = SIFT_TRACKS (object);

  g_clear_object (&self->hadjustment);
  g_clear_object (&self->vadjustment);
  g_clear_object (&self->axis);
  g_clear_object (&self->list);
  g_ptr_array_unref (self->rows);
  G_OBJECT_CLASS (sift_tracks_parent_class)->finalize (object);
}

static void
sift_tracks_class_init (SiftTracksClass *klass)
{
  GObjectClass *object_class = G_OBJECT_CLASS (klass);
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  object_class->set_property = sift_tracks_set_property;
  object_class->get_property = sift_tracks_get_property;
  object_class->dispose = sift_tracks_dispose;
  object_class->finalize = sift_tracks_finalize;
  g_object_class_override_property (object_class, PROP_HADJUSTMENT, "hadjustment");
  g_object_class_override_property (object_class, PROP_VADJUSTMENT, "vadjustment");
  g_object_class_override_property (object_class, PROP_HSCROLL_POLICY, "hscroll-policy");
  g_object_class_override_property (object_class, PROP_VSCROLL_POLICY, "vscroll-policy");

  widget_class->size_allocate = sift_tracks_size_allocate;
  gtk_widget_class_set_accessible_role (widget_class, GTK_ACCESSIBLE_ROLE_TREE);
  gtk_widget_class_set_css_name (widget_class, "tracks");
}

static void
sift_tracks_init (SiftTracks *self)
{
  self->rows = g_ptr_array_new_with_free_func ((GDestroyNotify) gtk_widget_unparent);
  gtk_widget_set_overflow (GTK_WIDGET (self), GTK_OVERFLOW_HIDDEN);
}

void
sift_tracks_attach (SiftTracks *self, SiftTimeAxis *axis, SiftTrackList *list)
{
  self->axis = g_object_ref (axis);
  self->list = g_object_ref (list);
  g_signal_connect_object (list, "changed", G_CALLBACK (on_list_changed), self, G_CONNECT_SWAPPED);
}

const SiftTrack *
sift_tracks_pick (SiftTracks *self, double y)
{
  return y >= 0 ? sift_track_list_get (self->list, sift_find_track (y + get_scroll_offset (self),
                                                                    sift_track_list_get_length (self->list)))
                : NULL;
}

/* If its track is gone, it is on the first in sight. */
static guint32
find_cursor (SiftTracks *self)
{
  guint32 position = sift_track_list_find (self->list, &self->cursor);

  return position != SIFT_NONE ? position : (guint32) get_scroll_offset (self) / SIFT_TRACK_HEIGHT;
}

const SiftTrack *
sift_tracks_get_cursor (SiftTracks *self)
{
  return sift_track_list_get (self->list, find_cursor (self));
}

void
sift_tracks_set_cursor (SiftTracks *self, const SiftTrack *track)
{
  if (track != NULL)
    self->cursor = *track;
  gtk_widget_queue_allocate (GTK_WIDGET (self));
}

int
sift_tracks_move_cursor (SiftTracks *self, int n_tracks)
{
  gint64 last = MAX (sift_track_list_get_length (self->list), 1) - 1;
  int position = (int) CLAMP ((gint64) find_cursor (self) + n_tracks, 0, last);
  int top = position * SIFT_TRACK_HEIGHT;

  sift_tracks_set_cursor (self, sift_track_list_get (self->list, (guint32) position));
  gtk_adjustment_clamp_page (self->vadjustment, top, top + SIFT_TRACK_HEIGHT);
  return top - get_scroll_offset (self);
}
