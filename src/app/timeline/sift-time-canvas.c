#include "app/timeline/sift-time-canvas.h"

#include <math.h>

#include "app/timeline/sift-range-edit.h"
#include "app/timeline/sift-range-gestures.h"
#include "app/timeline/sift-range-painter.h"
#include "app/timeline/sift-spot-rows.h"
#include "app/timeline/sift-time-navigation.h"
#include "app/timeline/sift-time-ruler.h"
#include "app/timeline/sift-track-menu.h"
#include "app/timeline/sift-track-text.h"
#include "app/timeline/sift-tracks.h"
#include "app/widgets/sift-compat.h"
#include "app/widgets/sift-widgets.h"

/* How far the pointer may miss something narrow. */
#define NEARBY 3.5

struct _SiftTimeCanvas
{
  GtkWidget parent_instance;
  SiftTimeAxis *axis;
  SiftSession *session;
  SiftTrackList *list;
  GtkWidget *tooltip_label;
  guint64 probe_ns; /* the time that the keyboard has stepped to, while its card is shown */
  GdkRectangle pressed;
  graphene_point_t pointer;
  gboolean has_pointer;

  SiftTimeRuler *ruler;
  SiftTracks *tracks;
  GtkPopover *menu;
  GtkPopover *card;
  GtkLabel *card_label;
};

G_DEFINE_FINAL_TYPE (SiftTimeCanvas, sift_time_canvas, GTK_TYPE_WIDGET)

static SiftTimeScale
get_scale (SiftTimeCanvas *self)
{
  return sift_time_axis_get_scale (self->axis, gtk_widget_get_width (GTK_WIDGET (self)));
}

static const SiftTrack *
pick (SiftTimeCanvas *self, double y)
{
  return sift_tracks_pick (self->tracks, y - SIFT_RULER_HEIGHT);
}

static SiftSpot
get_spot (SiftTimeCanvas *self, double x, double y)
{
  SiftTimeScale scale = get_scale (self);

  return (SiftSpot){ pick (self, y), sift_time_scale_get_span_at (&scale, x, 0.5),
                     sift_time_scale_get_span_at (&scale, x, NEARBY) };
}

static gboolean
is_on_graphs (SiftTimeCanvas *self, double x)
{
  SiftTimeScale scale = get_scale (self);

  return x >= scale.x - NEARBY && x <= scale.x + scale.width + NEARBY;
}

/* Tells the other views of the keyboard's probe, or else of the pointer. */
static void
point (SiftTimeCanvas *self)
{
  const SiftSlice *slice = sift_session_get_slice (self->session);
  SiftSpan probe = { self->probe_ns, self->probe_ns };
  g_autoptr (GArray) rows = NULL;
  SiftSpot spot = { NULL };

  if (gtk_widget_get_visible (GTK_WIDGET (self->card)) && self->probe_ns != 0)
    spot = (SiftSpot){ sift_tracks_get_cursor (self->tracks), probe, probe };
  else if (self->has_pointer && is_on_graphs (self, self->pointer.x) &&
           !sift_session_is_in_gesture (self->session))
    spot = get_spot (self, self->pointer.x, self->pointer.y);
  if (slice != NULL)
    rows = sift_spot_list_rows (&spot, slice);
  sift_spotlight_point (sift_session_get_spotlight (self->session), rows);
}

static void
on_motion (SiftTimeCanvas *self, double x, double y)
{
  self->pointer = GRAPHENE_POINT_INIT ((float) (floor (x) + 0.5), (float) y);
  self->has_pointer = TRUE;
  point (self);
}

static void
on_leave (SiftTimeCanvas *self)
{
  self->has_pointer = FALSE;
  if (self->card != NULL)
    point (self);
}

static char *
describe_spot (SiftTimeCanvas *self, const SiftSpot *spot)
{
  return sift_spot_describe (spot, sift_time_axis_get_whole (self->axis),
                             sift_session_get_stacks (self->session));
}

