#include "app/timeline/sift-range-painter.h"

#include <math.h>

#include "app/widgets/sift-compat.h"
#include "app/widgets/sift-widgets.h"
#include "util/sift-text.h"

#define BADGE_PADDING 7
#define BADGE_INSET 4
#define HANDLE_REACH 3

static void
paint_rounded (GtkSnapshot *snapshot, GdkRGBA color, int x, int width, int inset)
{
  GskRoundedRect shape;

  gsk_rounded_rect_init_from_rect (
      &shape,
      &GRAPHENE_RECT_INIT ((float) x, (float) inset, (float) width, (float) (SIFT_RULER_HEIGHT - 2 * inset)),
      3);
  gtk_snapshot_push_rounded_clip (snapshot, &shape);
  gtk_snapshot_append_color (snapshot, &color, &shape.bounds);
  gtk_snapshot_pop (snapshot);
}

static void
paint_end (GtkWidget *widget, GtkSnapshot *snapshot, int x)
{
  GdkRGBA accent = sift_compat_get_named_color (widget, "accent_bg_color");
  GdkRGBA ink = sift_compat_get_named_color (widget, "accent_fg_color");
  float top = SIFT_RULER_HEIGHT / 2.0F;

  gtk_snapshot_append_color (
      snapshot, &accent,
      &GRAPHENE_RECT_INIT ((float) x, top, 1, (float) gtk_widget_get_height (widget) - top));
  paint_rounded (snapshot, accent, x - HANDLE_REACH, 2 * HANDLE_REACH + 1, BADGE_INSET / 2);
  gtk_snapshot_append_color (snapshot, &ink, &GRAPHENE_RECT_INIT ((float) x, top - 4, 1, 8));
}

static gboolean
is_in_view (const SiftTimeScale *scale, SiftSpan span)
{
  return span.start_ns <= scale->span.end_ns && span.end_ns >= scale->span.start_ns;
}

/* In the middle of the range. If that is too narrow it is beside one that @is_alone, and else has no width.
 */
static PangoLayout *
lay_out_badge (GtkWidget *widget,
               const SiftTimeScale *scale,
               SiftSpan span,
               gboolean is_alone,
               int *x,
               int *width)
{
  g_autofree char *text = sift_format_duration (sift_span_get_length (span));
  PangoLayout *layout = gtk_widget_create_pango_layout (widget, text);
  int left = (int) round (sift_time_scale_get_x (scale, span.start_ns));
  int right = (int) round (sift_time_scale_get_x (scale, span.end_ns));
  int gap = HANDLE_REACH + 3;

  pango_layout_get_pixel_size (layout, width, NULL);
  *width += 2 * BADGE_PADDING;
  *x = (left + right - *width) / 2;
  if (*x < left + gap && !is_alone)
    *width = 0;
  else if (*x < left + gap)
    *x = right + gap + *width <= gtk_widget_get_width (widget) ? right + gap : left - gap - *width;
  return layout;
}

static void
paint_badge (GtkWidget *widget,
             GtkSnapshot *snapshot,
             const SiftTimeScale *scale,
             SiftSpan span,
             gboolean is_alone)
{
  int x, width, height;
  g_autoptr (PangoLayout) layout = lay_out_badge (widget, scale, span, is_alone, &x, &width);

  if (width == 0)
    return;
  pango_layout_get_pixel_size (layout, NULL, &height);
  paint_rounded (snapshot, sift_compat_get_named_color (widget, "accent_bg_color"), x, width, BADGE_INSET);
  sift_snapshot_append_text (snapshot, layout, sift_compat_get_named_color (widget, "accent_fg_color"),
                             x + BADGE_PADDING, (SIFT_RULER_HEIGHT - height) / 2);
}

void
sift_mark_range_cover (GtkWidget *widget,
                       const SiftTimeScale *scale,
                       SiftSpan span,
                       gboolean is_alone,
                       guint8 *is_covered)
{
  int x, width;

  if (!is_in_view (scale, span))
    return;
  g_object_unref (lay_out_badge (widget, scale, span, is_alone, &x, &width));
  for (int column = MAX (x, 0); column < MIN (x + width, gtk_widget_get_width (widget)); column++)
    is_covered[column] = TRUE;
  if (span.start_ns >= scale->span.start_ns)
    is_covered[MIN ((int) sift_time_scale_get_x (scale, span.start_ns), gtk_widget_get_width (widget))] =
        TRUE;
  if (span.end_ns <= scale->span.end_ns)
    is_covered[MIN ((int) sift_time_scale_get_x (scale, span.end_ns), gtk_widget_get_width (widget))] = TRUE;
}

void
sift_paint_range (GtkWidget *widget,
                  GtkSnapshot *snapshot,
                  const SiftTimeScale *scale,
                  SiftSpan span,
                  gboolean is_alone)
{
  int left = (int) round (sift_time_scale_get_x (scale, span.start_ns));
  int right = (int) round (sift_time_scale_get_x (scale, span.end_ns));
  GdkRGBA tint = sift_fade (sift_compat_get_named_color (widget, "accent_bg_color"), 0.07F);
  GdkRGBA band = sift_fade (tint, 2.5F);

  if (!is_in_view (scale, span))
    return;
  gtk_snapshot_append_color (
      snapshot, &tint,
      &GRAPHENE_RECT_INIT ((float) left, 0, (float) (right - left), (float) gtk_widget_get_height (widget)));
  gtk_snapshot_append_color (
      snapshot, &band, &GRAPHENE_RECT_INIT ((float) left, 0, (float) (right - left), SIFT_RULER_HEIGHT));
  if (span.start_ns >= scale->span.start_ns)
    paint_end (widget, snapshot, left);
  if (span.end_ns <= scale->span.end_ns)
    paint_end (widget, snapshot, right);
  paint_badge (widget, snapshot, scale, span, is_alone);
}
