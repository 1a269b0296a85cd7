#include "app/timeline/sift-overview-strip.h"

#include <math.h>

#include "app/timeline/sift-track-painter.h"
#include "app/widgets/sift-compat.h"
#include "app/widgets/sift-widgets.h"

#define PADDING 4
#define MIN_FRAME_WIDTH 6
#define DRAG_THRESHOLD 4

struct _SiftOverviewStrip
{
  GtkWidget parent_instance;
  SiftTimeAxis *axis;
  SiftZoom *zoom;

  /* The graph has every sample in it, and neither a zoom nor a range changes it. */
  GskRenderNode *graph;
  SiftLayer *graphed;

  SiftSpan pressed_view;
  double pressed_x;
  gboolean holds_frame;
  gboolean has_moved;
};

G_DEFINE_FINAL_TYPE (SiftOverviewStrip, sift_overview_strip, GTK_TYPE_WIDGET)

static SiftTimeScale
get_scale (SiftOverviewStrip *self)
{
  SiftSpan whole = sift_zoom_get_whole (self->zoom);

  return sift_time_scale_fit (whole, whole.start_ns, 0, gtk_widget_get_width (GTK_WIDGET (self)));
}

static graphene_rect_t
get_frame (SiftOverviewStrip *self)
{
  SiftTimeScale scale = get_scale (self);
  double left = sift_time_scale_get_x (&scale, sift_zoom_get_view (self->zoom).start_ns);
  double right = sift_time_scale_get_x (&scale, sift_zoom_get_view (self->zoom).end_ns);
  double width = MAX (round (right - left), MIN_FRAME_WIDTH);

  return GRAPHENE_RECT_INIT ((float) round ((left + right - width) / 2), 2, (float) width,
                             (float) gtk_widget_get_height (GTK_WIDGET (self)) - 2);
}

static gboolean
is_on_frame (SiftOverviewStrip *self, double x)
{
  graphene_rect_t frame = get_frame (self);

  return sift_zoom_is_zoomed (self->zoom) && x >= frame.origin.x - 2 &&
         x <= frame.origin.x + frame.size.width + 2;
}

static void
paint_frame (SiftOverviewStrip *self, GtkSnapshot *snapshot)
{
  GtkWidget *widget = GTK_WIDGET (self);
  GdkRGBA veil = sift_fade (sift_compat_get_named_color (widget, "window_bg_color"), 0.6F);
  GdkRGBA ink = sift_compat_get_text_color (widget);
  graphene_rect_t frame = get_frame (self);
  float right = frame.origin.x + frame.size.width;
  float height = (float) gtk_widget_get_height (widget);
  GskRoundedRect outline;

  gtk_snapshot_append_color (snapshot, &veil, &GRAPHENE_RECT_INIT (0, 0, frame.origin.x, height));
  gtk_snapshot_append_color (
      snapshot, &veil, &GRAPHENE_RECT_INIT (right, 0, (float) gtk_widget_get_width (widget) - right, height));
  gsk_rounded_rect_init_from_rect (&outline, &frame, 3);
  gtk_snapshot_append_border (snapshot, &outline, (float[]){ 1, 2, 1, 2 }, (GdkRGBA[]){ ink, ink, ink, ink });
}

static void
forget_graph (SiftOverviewStrip *self)
{
  g_clear_pointer (&self->graph, gsk_render_node_unref);
  g_clear_pointer (&self->graphed, sift_layer_unref);
  gtk_widget_queue_draw (GTK_WIDGET (self));
}

static void
paint_graph (SiftOverviewStrip *self, GtkSnapshot *snapshot, const SiftTimeScale *scale)
{
  GtkWidget *widget = GTK_WIDGET (self);
  SiftLayer *chosen = sift_time_axis_get_chosen (self->axis);

  if (self->graph == NULL)
    {
      GtkSnapshot *picture = gtk_snapshot_new ();

      sift_paint_track (widget, picture, self->axis, scale,
                        &(SiftTrack){ SIFT_TRACK_PROCESSES, 0, SIFT_NONE },
                        SIFT_PAINT_SAMPLES | SIFT_PAINT_TIMELESS, PADDING,
                        MAX (gtk_widget_get_height (widget) - 2 * PADDING + 2, 0));
      self->graph = gtk_snapshot_free_to_node (picture);
      if (self->graphed == NULL && chosen != NULL)
        self->graphed = sift_layer_ref (chosen);
    }
  if (self->graph != NULL)
    gtk_snapshot_append_node (snapshot, self->graph);
}

