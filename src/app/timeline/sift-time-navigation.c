#include "app/timeline/sift-time-navigation.h"

#include <math.h>

/* For one click of the wheel, or one key. */
#define ZOOM_STEP 1.4
#define PAN_STEP 0.1
/* A touchpad scrolls by pixels. */
#define PIXELS_PER_CLICK 40

typedef struct
{
  GtkWidget *widget;
  SiftTimeAxis *axis;
  SiftZoom *zoom;
  double pointer_x;
  gboolean has_pointer;
  double progress; /* how far the pinch or the drag had got when it was last followed */
} Navigation;

static SiftTimeScale
get_scale (const Navigation *self)
{
  return sift_time_axis_get_scale (self->axis, gtk_widget_get_width (self->widget));
}

static void
zoom_at (Navigation *self, double factor, double x)
{
  SiftTimeScale scale = get_scale (self);

  sift_zoom_scale (self->zoom, factor, CLAMP ((x - scale.x) / scale.width, 0, 1));
}

static double
get_pointer_or_middle (const Navigation *self)
{
  SiftTimeScale scale = get_scale (self);

  return self->has_pointer ? self->pointer_x : scale.x + scale.width / 2;
}

static void
on_motion (Navigation *self, double x, double y)
{
  self->pointer_x = x;
  self->has_pointer = TRUE;
}

static void
on_leave (Navigation *self)
{
  self->has_pointer = FALSE;
}

static gboolean
on_scroll (Navigation *self, double dx, double dy, GtkEventControllerScroll *controller)
{
  GdkModifierType modifiers =
      gtk_event_controller_get_current_event_state (GTK_EVENT_CONTROLLER (controller));
  gboolean is_wheel = gtk_event_controller_scroll_get_unit (controller) == GDK_SCROLL_UNIT_WHEEL;
  gboolean is_sideways = fabs (dx) > fabs (dy);
  double distance = is_sideways ? dx : dy;

  if (modifiers & GDK_CONTROL_MASK)
    zoom_at (self, pow (ZOOM_STEP, is_wheel ? -dy : -dy / PIXELS_PER_CLICK), self->pointer_x);
  else if (modifiers & GDK_SHIFT_MASK || is_sideways)
    sift_zoom_pan (self->zoom, is_wheel ? distance * PAN_STEP : distance / get_scale (self).width);
  else
    return GDK_EVENT_PROPAGATE;
  return GDK_EVENT_STOP;
}

static void
on_pinch_begin (Navigation *self, GdkEventSequence *sequence, GtkGesture *gesture)
{
  gtk_gesture_set_state (gesture, GTK_EVENT_SEQUENCE_CLAIMED);
  self->progress = 1;
}

static void
on_pinch (Navigation *self, double factor, GtkGesture *gesture)
{
  double x, y;

  /* Two fingers that land on one spot have no distance to compare with. */
  if (!isnormal (factor))
    return;
  if (!gtk_gesture_get_bounding_box_center (gesture, &x, &y))
    x = get_pointer_or_middle (self);
  zoom_at (self, factor / self->progress, x);
  self->progress = factor;
}

static void
on_drag_begin (Navigation *self, double x, double y, GtkGesture *gesture)
{
  gtk_gesture_set_state (gesture, GTK_EVENT_SEQUENCE_CLAIMED);
  self->progress = 0;
}

static void
on_drag_update (Navigation *self, double offset_x, double offset_y)
{
  sift_zoom_pan (self->zoom, (self->progress - offset_x) / get_scale (self).width);
  self->progress = offset_x;
}