/* Markup, or NULL if nothing is there. */
static char *
describe_place (SiftTimeCanvas *self, double x, double y)
{
  const SiftSlice *slice = sift_session_get_slice (self->session);
  const GArray *ranges = sift_session_get_ranges (self->session);
  SiftTimeScale scale = get_scale (self);
  SiftSpot spot = get_spot (self, x, y);
  g_autofree char *text = NULL;
  g_autofree char *range = NULL;
  GString *markup;

  if (sift_is_on_labels (self->axis, x))
    return spot.track != NULL ? sift_track_describe (spot.track, sift_time_axis_get_whole (self->axis))
                              : NULL;
  if (!is_on_graphs (self, x) || (spot.track == NULL && y >= SIFT_RULER_HEIGHT))
    return NULL;
  text = describe_spot (self, &spot);
  markup = g_string_new (text);
  if (spot.track == NULL && slice != NULL &&
      sift_ranges_find_grip (ranges, &scale, x, TRUE).kind != SIFT_GRIP_NONE)
    {
      range = sift_ranges_describe (ranges, slice->selection->index, slice->event, slice->costs);
      sift_markup_add_line (markup, "%s", range);
    }
  return g_string_free (markup, FALSE);
}

static gboolean
sift_time_canvas_query_tooltip (GtkWidget *widget, int x, int y, gboolean by_keyboard, GtkTooltip *tooltip)
{
  SiftTimeCanvas *self = SIFT_TIME_CANVAS (widget);
  gboolean is_busy = by_keyboard || sift_session_is_in_gesture (self->session) ||
                     gtk_widget_get_visible (GTK_WIDGET (self->menu)) ||
                     gtk_widget_get_visible (GTK_WIDGET (self->card));
  g_autofree char *markup = is_busy ? NULL : describe_place (self, x + 0.5, y);

  if (markup == NULL)
    return FALSE;
  /* A label of our own, because GTK's would wrap the lines of a stack. */
  gtk_label_set_markup (GTK_LABEL (self->tooltip_label), markup);
  gtk_tooltip_set_custom (tooltip, self->tooltip_label);
  return TRUE;
}

static void
hide_card (SiftTimeCanvas *self)
{
  if (self->card == NULL)
    return;
  gtk_widget_set_visible (GTK_WIDGET (self->card), FALSE);
  point (self);
  gtk_widget_queue_draw (GTK_WIDGET (self));
}

/* The focus stays on the canvas, so that is where screen readers hear of the cursor. */
static void
announce (SiftTimeCanvas *self, const char *markup)
{
  g_autofree char *text = NULL;

  if (pango_parse_markup (markup, -1, 0, NULL, &text, NULL, NULL))
    gtk_accessible_update_property (GTK_ACCESSIBLE (self), GTK_ACCESSIBLE_PROPERTY_DESCRIPTION, text, -1);
}

static GdkRectangle
reveal_cursor (SiftTimeCanvas *self, int x)
{
  return (GdkRectangle){ x, SIFT_RULER_HEIGHT + sift_tracks_reveal_cursor (self->tracks), 1,
                         SIFT_TRACK_HEIGHT };
}

static void
show_card (SiftTimeCanvas *self, const char *markup, int x)
{
  GdkRectangle place = reveal_cursor (self, x);

  announce (self, markup);
  gtk_label_set_markup (self->card_label, markup);
  gtk_popover_set_pointing_to (self->card, &place);
  gtk_popover_popup (self->card);
  gtk_popover_present (self->card);
  point (self);
  gtk_widget_queue_draw (GTK_WIDGET (self));
}

static void
step_probe (SiftTimeCanvas *self, const SiftTrack *track, int direction)
{
  SiftZoom *zoom = sift_session_get_zoom (self->session);
  SiftSpan view = sift_zoom_get_view (zoom);
  guint64 time_ns = direction < 0 ? view.end_ns + 1 : view.start_ns - (view.start_ns > 0);
  g_autofree char *markup = NULL;
  SiftTimeScale scale;

  if (gtk_widget_get_visible (GTK_WIDGET (self->card)) && self->probe_ns != 0)
    time_ns = self->probe_ns;
  if (!sift_track_find_next (track, sift_time_axis_get_whole (self->axis), direction, &time_ns))
    {
      gtk_widget_error_bell (GTK_WIDGET (self));
      return;
    }
  sift_zoom_reveal (zoom, time_ns);
  self->probe_ns = time_ns;
  scale = get_scale (self);
  markup = describe_spot (self, &(SiftSpot){ track, { time_ns, time_ns }, { time_ns, time_ns } });
  show_card (self, markup, (int) sift_time_scale_get_x (&scale, time_ns));
}

static void
show_track (SiftTimeCanvas *self, gboolean wants_card)
{
  const SiftTrack *track = sift_tracks_get_cursor (self->tracks);
  g_autofree char *markup =
      track != NULL ? sift_track_describe (track, sift_time_axis_get_whole (self->axis)) : NULL;

  self->probe_ns = 0;
  if (markup != NULL && wants_card)
    show_card (self, markup, sift_time_axis_get_label_width (self->axis) / 2);
  else if (markup != NULL)
    announce (self, markup);
}

