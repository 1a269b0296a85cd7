#include "app/timeline/sift-tracks.h"

#include "app/timeline/sift-track-painter.h"

struct _SiftTracks
{
  GtkWidget parent_instance;
  SiftSession *session;
  GArray *tasks; /* SiftTask, from the top */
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

static void
add_process (GArray *tasks, const SiftOverview *overview, guint32 process)
{
  const SiftProcessInfo *info = sift_index_get_process (overview->index, process);
  const guint32 *threads = overview->costs->ranked_threads + info->first_thread;
  guint32 n_threads = overview->n_sampled_threads[process];
  SiftTask task = sift_task_for_process (process);

  if (n_threads > 0)
    g_array_append_val (tasks, task);
  for (guint32 i = 0; n_threads > 1 && i < n_threads; i++)
    {
      task = sift_task_for_thread (threads[i]);
      g_array_append_val (tasks, task);
    }
}

static void
add_processes (GArray *tasks, SiftSession *session, gboolean ticked)
{
  const SiftOverview *overview = sift_session_get_overview (session);

  for (guint32 rank = 0; rank < overview->index->processes->len; rank++)
    {
      guint32 process = overview->costs->ranked_processes[rank];
      SiftTick tick = sift_ticks_get (sift_session_get_ticks (session), sift_task_for_process (process));

      if ((tick != SIFT_TICK_OFF) == ticked)
        add_process (tasks, overview, process);
    }
}

static void
arrange (SiftTracks *self)
{
  g_autoptr (GArray) before = self->tasks;

  self->tasks = sift_array_new (SiftTask);
  add_processes (self->tasks, self->session, TRUE);
  add_processes (self->tasks, self->session, FALSE);

  /* What was just ticked has moved to the top, so go there. */
  if (before->len > 0 && memcmp (before->data, self->tasks->data, before->len * sizeof (SiftTask)) != 0)
    gtk_adjustment_set_value (self->vadjustment, 0);
  gtk_widget_queue_draw (GTK_WIDGET (self));
}

static int
get_scroll_offset (SiftTracks *self)
{
  return (int) gtk_adjustment_get_value (self->vadjustment);
}

static void
sift_tracks_snapshot (GtkWidget *widget, GtkSnapshot *snapshot)
{
  SiftTracks *self = SIFT_TRACKS (widget);
  g_autoptr (SiftTrackPainter) painter = sift_track_painter_new (widget, snapshot, self->session);
  int offset = get_scroll_offset (self);

  for (guint32 track = sift_find_track (offset, self->tasks->len); track < self->tasks->len; track++)
    {
      int y = (int) track * SIFT_TRACK_HEIGHT - offset;

      if (y >= gtk_widget_get_height (widget))
        break;
      sift_track_painter_paint (painter, g_array_index (self->tasks, SiftTask, track), y);
    }
}

static void
sift_tracks_size_allocate (GtkWidget *widget, int width, int height, int baseline)
{
  SiftTracks *self = SIFT_TRACKS (widget);
  double full_height = MAX ((double) self->tasks->len * SIFT_TRACK_HEIGHT, height);

  gtk_adjustment_configure (self->vadjustment, gtk_adjustment_get_value (self->vadjustment), 0, full_height,
                            SIFT_TRACK_HEIGHT, height * 0.9, height);
}

static gboolean
sift_tracks_query_tooltip (GtkWidget *widget, int x, int y, gboolean by_keyboard, GtkTooltip *tooltip)
{
  SiftTracks *self = SIFT_TRACKS (widget);
  const SiftOverview *overview = sift_session_get_overview (self->session);
  SiftTimeScale scale =
      sift_time_scale_fit (sift_overview_get_span (overview), gtk_widget_get_width (widget));
  guint32 track = sift_find_track (y + get_scroll_offset (self), self->tasks->len);
  g_autofree char *text = NULL;

  if (track == SIFT_NONE || x >= scale.x)
    return FALSE;
  text = sift_task_describe (g_array_index (self->tasks, SiftTask, track), overview->index, overview->costs,
                             overview->event);
  gtk_tooltip_set_text (tooltip, text);
  return TRUE;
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
  g_signal_connect_object (adjustment, "value-changed", G_CALLBACK (gtk_widget_queue_draw), self,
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
sift_tracks_finalize (GObject *object)
{
  SiftTracks *self = SIFT_TRACKS (object);

  g_clear_object (&self->hadjustment);
  g_clear_object (&self->vadjustment);
  g_clear_object (&self->session);
  g_array_unref (self->tasks);
  G_OBJECT_CLASS (sift_tracks_parent_class)->finalize (object);
}

static void
sift_tracks_class_init (SiftTracksClass *klass)
{
  GObjectClass *object_class = G_OBJECT_CLASS (klass);
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  object_class->set_property = sift_tracks_set_property;
  object_class->get_property = sift_tracks_get_property;
  object_class->finalize = sift_tracks_finalize;
  g_object_class_override_property (object_class, PROP_HADJUSTMENT, "hadjustment");
  g_object_class_override_property (object_class, PROP_VADJUSTMENT, "vadjustment");
  g_object_class_override_property (object_class, PROP_HSCROLL_POLICY, "hscroll-policy");
  g_object_class_override_property (object_class, PROP_VSCROLL_POLICY, "vscroll-policy");

  widget_class->snapshot = sift_tracks_snapshot;
  widget_class->size_allocate = sift_tracks_size_allocate;
  widget_class->query_tooltip = sift_tracks_query_tooltip;
  gtk_widget_class_set_css_name (widget_class, "tracks");
}

static void
sift_tracks_init (SiftTracks *self)
{
  self->tasks = sift_array_new (SiftTask);
  gtk_widget_set_overflow (GTK_WIDGET (self), GTK_OVERFLOW_HIDDEN);
  gtk_widget_set_has_tooltip (GTK_WIDGET (self), TRUE);
}

void
sift_tracks_attach (SiftTracks *self, SiftSession *session)
{
  self->session = g_object_ref (session);
  g_signal_connect_object (session, "slice-changed", G_CALLBACK (arrange), self, G_CONNECT_SWAPPED);
  arrange (self);
}
