#include "config.h"

#include "app/timeline/sift-timeline.h"

#include <glib/gi18n-lib.h>

#include "analysis/sift-shorten.h"
#include "app/preferences/sift-settings.h"
#include "app/timeline/sift-legend.h"
#include "app/timeline/sift-overview-strip.h"
#include "app/timeline/sift-time-canvas.h"
#include "app/timeline/sift-track-text.h"
#include "app/widgets/sift-event-button.h"
#include "app/widgets/sift-widgets.h"
#include "util/sift-text.h"

#define LABEL_WIDTH_STEP 40
#define GLOW_CHARS 32

struct _SiftTimeline
{
  GtkBox parent_instance;
  SiftSession *session;
  SiftTimeAxis *axis;
  SiftTrackList *list;
  GActionMap *actions;
  guint32 shown_event;

  GMenuModel *menu;
  GtkWidget *header;
  GtkWidget *corner;
  GtkMenuButton *event_button;
  SiftOverviewStrip *strip;
  SiftTimeCanvas *canvas;
  GtkWidget *legend;
  GtkLabel *range_label;
  GtkWidget *glow_button;
  GtkBox *glow_box;
  GtkLabel *glow_label;
};

G_DEFINE_FINAL_TYPE (SiftTimeline, sift_timeline, GTK_TYPE_BOX)

static void
show_legend (SiftTimeline *self)
{
  const SiftLayer *whole = sift_time_axis_get_whole (self->axis);

  if (whole->event != self->shown_event)
    sift_legend_fill (GTK_BOX (self->legend), whole);
  self->shown_event = whole->event;
}

static char *
describe_glow (const SiftLayer *lit, const char *title)
{
  guint n_waits = lit->selection->waits->len;
  g_autofree char *samples = sift_format_samples (lit->selection->n_rows);
  g_autofree char *count = sift_format_count (n_waits);
  g_autofree char *waits = g_strdup_printf (ngettext ("%s wait", "%s waits", n_waits), count);

  if (n_waits > 0 && lit->selection->n_rows > 0)
    /* Translators: "12 samples", "3 waits" and a function */
    return g_strdup_printf (_ ("Stop Lighting Up %s and %s in %s"), samples, waits, title);
  /* Translators: "12 samples" or "3 waits", and a function */
  return g_strdup_printf (_ ("Stop Lighting Up %s in %s"),
                          n_waits > 0 || lit->waited != NULL ? waits : samples, title);
}

static void
show_glow (SiftTimeline *self, SiftGlow *glow)
{
  const SiftFunctionKey *function = sift_glow_get_function (glow);
  g_autofree char *title = NULL;
  g_autofree char *shorter = NULL;
  g_autofree char *label = NULL;
  g_autofree char *name = NULL;

  if (function == NULL && gtk_widget_is_focus (self->glow_button))
    gtk_widget_grab_focus (GTK_WIDGET (self->canvas));
  gtk_widget_set_visible (self->glow_button, function != NULL);
  if (function == NULL)
    return;
  title = sift_function_key_dup_title (function);
  shorter = sift_fold_function (title, GLOW_CHARS);
  /* Translators: in the legend, with the name of a function */
  label = g_strdup_printf (_ ("In %s"), shorter);
  name = describe_glow (sift_glow_get_layer (glow), title);
  gtk_label_set_label (self->glow_label, label);
  gtk_widget_set_tooltip_text (self->glow_button, name);
  sift_set_accessible_name (self->glow_button, name);
}

/* While a range is dragged, it takes the legend's place. */
static void
show_range (SiftTimeline *self)
{
  const SiftSlice *slice = sift_session_get_slice (self->session);
  gboolean is_shown = slice != NULL && sift_session_is_in_gesture (self->session) &&
                      slice->selection->spans->len > 0 &&
                      sift_filter_has (slice->selection->filter, SIFT_KEY_TIME, SIFT_KEEP);
  g_autofree char *text = is_shown ? sift_ranges_describe (slice->selection->spans, slice->selection->index,
                                                           slice->event, slice->costs)
                                   : NULL;

  gtk_label_set_label (self->range_label, is_shown ? text : "");
  gtk_widget_set_visible (GTK_WIDGET (self->range_label), is_shown);
  gtk_widget_set_visible (self->legend, !is_shown);
}

static void
on_order (GSimpleAction *action, GVariant *order, gpointer self)
{
  g_simple_action_set_state (action, order);
  sift_track_list_set_order (SIFT_TIMELINE (self)->list, g_variant_get_int32 (order));
}

static void
on_expand (GSimpleAction *action, GVariant *are_expanded, gpointer self)
{
  sift_track_list_expand_processes (SIFT_TIMELINE (self)->list, g_variant_get_boolean (are_expanded));
}