static void
show_menu (SiftTimeCanvas *self, const SiftTrack *track, GdkRectangle place)
{
  g_autoptr (GMenuModel) model = sift_track_menu_new (self->session, track);

  if (g_menu_model_get_n_items (model) == 0)
    return;
  hide_card (self);
  sift_tracks_set_cursor (self->tracks, track);
  sift_widget_set_css_class (GTK_WIDGET (self), "has-menu", track != NULL);
  sift_compat_show_menu (GTK_WIDGET (self->menu), model, place);
}

static void
on_menu_closed (SiftTimeCanvas *self)
{
  gtk_widget_remove_css_class (GTK_WIDGET (self), "has-menu");
  gtk_widget_grab_focus (GTK_WIDGET (self));
}

static void
on_long_pressed (SiftTimeCanvas *self, double x, double y, GtkGesture *gesture)
{
  gtk_gesture_set_state (gesture, GTK_EVENT_SEQUENCE_CLAIMED);
  show_menu (self, pick (self, y), (GdkRectangle){ (int) x, (int) y, 1, 1 });
}

static void
on_pressed (SiftTimeCanvas *self, int n_presses, double x, double y, GtkGesture *gesture)
{
  self->pressed = (GdkRectangle){ (int) x, (int) y, 1, 1 };
  hide_card (self);
  sift_tracks_set_cursor (self->tracks, pick (self, y));
}

static void
on_released (SiftTimeCanvas *self, int n_presses, double x, double y, GtkGestureSingle *gesture)
{
  guint button = gtk_gesture_single_get_current_button (gesture);
  gboolean is_click =
      !gtk_drag_check_threshold (GTK_WIDGET (self), self->pressed.x, self->pressed.y, (int) x, (int) y);

  /* Not at the press: the menu would get the release, and the next click here would be lost. */
  if (button == GDK_BUTTON_SECONDARY)
    show_menu (self, pick (self, self->pressed.y), self->pressed);
  else if (button == GDK_BUTTON_PRIMARY && is_click && sift_is_on_labels (self->axis, x) &&
           pick (self, y) != NULL)
    sift_track_list_toggle (self->list, pick (self, y));
}

static gboolean
on_key (SiftTimeCanvas *self, guint keyval, guint keycode, GdkModifierType modifiers)
{
  const SiftTrack *track = sift_tracks_get_cursor (self->tracks);
  gboolean has_card = gtk_widget_get_visible (GTK_WIDGET (self->card));

  keyval = gdk_keyval_to_lower (keyval);
  if (modifiers & (GDK_CONTROL_MASK | GDK_ALT_MASK) || gtk_widget_get_visible (GTK_WIDGET (self->menu)))
    return GDK_EVENT_PROPAGATE;
  if (keyval == GDK_KEY_Menu || (keyval == GDK_KEY_F10 && modifiers & GDK_SHIFT_MASK))
    show_menu (self, track, reveal_cursor (self, sift_time_axis_get_label_width (self->axis)));
  else if (has_card && (keyval == GDK_KEY_Escape || (keyval == GDK_KEY_i && self->probe_ns == 0)))
    hide_card (self);
  else if (sift_tracks_move_cursor (self->tracks, keyval))
    show_track (self, has_card);
  else if (keyval == GDK_KEY_i)
    show_track (self, TRUE);
  else if (track != NULL && (keyval == GDK_KEY_comma || keyval == GDK_KEY_period))
    step_probe (self, track, keyval == GDK_KEY_comma ? -1 : 1);
  else if (track != NULL &&
           (keyval == GDK_KEY_Return || keyval == GDK_KEY_KP_Enter || keyval == GDK_KEY_space))
    sift_track_list_toggle (self->list, track);
  else
    return GDK_EVENT_PROPAGATE;
  return GDK_EVENT_STOP;
}

static void
paint_rule (SiftTimeCanvas *self, GtkSnapshot *snapshot, double x, float opacity)
{
  GdkRGBA color = sift_fade (sift_compat_get_text_color (GTK_WIDGET (self)), opacity);

  gtk_snapshot_append_color (
      snapshot, &color,
      &GRAPHENE_RECT_INIT ((float) (int) x, 0, 1, (float) gtk_widget_get_height (GTK_WIDGET (self))));
}

