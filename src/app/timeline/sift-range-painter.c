#include "app/timeline/sift-range-painter.h"

#include <math.h>

#include "app/sift-compat.h"
#include "app/widgets/sift-widgets.h"
#include "util/sift-text.h"

#define BADGE_PADDING 8

/* A bar along the ruler, which grows beyond the range where its text needs more room. */
static void
paint_length (GtkWidget *widget, GtkSnapshot *snapshot, graphene_rect_t range, guint64 length_ns)
{
  GdkRGBA fill = sift_compat_get_named_color (widget, "accent_bg_color");
  GdkRGBA ink = sift_compat_get_named_color (widget, "accent_fg_color");
  g_autofree char *text = sift_format_duration (length_ns);
  g_autoptr (PangoLayout) layout = gtk_widget_create_pango_layout (widget, text);
  int text_width, text_height;
  float width, x;
  GskRoundedRect badge;

  pango_layout_get_pixel_size (layout, &text_width, &text_height);
  width = MAX (range.size.width, (float) text_width + 2 * BADGE_PADDING);
  x = MIN (range.origin.x + roundf ((range.size.width - width) / 2),
           (float) gtk_widget_get_width (widget) - width);
  gsk_rounded_rect_init_from_rect (&badge, &GRAPHENE_RECT_INIT (x, 4, width, SIFT_RULER_HEIGHT - 8), 4);

  gtk_snapshot_push_rounded_clip (snapshot, &badge);
  gtk_snapshot_append_color (snapshot, &fill, &badge.bounds);
  gtk_snapshot_pop (snapshot);

  gtk_snapshot_save (snapshot);
  gtk_snapshot_translate (snapshot,
                          &GRAPHENE_POINT_INIT (x + roundf ((width - (float) text_width) / 2),
                                                roundf ((float) (SIFT_RULER_HEIGHT - text_height) / 2)));
  gtk_snapshot_append_layout (snapshot, layout, &ink);
  gtk_snapshot_restore (snapshot);
}

void
sift_paint_range (GtkWidget *widget, GtkSnapshot *snapshot, const SiftTimeScale *scale, SiftSpan span)
{
  guint64 start_ns = MAX (span.start_ns, scale->span.start_ns);
  guint64 end_ns = MIN (span.end_ns, scale->span.end_ns);
  float left = (float) round (sift_time_scale_get_x (scale, start_ns));
  float right = (float) round (sift_time_scale_get_x (scale, end_ns));
  float top = SIFT_RULER_HEIGHT / 2.0F;
  float height = (float) gtk_widget_get_height (widget) - top;
  graphene_rect_t range = GRAPHENE_RECT_INIT (left, top, right - left + 1, height);
  GdkRGBA accent = sift_compat_get_named_color (widget, "accent_bg_color");
  GdkRGBA tint = sift_fade (accent, 0.08F);

  if (start_ns > end_ns)
    return;
  gtk_snapshot_append_color (snapshot, &tint, &range);
  gtk_snapshot_append_color (snapshot, &accent, &GRAPHENE_RECT_INIT (left, top, 1, height));
  gtk_snapshot_append_color (snapshot, &accent, &GRAPHENE_RECT_INIT (right, top, 1, height));
  paint_length (widget, snapshot, range, end_ns - start_ns);
}
