#include "config.h"

#include "app/timeline/sift-time-ruler.h"

#include <glib/gi18n-lib.h>
#include <math.h>

#include "app/timeline/sift-range-painter.h"
#include "app/timeline/sift-track-painter.h"
#include "app/widgets/sift-compat.h"
#include "app/widgets/sift-widgets.h"

#define LABEL_DISTANCE 76
#define LABEL_GAP 5
#define MAJOR_TICK_LENGTH 18
#define MINOR_TICK_LENGTH 4
#define MINOR_TICKS_PER_STEP 5
#define MARKS_HEIGHT 3

struct _SiftTimeRuler
{
  GtkWidget parent_instance;
  SiftTimeAxis *axis;
};

G_DEFINE_FINAL_TYPE (SiftTimeRuler, sift_time_ruler, GTK_TYPE_WIDGET)

/* @align is 0 if it starts at @x, and 1 if it ends there. */
static void
paint_text (GtkWidget *widget,
            GtkSnapshot *snapshot,
            const guint8 *is_covered,
            const char *text,
            int x,
            int align)
{
  g_autoptr (PangoLayout) layout = gtk_widget_create_pango_layout (widget, text);
  int width, height;

  pango_layout_get_pixel_size (layout, &width, &height);
  x -= align * width;
  if (x >= 0 && x + width <= gtk_widget_get_width (widget) &&
      memchr (is_covered + x, TRUE, (gsize) width) == NULL)
    sift_snapshot_append_text (snapshot, layout, sift_fade (sift_compat_get_text_color (widget), 0.7F), x,
                               (SIFT_RULER_HEIGHT - height) / 2);
}

static void
paint_ticks (GtkWidget *widget,
             GtkSnapshot *snapshot,
             const guint8 *is_covered,
             const SiftTimeScale *scale,
             guint64 step_ns,
             double base_ns)
{
  guint64 minor_step_ns = step_ns / MINOR_TICKS_PER_STEP;
  GdkRGBA color = sift_fade (sift_compat_get_text_color (widget), 0.25F);
  guint64 length_ns = sift_span_get_length (scale->span);
  guint64 first_ns =
      (minor_step_ns - sift_time_scale_get_phase (scale, scale->span.start_ns, minor_step_ns)) %
      minor_step_ns;

  for (guint64 i = 0; first_ns <= length_ns && i <= (length_ns - first_ns) / minor_step_ns; i++)
    {
      guint64 time_ns = scale->span.start_ns + first_ns + i * minor_step_ns;
      int x = (int) round (sift_time_scale_get_x (scale, time_ns));
      gboolean is_major = sift_time_scale_get_phase (scale, time_ns, step_ns) == 0;
      float length = is_major && !is_covered[CLAMP (x, 0, gtk_widget_get_width (widget))] ? MAJOR_TICK_LENGTH
                                                                                          : MINOR_TICK_LENGTH;

      gtk_snapshot_append_color (snapshot, &color,
                                 &GRAPHENE_RECT_INIT ((float) x, SIFT_RULER_HEIGHT - length, 1, length));
      if (is_major)
        {
          g_autofree char *text =
              sift_format_tick (sift_time_since (time_ns, scale->origin_ns) - base_ns, step_ns);

          paint_text (widget, snapshot, is_covered, text, x + LABEL_GAP, 0);
        }
    }
}

/* A band for each range of a baseline that is a selection, with its name where no other label is. */
static void
paint_baseline (SiftTimeRuler *self, GtkSnapshot *snapshot, const SiftTimeScale *scale, guint8 *is_covered)
{
  GtkWidget *widget = GTK_WIDGET (self);
  const SiftBasis *basis =
      sift_baseline_get_basis (sift_session_get_baseline (sift_time_axis_get_session (self->axis)));
  GdkRGBA ink = sift_compat_get_text_color (widget);
  GdkRGBA band = sift_fade (ink, 0.12F);
  g_autoptr (PangoLayout) layout = NULL;
  g_autoptr (GArray) spans = NULL;
  int width, height;

  if (basis == NULL || basis->filter == NULL || !sift_filter_has_scope (basis->filter, SIFT_SCOPE_TIME))
    return;
  spans = sift_filter_dup_spans (basis->filter, basis->overview->index);
  layout = gtk_widget_create_pango_layout (widget, sift_side_get_title (SIFT_BEFORE));
  pango_layout_get_pixel_size (layout, &width, &height);
  for (guint i = 0; i < spans->len; i++)
    {
      SiftSpan span = sift_span_clamp (g_array_index (spans, SiftSpan, i), scale->span);
      int left = (int) round (sift_time_scale_get_x (scale, span.start_ns));
      int right =
          MIN ((int) round (sift_time_scale_get_x (scale, span.end_ns)), gtk_widget_get_width (widget));
      int x = (left + right - width) / 2;

      if (right > left)
        gtk_snapshot_append_color (
            snapshot, &band,
            &GRAPHENE_RECT_INIT ((float) left, 0, (float) (right - left), SIFT_RULER_HEIGHT));
      if (x <= left || memchr (is_covered + x, TRUE, (gsize) width) != NULL)
        continue;
      sift_snapshot_append_text (snapshot, layout, ink, x, (SIFT_RULER_HEIGHT - height) / 2);
      memset (is_covered + x, TRUE, (gsize) width);
    }
}

