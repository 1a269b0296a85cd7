#include "app/timeline/sift-range-gestures.h"

#include <math.h>

#include "app/timeline/sift-range-edit.h"

/* A press that moves less than this is a click. */
#define DRAG_THRESHOLD 4
#define EDGE_REACH 3
#define GESTURES_KEY "sift-range-gestures"

typedef enum
{
  HOLDS_NOTHING,
  HOLDS_LABEL_EDGE,
  HOLDS_GRAPHS,
  HOLDS_RANGE, /* a press on the graphs that has moved: the session is in a gesture */
} Hold;

typedef struct
{
  GtkWidget *widget;
  SiftTimeAxis *axis;
  SiftSession *session;
  GtkGesture *drag;

  Hold hold;
  SiftPointer pressed;
  double x;
  SiftGrip grip;
  gboolean adds_range;
  GArray *ranges; /* as they were at the press */
} Gestures;

gboolean
sift_is_on_labels (SiftTimeAxis *axis, double x)
{
  return x < sift_time_axis_get_label_width (axis) - EDGE_REACH;
}

static gboolean
is_on_label_edge (const Gestures *self, double x)
{
  return fabs (x - sift_time_axis_get_label_width (self->axis)) <= EDGE_REACH;
}

static SiftTimeScale
get_scale (const Gestures *self)
{
  return sift_time_axis_get_scale (self->axis, gtk_widget_get_width (self->widget));
}

static SiftGrip
find_grip (const Gestures *self, double x, double y)
{
  SiftTimeScale scale = get_scale (self);

  return sift_ranges_find_grip (sift_session_get_ranges (self->session), &scale, x, y < SIFT_RULER_HEIGHT);
}

static void
take_ranges (Gestures *self, GArray *ranges)
{
  sift_session_set_ranges (self->session, ranges);
  g_array_unref (ranges);
}

static SiftSpan
get_bounds (const Gestures *self)
{
  return sift_zoom_get_whole (sift_session_get_zoom (self->session));
}

static void
on_motion (Gestures *self, double x, double y)
{
  static const char *const cursors[] = {
    [SIFT_GRIP_NONE] = "text",
    [SIFT_GRIP_START] = "ew-resize",
    [SIFT_GRIP_END] = "ew-resize",
    [SIFT_GRIP_WHOLE] = "grab",
  };
  const char *name = is_on_label_edge (self, x) ? "col-resize" : cursors[find_grip (self, x, y).kind];

  if (self->hold == HOLDS_NOTHING)
    gtk_widget_set_cursor_from_name (self->widget, sift_is_on_labels (self->axis, x) ? NULL : name);
}

static void
on_drag_begin (Gestures *self, double x, double y)
{
  gtk_widget_grab_focus (self->widget);
  if (sift_is_on_labels (self->axis, x))
    {
      gtk_gesture_set_state (self->drag, GTK_EVENT_SEQUENCE_DENIED);
      return;
    }
  self->hold = is_on_label_edge (self, x) ? HOLDS_LABEL_EDGE : HOLDS_GRAPHS;
  self->pressed = (SiftPointer){ get_scale (self), x };
  self->grip = find_grip (self, x, y);
  self->adds_range = (gtk_event_controller_get_current_event_state (GTK_EVENT_CONTROLLER (self->drag)) &
                      GDK_CONTROL_MASK) != 0;

  g_array_set_size (self->ranges, 0);
  if (self->grip.kind != SIFT_GRIP_NONE || self->adds_range)
    g_array_append_vals (self->ranges, sift_session_get_ranges (self->session)->data,
                         sift_session_get_ranges (self->session)->len);
}

static void
follow_pointer (Gestures *self)
{
  if (self->hold == HOLDS_RANGE)
    take_ranges (self, sift_ranges_drag (self->ranges, get_bounds (self), self->grip, self->pressed,
                                         (SiftPointer){ get_scale (self), self->x }));
}

static void
on_zoom_changed (GObject *widget)
{
  follow_pointer (g_object_get_data (widget, GESTURES_KEY));
}

