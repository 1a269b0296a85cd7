#include "app/timeline/sift-track-row.h"

#include "app/timeline/sift-track-painter.h"
#include "app/widgets/sift-compat.h"
#include "app/widgets/sift-widgets.h"

#define PADDING 6
#define EXPANDER_SIZE 12
#define THREAD_INDENT 10
#define GRAPH_PADDING 2
#define DIM 0.6F

struct _SiftTrackRow
{
  GtkWidget parent_instance;
  SiftTimeAxis *axis;
  SiftTrack track;
  PangoLayout *name; /* these two are NULL without a track */
  PangoLayout *id;
};

G_DEFINE_FINAL_TYPE (SiftTrackRow, sift_track_row, GTK_TYPE_WIDGET)

static gboolean
is_selected (SiftTrackRow *self)
{
  const SiftSlice *slice = sift_session_get_slice (sift_time_axis_get_session (self->axis));

  if (slice != NULL && sift_track_is_task (&self->track))
    return sift_cost_is_some (sift_task_get_cost (sift_track_get_task (&self->track), slice->costs));
  return slice == NULL || self->track.kind != SIFT_TRACK_CPU ||
         sift_layer_count (slice->timeless, sift_track_get_lane (&self->track)) > 0;
}

static void
paint_expander (SiftTrackRow *self, GtkSnapshot *snapshot, GdkRGBA color)
{
  GtkWidget *widget = GTK_WIDGET (self);
  g_autoptr (GtkIconPaintable) icon =
      gtk_icon_theme_lookup_icon (gtk_icon_theme_get_for_display (gtk_widget_get_display (widget)),
                                  self->track.is_expanded ? "pan-down-symbolic" : "pan-end-symbolic", NULL,
                                  EXPANDER_SIZE, gtk_widget_get_scale_factor (widget), GTK_TEXT_DIR_LTR, 0);

  gtk_snapshot_save (snapshot);
  gtk_snapshot_translate (snapshot,
                          &GRAPHENE_POINT_INIT (PADDING, (SIFT_TRACK_HEIGHT - EXPANDER_SIZE) / 2.0F));
  gtk_symbolic_paintable_snapshot_symbolic (GTK_SYMBOLIC_PAINTABLE (icon), snapshot, EXPANDER_SIZE,
                                            EXPANDER_SIZE, &color, 1);
  gtk_snapshot_restore (snapshot);
}

static void
paint_label (SiftTrackRow *self, GtkSnapshot *snapshot, GdkRGBA ink)
{
  gboolean is_indented = self->track.kind == SIFT_TRACK_THREAD || self->track.kind == SIFT_TRACK_CPU;
  int name_x = PADDING + EXPANDER_SIZE + PADDING / 2 + (is_indented ? THREAD_INDENT : 0);
  int id_width, id_x, height, top;

  pango_layout_get_pixel_size (self->id, &id_width, NULL);
  id_x = sift_time_axis_get_label_width (self->axis) - PADDING - id_width;
  pango_layout_set_width (self->name, MAX (id_x - name_x - PADDING, 1) * PANGO_SCALE);
  pango_layout_get_pixel_size (self->name, NULL, &height);
  top = (SIFT_TRACK_HEIGHT - height) / 2;

  if (self->track.can_expand)
    paint_expander (self, snapshot, sift_fade (ink, DIM));
  sift_snapshot_append_text (
      snapshot, self->name,
      sift_fade (ink, is_selected (self) && !sift_track_is_heading (&self->track) ? 1 : DIM), name_x, top);
  sift_snapshot_append_text (
      snapshot, self->id, sift_fade (ink, DIM), id_x,
      top + PANGO_PIXELS (pango_layout_get_baseline (self->name) - pango_layout_get_baseline (self->id)));
}

/* What its children show better, an expanded track leaves to them. */
static SiftPaintParts
get_parts (const SiftTrack *track)
{
  if (!track->is_expanded)
    return SIFT_PAINT_SAMPLES | SIFT_PAINT_LOSSES | (sift_track_is_task (track) ? SIFT_PAINT_TRACEPOINTS : 0);
  return sift_track_is_heading (track) ? 0 : SIFT_PAINT_SAMPLES;
}