static void
sift_overview_strip_snapshot (GtkWidget *widget, GtkSnapshot *snapshot)
{
  SiftOverviewStrip *self = SIFT_OVERVIEW_STRIP (widget);
  const GArray *ranges = sift_session_get_ranges (sift_time_axis_get_session (self->axis));
  GdkRGBA tint = sift_fade (sift_compat_get_named_color (widget, "accent_bg_color"), 0.25F);
  SiftTimeScale scale = get_scale (self);

  paint_graph (self, snapshot, &scale);
  for (guint i = 0; i < ranges->len; i++)
    {
      float left =
          (float) round (sift_time_scale_get_x (&scale, g_array_index (ranges, SiftSpan, i).start_ns));
      float right =
          (float) round (sift_time_scale_get_x (&scale, g_array_index (ranges, SiftSpan, i).end_ns));

      gtk_snapshot_append_color (
          snapshot, &tint,
          &GRAPHENE_RECT_INIT (left, 2, right - left + 1, (float) gtk_widget_get_height (widget) - 2));
    }
  if (sift_zoom_is_zoomed (self->zoom))
    paint_frame (self, snapshot);
}

static void
sift_overview_strip_size_allocate (GtkWidget *widget, int width, int height, int baseline)
{
  forget_graph (SIFT_OVERVIEW_STRIP (widget));
}

static void
on_axis_changed (SiftOverviewStrip *self)
{
  if (self->graphed != sift_time_axis_get_chosen (self->axis))
    forget_graph (self);
  gtk_widget_queue_draw (GTK_WIDGET (self));
}

static void
on_drag_begin (SiftOverviewStrip *self, double x, double y)
{
  self->pressed_view = sift_zoom_get_view (self->zoom);
  self->pressed_x = x;
  self->holds_frame = is_on_frame (self, x);
  self->has_moved = FALSE;
}

static void
on_drag_update (SiftOverviewStrip *self, double offset_x, double offset_y)
{
  SiftTimeScale scale = get_scale (self);

  self->has_moved |= fabs (offset_x) >= DRAG_THRESHOLD;
  if (self->holds_frame)
    sift_zoom_show (self->zoom, sift_time_scale_move (&scale, self->pressed_view, offset_x, scale.span));
  else if (self->has_moved)
    sift_zoom_show (self->zoom, sift_time_scale_select (&scale, self->pressed_x, self->pressed_x + offset_x));
}

static void
on_drag_end (SiftOverviewStrip *self, double offset_x, double offset_y)
{
  SiftTimeScale scale = get_scale (self);
  graphene_rect_t frame = get_frame (self);

  if (!self->holds_frame && !self->has_moved)
    sift_zoom_show (self->zoom, sift_time_scale_move (&scale, self->pressed_view,
                                                      self->pressed_x - frame.origin.x - frame.size.width / 2,
                                                      scale.span));
}

static void
on_motion (SiftOverviewStrip *self, double x, double y)
{
  gtk_widget_set_cursor_from_name (GTK_WIDGET (self), is_on_frame (self, x) ? "grab" : "zoom-in");
}

static void
sift_overview_strip_finalize (GObject *object)
{
  SiftOverviewStrip *self = SIFT_OVERVIEW_STRIP (object);

  g_clear_pointer (&self->graph, gsk_render_node_unref);
  g_clear_pointer (&self->graphed, sift_layer_unref);
  g_clear_object (&self->axis);
  G_OBJECT_CLASS (sift_overview_strip_parent_class)->finalize (object);
}

static void
sift_overview_strip_class_init (SiftOverviewStripClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = sift_overview_strip_finalize;
  GTK_WIDGET_CLASS (klass)->snapshot = sift_overview_strip_snapshot;
  GTK_WIDGET_CLASS (klass)->size_allocate = sift_overview_strip_size_allocate;
  gtk_widget_class_set_accessible_role (GTK_WIDGET_CLASS (klass), GTK_ACCESSIBLE_ROLE_IMG);
}

static void
sift_overview_strip_init (SiftOverviewStrip *self)
{
  GtkGesture *drag = gtk_gesture_drag_new ();
  GtkEventController *motion = gtk_event_controller_motion_new ();

  g_signal_connect_swapped (drag, "drag-begin", G_CALLBACK (on_drag_begin), self);
  g_signal_connect_swapped (drag, "drag-update", G_CALLBACK (on_drag_update), self);
  g_signal_connect_swapped (drag, "drag-end", G_CALLBACK (on_drag_end), self);
  g_signal_connect_swapped (motion, "motion", G_CALLBACK (on_motion), self);
  gtk_widget_add_controller (GTK_WIDGET (self), GTK_EVENT_CONTROLLER (drag));
  gtk_widget_add_controller (GTK_WIDGET (self), motion);
}

void
sift_overview_strip_attach (SiftOverviewStrip *self, SiftTimeAxis *axis)
{
  self->axis = g_object_ref (axis);
  g_signal_connect_object (sift_time_axis_get_glow (axis), "changed", G_CALLBACK (forget_graph), self,
                           G_CONNECT_SWAPPED);
  self->zoom = sift_session_get_zoom (sift_time_axis_get_session (axis));
  g_signal_connect_object (axis, "changed", G_CALLBACK (on_axis_changed), self, G_CONNECT_SWAPPED);
  g_signal_connect_object (adw_style_manager_get_default (), "notify::dark", G_CALLBACK (forget_graph), self,
                           G_CONNECT_SWAPPED);
  g_signal_connect (self, "notify::scale-factor", G_CALLBACK (forget_graph), NULL);
}
