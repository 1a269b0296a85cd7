#include "app/timeline/sift-timeline.h"

#include <math.h>

#include "app/timeline/sift-range-painter.h"
#include "app/timeline/sift-time-ruler.h"
#include "app/timeline/sift-tracks.h"
#include "app/widgets/sift-widgets.h"
#include "util/sift-text.h"

/* A press that moves less than this is a click. */
#define DRAG_THRESHOLD 4
/* A drag may begin this far before the graphs, which makes their start easy to hit. */
#define START_MARGIN 10
#define KEY_STEPS_ACROSS 40

struct _SiftTimeline
{
  GtkWidget parent_instance;
  SiftSession *session;
  GArray *spans; /* the SiftSpans that the filter lets through; empty if it says nothing of time */
  gboolean is_dragging;
  SiftSpan dragged;

  SiftTimeRuler *ruler;
  GtkScrolledWindow *scroller;
  SiftTracks *tracks;
  GtkGestureDrag *drag;
};

G_DEFINE_FINAL_TYPE (SiftTimeline, sift_timeline, GTK_TYPE_WIDGET)

static SiftTimeScale
get_scale (SiftTimeline *self)
{
  return sift_time_scale_fit (sift_overview_get_span (sift_session_get_overview (self->session)),
                              gtk_widget_get_width (GTK_WIDGET (self)));
}

static gboolean
is_on_graphs (SiftTimeline *self, double x)
{
  return x >= get_scale (self).x - START_MARGIN;
}

static void
on_filter_changed (SiftTimeline *self)
{
  g_autoptr (SiftFilter) filter = sift_filter_copy_without_tasks (sift_session_get_filter (self->session));

  g_clear_pointer (&self->spans, g_array_unref);
  if (sift_filter_get_n_terms (filter) > 0)
    self->spans = sift_filter_dup_spans (filter, sift_session_get_overview (self->session)->index);
  else
    self->spans = sift_array_new (SiftSpan);
  gtk_widget_queue_draw (GTK_WIDGET (self));
}

static void
on_motion (SiftTimeline *self, double x, double y)
{
  gtk_widget_set_cursor_from_name (GTK_WIDGET (self->tracks), is_on_graphs (self, x) ? "text" : NULL);
  gtk_widget_set_cursor_from_name (GTK_WIDGET (self->ruler), is_on_graphs (self, x) ? "text" : NULL);
}

static void
on_drag_begin (SiftTimeline *self, double x, double y)
{
  gtk_widget_grab_focus (GTK_WIDGET (self));
  if (!is_on_graphs (self, x))
    gtk_gesture_set_state (GTK_GESTURE (self->drag), GTK_EVENT_SEQUENCE_DENIED);
}

static void
on_drag_update (SiftTimeline *self, double offset_x, double offset_y)
{
  SiftTimeScale scale = get_scale (self);
  double start_x;

  if (!self->is_dragging && fabs (offset_x) < DRAG_THRESHOLD)
    return;
  gtk_gesture_drag_get_start_point (self->drag, &start_x, NULL);
  gtk_gesture_set_state (GTK_GESTURE (self->drag), GTK_EVENT_SEQUENCE_CLAIMED);
  self->is_dragging = TRUE;
  self->dragged = sift_time_scale_select (&scale, start_x, start_x + offset_x);
  gtk_widget_queue_draw (GTK_WIDGET (self));
}

static void
stop_dragging (SiftTimeline *self)
{
  self->is_dragging = FALSE;
  gtk_widget_queue_draw (GTK_WIDGET (self));
}

static void
on_drag_end (SiftTimeline *self, double offset_x, double offset_y)
{
  GdkEvent *event = gtk_event_controller_get_current_event (GTK_EVENT_CONTROLLER (self->drag));
  GdkEventType type = event != NULL ? gdk_event_get_event_type (event) : GDK_DELETE;
  gboolean has_range = self->is_dragging && self->dragged.start_ns < self->dragged.end_ns;

  stop_dragging (self);
  /* The signal also comes for a gesture that was denied or cancelled. */
  if (type == GDK_BUTTON_RELEASE || type == GDK_TOUCH_END)
    sift_session_set_time_range (self->session, has_range ? &self->dragged : NULL);
}

/* Moves the range by a step in @direction, or only its end. The first step makes a range. */
static void
step_range (SiftTimeline *self, int direction, gboolean only_end)
{
  SiftTimeScale scale = get_scale (self);
  double step = scale.width / KEY_STEPS_ACROSS;
  SiftSpan span;

  if (self->spans->len == 0)
    {
      double x = direction > 0 ? scale.x : scale.x + scale.width;

      span = sift_time_scale_select (&scale, x, x + 4 * step * direction);
    }
  else
    {
      span = sift_time_scale_move (&scale, g_array_index (self->spans, SiftSpan, 0),
                                   only_end ? 0 : step * direction);
      if (only_end)
        {
          double x = sift_time_scale_get_x (&scale, span.end_ns) + step * direction;

          span.end_ns = sift_time_scale_select (&scale, x, x).end_ns;
        }
    }
  if (span.start_ns < span.end_ns)
    sift_session_set_time_range (self->session, &span);
}