static void
sift_time_canvas_snapshot (GtkWidget *widget, GtkSnapshot *snapshot)
{
  SiftTimeCanvas *self = SIFT_TIME_CANVAS (widget);
  const GArray *ranges = sift_session_get_ranges (self->session);
  SiftTimeScale scale = get_scale (self);

  GTK_WIDGET_CLASS (sift_time_canvas_parent_class)->snapshot (widget, snapshot);
  paint_rule (self, snapshot, sift_time_axis_get_label_width (self->axis), 0.12F);
  for (guint i = 0; i < ranges->len; i++)
    sift_paint_range (widget, snapshot, &scale, g_array_index (ranges, SiftSpan, i), ranges->len == 1);
  if (gtk_widget_get_visible (GTK_WIDGET (self->card)) && self->probe_ns != 0)
    paint_rule (self, snapshot, sift_time_scale_get_x (&scale, self->probe_ns), 0.7F);
}

static void
sift_time_canvas_dispose (GObject *object)
{
  SiftTimeCanvas *self = SIFT_TIME_CANVAS (object);

  gtk_widget_dispose_template (GTK_WIDGET (self), SIFT_TYPE_TIME_CANVAS);
  for (GtkWidget *child; (child = gtk_widget_get_first_child (GTK_WIDGET (self))) != NULL;)
    gtk_widget_unparent (child);
  g_clear_object (&self->tooltip_label);
  g_clear_object (&self->list);
  g_clear_object (&self->axis);
  G_OBJECT_CLASS (sift_time_canvas_parent_class)->dispose (object);
}

static void
sift_time_canvas_class_init (SiftTimeCanvasClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = sift_time_canvas_dispose;
  widget_class->snapshot = sift_time_canvas_snapshot;
  widget_class->query_tooltip = sift_time_canvas_query_tooltip;

  g_type_ensure (SIFT_TYPE_TIME_RULER);
  g_type_ensure (SIFT_TYPE_TRACKS);
  gtk_widget_class_set_css_name (widget_class, "timecanvas");
  gtk_widget_class_set_accessible_role (widget_class, GTK_ACCESSIBLE_ROLE_GROUP);
  gtk_widget_class_set_template_from_resource (widget_class, SIFT_RESOURCE ("timeline/sift-time-canvas.ui"));
  gtk_widget_class_bind_template_child (widget_class, SiftTimeCanvas, ruler);
  gtk_widget_class_bind_template_child (widget_class, SiftTimeCanvas, tracks);
  gtk_widget_class_bind_template_child (widget_class, SiftTimeCanvas, menu);
  gtk_widget_class_bind_template_child (widget_class, SiftTimeCanvas, card);
  gtk_widget_class_bind_template_child (widget_class, SiftTimeCanvas, card_label);
  gtk_widget_class_bind_template_callback (widget_class, on_pressed);
  gtk_widget_class_bind_template_callback (widget_class, on_released);
  gtk_widget_class_bind_template_callback (widget_class, on_long_pressed);
  gtk_widget_class_bind_template_callback (widget_class, on_menu_closed);
  gtk_widget_class_bind_template_callback (widget_class, on_key);
  gtk_widget_class_bind_template_callback (widget_class, on_motion);
  gtk_widget_class_bind_template_callback (widget_class, on_leave);
}

static void
sift_time_canvas_init (SiftTimeCanvas *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
  sift_compat_mend_menu (GTK_WIDGET (self->menu));
  self->tooltip_label = g_object_ref_sink (g_object_new (GTK_TYPE_LABEL, "xalign", 0.0, NULL));
  gtk_widget_add_css_class (self->tooltip_label, "spot-text");
}

void
sift_time_canvas_attach (SiftTimeCanvas *self, SiftTimeAxis *axis, SiftTrackList *list)
{
  GtkEventController *focus = gtk_event_controller_focus_new ();

  self->axis = g_object_ref (axis);
  self->session = sift_time_axis_get_session (axis);
  self->list = g_object_ref (list);
  sift_time_ruler_attach (self->ruler, axis);
  sift_tracks_attach (self->tracks, axis, list);
  sift_time_navigation_add (GTK_WIDGET (self), axis);
  sift_range_gestures_add (GTK_WIDGET (self), axis);
  g_signal_connect_object (axis, "changed", G_CALLBACK (hide_card), self, G_CONNECT_SWAPPED);
  g_signal_connect_object (list, "changed", G_CALLBACK (hide_card), self, G_CONNECT_SWAPPED);
  g_signal_connect_object (focus, "leave", G_CALLBACK (hide_card), self, G_CONNECT_SWAPPED);
  gtk_widget_add_controller (GTK_WIDGET (self), focus);
}