static void
on_drag_update (Gestures *self, double offset_x, double offset_y)
{
  self->x = self->pressed.x + offset_x;
  if (self->hold == HOLDS_GRAPHS && fabs (offset_x) >= DRAG_THRESHOLD)
    {
      self->hold = HOLDS_RANGE;
      gtk_gesture_set_state (self->drag, GTK_EVENT_SEQUENCE_CLAIMED);
      sift_session_begin_gesture (self->session);
    }
  if (self->hold == HOLDS_LABEL_EDGE)
    sift_time_axis_resize_labels (self->axis, (int) self->x, gtk_widget_get_width (self->widget));
  follow_pointer (self);
}

static void
on_drag_end (Gestures *self, double offset_x, double offset_y)
{
  GdkEvent *event = gtk_event_controller_get_current_event (GTK_EVENT_CONTROLLER (self->drag));
  GdkEventType type = event != NULL ? gdk_event_get_event_type (event) : GDK_DELETE;
  /* The signal also comes for a gesture that was denied or cancelled. */
  gboolean is_released = type == GDK_BUTTON_RELEASE || type == GDK_TOUCH_END;
  Hold hold = self->hold;

  self->hold = HOLDS_NOTHING;
  if (hold == HOLDS_RANGE)
    sift_session_end_gesture (self->session, is_released);
  else if (hold == HOLDS_GRAPHS && is_released && self->grip.kind == SIFT_GRIP_NONE && !self->adds_range)
    sift_session_set_time_range (self->session, NULL);
}

static gboolean
on_key (Gestures *self, guint keyval, guint keycode, GdkModifierType modifiers)
{
  GdkModifierType held = modifiers & (GDK_CONTROL_MASK | GDK_ALT_MASK | GDK_SHIFT_MASK);
  SiftTimeScale scale = get_scale (self);
  SiftGripKind part = SIFT_GRIP_WHOLE;

  if (keyval == GDK_KEY_Escape && self->hold != HOLDS_NOTHING)
    {
      gtk_event_controller_reset (GTK_EVENT_CONTROLLER (self->drag));
      return GDK_EVENT_STOP;
    }
  if ((keyval != GDK_KEY_Left && keyval != GDK_KEY_Right) || held == GDK_CONTROL_MASK || held & GDK_ALT_MASK)
    return GDK_EVENT_PROPAGATE;
  if (held & GDK_SHIFT_MASK)
    part = held & GDK_CONTROL_MASK ? SIFT_GRIP_START : SIFT_GRIP_END;
  take_ranges (self, sift_ranges_step (sift_session_get_ranges (self->session), &scale, get_bounds (self),
                                       part, keyval == GDK_KEY_Left ? -1 : 1));
  return GDK_EVENT_STOP;
}

static void
free_gestures (gpointer data)
{
  Gestures *self = data;

  g_array_unref (self->ranges);
  g_object_unref (self->axis);
  g_free (self);
}

void
sift_range_gestures_add (GtkWidget *widget, SiftTimeAxis *axis)
{
  Gestures *self = g_new (Gestures, 1);
  GtkEventController *motion = gtk_event_controller_motion_new ();
  GtkEventController *keys = gtk_event_controller_key_new ();

  *self = (Gestures){ widget, g_object_ref (axis), sift_time_axis_get_session (axis), gtk_gesture_drag_new (),
                      .ranges = sift_array_new (SiftSpan) };
  g_object_set_data_full (G_OBJECT (widget), GESTURES_KEY, self, free_gestures);

  g_signal_connect_swapped (motion, "motion", G_CALLBACK (on_motion), self);
  g_signal_connect_swapped (keys, "key-pressed", G_CALLBACK (on_key), self);
  g_signal_connect_swapped (self->drag, "drag-begin", G_CALLBACK (on_drag_begin), self);
  g_signal_connect_swapped (self->drag, "drag-update", G_CALLBACK (on_drag_update), self);
  g_signal_connect_swapped (self->drag, "drag-end", G_CALLBACK (on_drag_end), self);
  g_signal_connect_object (sift_session_get_zoom (self->session), "changed", G_CALLBACK (on_zoom_changed),
                           widget, G_CONNECT_SWAPPED);
  gtk_widget_add_controller (widget, motion);
  gtk_widget_add_controller (widget, keys);
  gtk_widget_add_controller (widget, GTK_EVENT_CONTROLLER (self->drag));
}