static gboolean
lacks_times (SiftTimeRuler *self)
{
  const SiftIndex *index = sift_time_axis_get_whole (self->axis)->selection->index;

  return index->lacks_times && index->first_sample_ns == index->last_activity_ns;
}

static void
sift_time_ruler_snapshot (GtkWidget *widget, GtkSnapshot *snapshot)
{
  SiftTimeRuler *self = SIFT_TIME_RULER (widget);
  SiftTimeScale scale = sift_time_axis_get_scale (self->axis, gtk_widget_get_width (widget));
  guint64 step_ns = MAX (sift_time_scale_get_step (&scale, LABEL_DISTANCE), MINOR_TICKS_PER_STEP);
  double base_ns = sift_time_scale_get_base (&scale, step_ns);
  const GArray *ranges = sift_session_get_ranges (sift_time_axis_get_session (self->axis));
  g_autofree guint8 *is_covered = g_new0 (guint8, (gsize) gtk_widget_get_width (widget) + 1);

  for (guint i = 0; i < ranges->len; i++)
    sift_mark_range_cover (widget, &scale, g_array_index (ranges, SiftSpan, i), ranges->len == 1, is_covered);
  paint_baseline (self, snapshot, &scale, is_covered);
  if (base_ns != 0)
    {
      g_autofree char *base = sift_format_instant (base_ns, 10 * sift_span_get_length (scale.span) - 1);
      /* Translators: a time, to which those on the ruler are to be added */
      g_autofree char *text = g_strdup_printf (_ ("%s +"), base);

      paint_text (widget, snapshot, is_covered, text, sift_time_axis_get_label_width (self->axis) - LABEL_GAP,
                  1);
    }
  if (lacks_times (self))
    paint_text (widget, snapshot, is_covered, _ ("No times were recorded"), (int) scale.x, 0);
  else
    paint_ticks (widget, snapshot, is_covered, &scale, step_ns, base_ns);
  sift_paint_track (widget, snapshot, self->axis, &scale, &(SiftTrack){ SIFT_TRACK_PROCESSES, 0, SIFT_NONE },
                    SIFT_PAINT_TRACEPOINTS | SIFT_PAINT_LOSSES, SIFT_RULER_HEIGHT - MARKS_HEIGHT - 1,
                    MARKS_HEIGHT);
}

static void
sift_time_ruler_finalize (GObject *object)
{
  g_clear_object (&SIFT_TIME_RULER (object)->axis);
  G_OBJECT_CLASS (sift_time_ruler_parent_class)->finalize (object);
}

static void
sift_time_ruler_class_init (SiftTimeRulerClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = sift_time_ruler_finalize;
  GTK_WIDGET_CLASS (klass)->snapshot = sift_time_ruler_snapshot;
  gtk_widget_class_set_css_name (GTK_WIDGET_CLASS (klass), "timeruler");
  gtk_widget_class_set_accessible_role (GTK_WIDGET_CLASS (klass), GTK_ACCESSIBLE_ROLE_IMG);
}

static void
sift_time_ruler_init (SiftTimeRuler *self)
{
  gtk_widget_set_size_request (GTK_WIDGET (self), -1, SIFT_RULER_HEIGHT);
}

static void
on_zoom_changed (SiftTimeRuler *self)
{
  SiftSession *session = sift_time_axis_get_session (self->axis);
  g_autofree char *view = sift_overview_format_span (sift_session_get_overview (session),
                                                     sift_zoom_get_view (sift_session_get_zoom (session)));
  g_autofree char *name =
      g_strdup_printf (_ ("Ruler: %s"), lacks_times (self) ? _ ("No times were recorded") : view);

  sift_set_accessible_name (self, name);
}

void
sift_time_ruler_attach (SiftTimeRuler *self, SiftTimeAxis *axis)
{
  self->axis = g_object_ref (axis);
  g_signal_connect_object (axis, "changed", G_CALLBACK (gtk_widget_queue_draw), self, G_CONNECT_SWAPPED);
  g_signal_connect_object (sift_session_get_zoom (sift_time_axis_get_session (axis)), "changed",
                           G_CALLBACK (on_zoom_changed), self, G_CONNECT_SWAPPED);
  g_signal_connect_object (sift_session_get_baseline (sift_time_axis_get_session (axis)), "changed",
                           G_CALLBACK (gtk_widget_queue_draw), self, G_CONNECT_SWAPPED);
  on_zoom_changed (self);
}