static void
sift_track_row_snapshot (GtkWidget *widget, GtkSnapshot *snapshot)
{
  SiftTrackRow *self = SIFT_TRACK_ROW (widget);
  int width = gtk_widget_get_width (widget);
  SiftTimeScale scale = sift_time_axis_get_scale (self->axis, width);
  GdkRGBA ink = sift_compat_get_text_color (widget);
  GdkRGBA rule = sift_fade (ink, 0.08F);

  if (self->name == NULL)
    return;
  if (self->track.kind != SIFT_TRACK_THREAD && self->track.kind != SIFT_TRACK_CPU)
    gtk_snapshot_append_color (snapshot, &rule, &GRAPHENE_RECT_INIT (0, -1, (float) width, 1));
  paint_label (self, snapshot, ink);
  if (get_parts (&self->track) != 0)
    sift_paint_track (widget, snapshot, self->axis, &scale, &self->track, get_parts (&self->track),
                      GRAPH_PADDING, SIFT_TRACK_HEIGHT - 2 * GRAPH_PADDING);
}

static void
forget_label (SiftTrackRow *self)
{
  g_clear_object (&self->name);
  g_clear_object (&self->id);
}

static void
sift_track_row_finalize (GObject *object)
{
  forget_label (SIFT_TRACK_ROW (object));
  g_object_unref (SIFT_TRACK_ROW (object)->axis);
  G_OBJECT_CLASS (sift_track_row_parent_class)->finalize (object);
}

static void
sift_track_row_class_init (SiftTrackRowClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->finalize = sift_track_row_finalize;
  widget_class->snapshot = sift_track_row_snapshot;
  gtk_widget_class_set_css_name (widget_class, "trackrow");
  gtk_widget_class_set_accessible_role (widget_class, GTK_ACCESSIBLE_ROLE_TREE_ITEM);
}

static void
sift_track_row_init (SiftTrackRow *self)
{
  gtk_widget_set_size_request (GTK_WIDGET (self), -1, SIFT_TRACK_HEIGHT);
}

GtkWidget *
sift_track_row_new (SiftTimeAxis *axis)
{
  SiftTrackRow *self = g_object_new (SIFT_TYPE_TRACK_ROW, NULL);

  self->axis = g_object_ref (axis);
  g_signal_connect_object (axis, "changed", G_CALLBACK (gtk_widget_queue_draw), self, G_CONNECT_SWAPPED);
  return GTK_WIDGET (self);
}

/* Takes @text and @style. */
static PangoLayout *
lay_out (SiftTrackRow *self, char *text, PangoAttribute *style)
{
  PangoLayout *layout = gtk_widget_create_pango_layout (GTK_WIDGET (self), text);
  g_autoptr (PangoAttrList) attributes = pango_attr_list_new ();

  pango_attr_list_insert (attributes, style);
  pango_layout_set_attributes (layout, attributes);
  pango_layout_set_single_paragraph_mode (layout, TRUE);
  pango_layout_set_auto_dir (layout, FALSE);
  g_free (text);
  return layout;
}

static void
take_track (SiftTrackRow *self, const SiftTrack *track)
{
  const SiftIndex *index = sift_time_axis_get_whole (self->axis)->selection->index;
  gboolean is_bold = track->kind == SIFT_TRACK_PROCESS || sift_track_is_heading (track);
  g_autofree char *title = sift_track_dup_title (track, index);

  self->track = *track;
  forget_label (self);
  self->name = lay_out (self, sift_track_dup_name (track, index),
                        pango_attr_weight_new (is_bold ? PANGO_WEIGHT_BOLD : PANGO_WEIGHT_NORMAL));
  self->id = lay_out (self, sift_track_dup_id (track, index), pango_attr_scale_new (0.88));
  /* In the middle, because it is the end that tells worker-1 from worker-2. */
  pango_layout_set_ellipsize (self->name, PANGO_ELLIPSIZE_MIDDLE);

  sift_set_accessible_name (self, title);
  gtk_accessible_update_state (GTK_ACCESSIBLE (self), GTK_ACCESSIBLE_STATE_EXPANDED,
                               track->can_expand ? track->is_expanded : GTK_ACCESSIBLE_VALUE_UNDEFINED, -1);
  sift_widget_set_css_class (GTK_WIDGET (self), "group", sift_track_is_heading (track));
  gtk_widget_queue_draw (GTK_WIDGET (self));
}

void
sift_track_row_set_track (SiftTrackRow *self, const SiftTrack *track)
{
  if (self->name == NULL || memcmp (track, &self->track, sizeof *track) != 0)
    take_track (self, track);
}