static gboolean
on_key (Navigation *self, guint keyval, guint keycode, GdkModifierType modifiers)
{
  double x = get_pointer_or_middle (self);
  GdkModifierType held = modifiers & (GDK_CONTROL_MASK | GDK_ALT_MASK | GDK_SHIFT_MASK);

  if (held == GDK_CONTROL_MASK && (keyval == GDK_KEY_Left || keyval == GDK_KEY_Right))
    keyval = keyval == GDK_KEY_Left ? GDK_KEY_a : GDK_KEY_d;
  else if (held & ~GDK_SHIFT_MASK)
    return GDK_EVENT_PROPAGATE;

  switch (gdk_keyval_to_lower (keyval))
    {
    case GDK_KEY_w:
    case GDK_KEY_plus:
    case GDK_KEY_equal:
    case GDK_KEY_KP_Add:
      zoom_at (self, ZOOM_STEP, x);
      return GDK_EVENT_STOP;
    case GDK_KEY_s:
    case GDK_KEY_minus:
    case GDK_KEY_KP_Subtract:
      zoom_at (self, 1 / ZOOM_STEP, x);
      return GDK_EVENT_STOP;
    case GDK_KEY_a:
    case GDK_KEY_d:
      sift_zoom_pan (self->zoom, gdk_keyval_to_lower (keyval) == GDK_KEY_a ? -PAN_STEP : PAN_STEP);
      return GDK_EVENT_STOP;
    case GDK_KEY_0:
    case GDK_KEY_KP_0:
      sift_zoom_reset (self->zoom);
      return GDK_EVENT_STOP;
    case GDK_KEY_z:
      return gtk_widget_activate_action (self->widget, "session.zoom-in-on-selection", NULL);
    default:
      return GDK_EVENT_PROPAGATE;
    }
}

static void
free_navigation (gpointer data)
{
  g_object_unref (((Navigation *) data)->axis);
  g_free (data);
}

void
sift_time_navigation_add (GtkWidget *widget, SiftTimeAxis *axis)
{
  Navigation *self = g_new (Navigation, 1);
  GtkEventController *motion = gtk_event_controller_motion_new ();
  GtkEventController *scroll = gtk_event_controller_scroll_new (GTK_EVENT_CONTROLLER_SCROLL_BOTH_AXES);
  GtkEventController *keys = gtk_event_controller_key_new ();
  GtkGesture *pinch = gtk_gesture_zoom_new ();
  GtkGesture *drag = gtk_gesture_drag_new ();

  *self =
      (Navigation){ widget, g_object_ref (axis), sift_session_get_zoom (sift_time_axis_get_session (axis)) };
  g_object_set_data_full (G_OBJECT (widget), "sift-navigation", self, free_navigation);

  g_signal_connect_swapped (motion, "enter", G_CALLBACK (on_motion), self);
  g_signal_connect_swapped (motion, "motion", G_CALLBACK (on_motion), self);
  g_signal_connect_swapped (motion, "leave", G_CALLBACK (on_leave), self);
  g_signal_connect_swapped (scroll, "scroll", G_CALLBACK (on_scroll), self);
  g_signal_connect_swapped (keys, "key-pressed", G_CALLBACK (on_key), self);
  g_signal_connect_swapped (pinch, "begin", G_CALLBACK (on_pinch_begin), self);
  g_signal_connect_swapped (pinch, "scale-changed", G_CALLBACK (on_pinch), self);
  g_signal_connect_swapped (drag, "drag-begin", G_CALLBACK (on_drag_begin), self);
  g_signal_connect_swapped (drag, "drag-update", G_CALLBACK (on_drag_update), self);
  gtk_gesture_single_set_button (GTK_GESTURE_SINGLE (drag), GDK_BUTTON_MIDDLE);
  /* Before the scrolled window, which would take the wheel. */
  gtk_event_controller_set_propagation_phase (scroll, GTK_PHASE_CAPTURE);

  gtk_widget_add_controller (widget, motion);
  gtk_widget_add_controller (widget, scroll);
  gtk_widget_add_controller (widget, keys);
  gtk_widget_add_controller (widget, GTK_EVENT_CONTROLLER (pinch));
  gtk_widget_add_controller (widget, GTK_EVENT_CONTROLLER (drag));
}
