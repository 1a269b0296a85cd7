#include "app/timeline/sift-time-ruler.h"

#include <math.h>

#include "app/sift-compat.h"
#include "app/timeline/sift-timeline-geometry.h"
#include "app/widgets/sift-widgets.h"

#define LABEL_DISTANCE 72
#define LABEL_GAP 5
#define CAPTION_PADDING 12
#define MAJOR_TICK_LENGTH 18
#define MINOR_TICK_LENGTH 4
#define MINOR_TICKS_PER_STEP 5

struct _SiftTimeRuler
{
  GtkWidget parent_instance;
  SiftSpan span;
  char *caption;
};

G_DEFINE_FINAL_TYPE (SiftTimeRuler, sift_time_ruler, GTK_TYPE_WIDGET)

static void
paint_text (GtkWidget *widget, GtkSnapshot *snapshot, PangoLayout *layout, float x)
{
  GdkRGBA color = sift_fade (sift_compat_get_text_color (widget), 0.7F);
  int width, height, y;

  pango_layout_get_pixel_size (layout, &width, &height);
  if ((int) x + width > gtk_widget_get_width (widget))
    return;
  y = (SIFT_RULER_HEIGHT - height) / 2;
  gtk_snapshot_save (snapshot);
  gtk_snapshot_translate (snapshot, &GRAPHENE_POINT_INIT (x, (float) y));
  gtk_snapshot_append_layout (snapshot, layout, &color);
  gtk_snapshot_restore (snapshot);
}

static void
sift_time_ruler_snapshot (GtkWidget *widget, GtkSnapshot *snapshot)
{
  SiftTimeRuler *self = SIFT_TIME_RULER (widget);
  SiftTimeScale scale = sift_time_scale_fit (self->span, gtk_widget_get_width (widget));
  guint64 step_ns = MAX (sift_time_scale_get_step (&scale, LABEL_DISTANCE), MINOR_TICKS_PER_STEP);
  guint64 minor_step_ns = step_ns / MINOR_TICKS_PER_STEP;
  GdkRGBA color = sift_fade (sift_compat_get_text_color (widget), 0.25F);
  g_autoptr (PangoLayout) caption = gtk_widget_create_pango_layout (widget, self->caption);

  pango_layout_set_ellipsize (caption, PANGO_ELLIPSIZE_END);
  pango_layout_set_width (caption, ((int) scale.x - 2 * CAPTION_PADDING) * PANGO_SCALE);
  paint_text (widget, snapshot, caption, CAPTION_PADDING);

  for (guint64 i = 0; i <= (self->span.end_ns - self->span.start_ns) / minor_step_ns; i++)
    {
      float x = (float) round (sift_time_scale_get_x (&scale, self->span.start_ns + i * minor_step_ns));
      gboolean is_major = i % MINOR_TICKS_PER_STEP == 0;
      float length = is_major ? MAJOR_TICK_LENGTH : MINOR_TICK_LENGTH;

      gtk_snapshot_append_color (snapshot, &color,
                                 &GRAPHENE_RECT_INIT (x, SIFT_RULER_HEIGHT - length, 1, length));
      if (is_major)
        {
          g_autofree char *text = sift_format_tick (i * minor_step_ns, step_ns);
          g_autoptr (PangoLayout) label = gtk_widget_create_pango_layout (widget, text);

          paint_text (widget, snapshot, label, x + LABEL_GAP);
        }
    }
}

static void
sift_time_ruler_finalize (GObject *object)
{
  g_free (SIFT_TIME_RULER (object)->caption);
  G_OBJECT_CLASS (sift_time_ruler_parent_class)->finalize (object);
}

static void
sift_time_ruler_class_init (SiftTimeRulerClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = sift_time_ruler_finalize;
  GTK_WIDGET_CLASS (klass)->snapshot = sift_time_ruler_snapshot;
  gtk_widget_class_set_css_name (GTK_WIDGET_CLASS (klass), "timeruler");
}

static void
sift_time_ruler_init (SiftTimeRuler *self)
{
  gtk_widget_set_size_request (GTK_WIDGET (self), -1, SIFT_RULER_HEIGHT);
}

void
sift_time_ruler_set (SiftTimeRuler *self, SiftSpan span, const char *caption)
{
  self->span = span;
  g_free (self->caption);
  self->caption = g_strdup (caption);
  gtk_widget_queue_draw (GTK_WIDGET (self));
}