static void
on_resize_labels (GSimpleAction *action, GVariant *direction, gpointer user_data)
{
  SiftTimeline *self = user_data;

  sift_time_axis_resize_labels (self->axis,
                                sift_time_axis_get_label_width (self->axis) +
                                    g_variant_get_int32 (direction) * LABEL_WIDTH_STEP,
                                gtk_widget_get_width (GTK_WIDGET (self)));
}

static gboolean
sift_timeline_grab_focus (GtkWidget *widget)
{
  return gtk_widget_grab_focus (GTK_WIDGET (SIFT_TIMELINE (widget)->canvas));
}

static void
sift_timeline_dispose (GObject *object)
{
  SiftTimeline *self = SIFT_TIMELINE (object);

  gtk_widget_dispose_template (GTK_WIDGET (self), SIFT_TYPE_TIMELINE);
  g_clear_object (&self->actions);
  g_clear_object (&self->list);
  g_clear_object (&self->axis);
  G_OBJECT_CLASS (sift_timeline_parent_class)->dispose (object);
}

static void
sift_timeline_class_init (SiftTimelineClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = sift_timeline_dispose;
  widget_class->grab_focus = sift_timeline_grab_focus;

  g_type_ensure (SIFT_TYPE_OVERVIEW_STRIP);
  g_type_ensure (SIFT_TYPE_TIME_CANVAS);
  gtk_widget_class_set_css_name (widget_class, "timeline");
  gtk_widget_class_set_template_from_resource (widget_class, SIFT_RESOURCE ("timeline/sift-timeline.ui"));
  gtk_widget_class_bind_template_child (widget_class, SiftTimeline, menu);
  gtk_widget_class_bind_template_child (widget_class, SiftTimeline, header);
  gtk_widget_class_bind_template_child (widget_class, SiftTimeline, corner);
  gtk_widget_class_bind_template_child (widget_class, SiftTimeline, event_button);
  gtk_widget_class_bind_template_child (widget_class, SiftTimeline, strip);
  gtk_widget_class_bind_template_child (widget_class, SiftTimeline, canvas);
  gtk_widget_class_bind_template_child (widget_class, SiftTimeline, legend);
  gtk_widget_class_bind_template_child (widget_class, SiftTimeline, range_label);
  gtk_widget_class_bind_template_child (widget_class, SiftTimeline, glow_button);
  gtk_widget_class_bind_template_child (widget_class, SiftTimeline, glow_box);
  gtk_widget_class_bind_template_child (widget_class, SiftTimeline, glow_label);
}

static void
sift_timeline_init (SiftTimeline *self)
{
  static const GActionEntry entries[] = {
    { "order", NULL, "i", "0", on_order },
    { "expand", on_expand, "b" },
    { "resize-labels", on_resize_labels, "i" },
  };

  self->shown_event = SIFT_NONE;
  self->actions = G_ACTION_MAP (g_simple_action_group_new ());
  g_action_map_add_action_entries (self->actions, entries, G_N_ELEMENTS (entries), self);
  gtk_widget_insert_action_group (GTK_WIDGET (self), "timeline", G_ACTION_GROUP (self->actions));
  gtk_widget_init_template (GTK_WIDGET (self));
  gtk_box_prepend (self->glow_box, sift_legend_new_lit_swatch ());
  /* Time runs from left to right in every language. */
  gtk_widget_set_direction (self->header, GTK_TEXT_DIR_LTR);
}

void
sift_timeline_attach (SiftTimeline *self, SiftSession *session, GSettings *settings)
{
  self->session = session;
  self->axis = sift_time_axis_new (session);
  self->list = sift_track_list_new (session);
  sift_settings_remember (settings, "label-width", self->axis, "label-width");
  g_object_bind_property (self->axis, "label-width", self->corner, "width-request", G_BINDING_SYNC_CREATE);
  sift_overview_strip_attach (self->strip, self->axis);
  sift_time_canvas_attach (self->canvas, self->axis, self->list);

  sift_event_button_attach (self->event_button, session, self->menu, _ ("Event and Rows: %s"));
  show_legend (self);
  g_signal_connect_object (sift_time_axis_get_glow (self->axis), "changed", G_CALLBACK (show_glow), self,
                           G_CONNECT_SWAPPED);
  g_signal_connect_object (session, "slice-changed", G_CALLBACK (show_legend), self, G_CONNECT_SWAPPED);
  g_signal_connect_object (session, "slice-changed", G_CALLBACK (show_range), self, G_CONNECT_SWAPPED);
  g_signal_connect_object (session, "history-changed", G_CALLBACK (show_range), self, G_CONNECT_SWAPPED);
}