static gboolean
scroll_by_key (SiftTimeline *self, guint keyval)
{
  GtkAdjustment *adjustment = gtk_scrolled_window_get_vadjustment (self->scroller);
  double value = gtk_adjustment_get_value (adjustment);

  if (keyval == GDK_KEY_Up || keyval == GDK_KEY_Down)
    value += gtk_adjustment_get_step_increment (adjustment) * (keyval == GDK_KEY_Up ? -1 : 1);
  else if (keyval == GDK_KEY_Page_Up || keyval == GDK_KEY_Page_Down)
    value += gtk_adjustment_get_page_increment (adjustment) * (keyval == GDK_KEY_Page_Up ? -1 : 1);
  else if (keyval == GDK_KEY_Home || keyval == GDK_KEY_End)
    value = keyval == GDK_KEY_Home ? 0 : gtk_adjustment_get_upper (adjustment);
  else
    return FALSE;
  gtk_adjustment_set_value (adjustment, value);
  return TRUE;
}

static gboolean
on_key (SiftTimeline *self, guint keyval, guint keycode, GdkModifierType modifiers)
{
  if (keyval == GDK_KEY_Escape && self->is_dragging)
    gtk_event_controller_reset (GTK_EVENT_CONTROLLER (self->drag));
  else if (keyval == GDK_KEY_Left || keyval == GDK_KEY_Right)
    step_range (self, keyval == GDK_KEY_Left ? -1 : 1, (modifiers & GDK_SHIFT_MASK) != 0);
  else
    return scroll_by_key (self, keyval);
  return GDK_EVENT_STOP;
}

/* The range lies over the children, whose own pictures stay cached while it is dragged. */
static void
sift_timeline_snapshot (GtkWidget *widget, GtkSnapshot *snapshot)
{
  SiftTimeline *self = SIFT_TIMELINE (widget);
  SiftTimeScale scale = get_scale (self);

  GTK_WIDGET_CLASS (sift_timeline_parent_class)->snapshot (widget, snapshot);
  if (self->is_dragging)
    sift_paint_range (widget, snapshot, &scale, self->dragged);
  for (guint i = 0; i < self->spans->len && !self->is_dragging; i++)
    sift_paint_range (widget, snapshot, &scale, g_array_index (self->spans, SiftSpan, i));
}

static void
sift_timeline_dispose (GObject *object)
{
  SiftTimeline *self = SIFT_TIMELINE (object);

  gtk_widget_dispose_template (GTK_WIDGET (self), SIFT_TYPE_TIMELINE);
  g_clear_pointer (&self->spans, g_array_unref);
  g_clear_object (&self->session);
  G_OBJECT_CLASS (sift_timeline_parent_class)->dispose (object);
}

static void
sift_timeline_class_init (SiftTimelineClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = sift_timeline_dispose;
  widget_class->snapshot = sift_timeline_snapshot;

  g_type_ensure (SIFT_TYPE_TIME_RULER);
  g_type_ensure (SIFT_TYPE_TRACKS);
  gtk_widget_class_set_css_name (widget_class, "timeline");
  gtk_widget_class_set_accessible_role (widget_class, GTK_ACCESSIBLE_ROLE_GROUP);
  gtk_widget_class_set_template_from_resource (widget_class, SIFT_RESOURCE ("timeline/sift-timeline.ui"));
  gtk_widget_class_bind_template_child (widget_class, SiftTimeline, ruler);
  gtk_widget_class_bind_template_child (widget_class, SiftTimeline, scroller);
  gtk_widget_class_bind_template_child (widget_class, SiftTimeline, tracks);
  gtk_widget_class_bind_template_child (widget_class, SiftTimeline, drag);
  gtk_widget_class_bind_template_callback (widget_class, on_motion);
  gtk_widget_class_bind_template_callback (widget_class, on_drag_begin);
  gtk_widget_class_bind_template_callback (widget_class, on_drag_update);
  gtk_widget_class_bind_template_callback (widget_class, on_drag_end);
  gtk_widget_class_bind_template_callback (widget_class, on_key);
}

static void
sift_timeline_init (SiftTimeline *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}

void
sift_timeline_attach (SiftTimeline *self, SiftSession *session)
{
  const SiftOverview *overview = sift_session_get_overview (session);
  const SiftIndex *index = overview->index;
  guint32 event_name = index->events->len > 0 ? sift_index_get_event (index, overview->event)->name : 0;
  g_autofree char *caption = sift_dup_printable (sift_index_get_text (index, event_name));

  self->session = g_object_ref (session);
  sift_time_ruler_set (self->ruler, sift_overview_get_span (overview), caption);
  sift_tracks_attach (self->tracks, session);
  g_signal_connect_object (session, "filter-changed", G_CALLBACK (on_filter_changed), self,
                           G_CONNECT_SWAPPED);
  on_filter_changed (self);
}
