#include "app/source/sift-code-margin.h"

#include <math.h>

#include "app/widgets/sift-compat.h"
#include "app/widgets/sift-share-bar.h"
#include "app/widgets/sift-widgets.h"
#include "util/sift-text.h"

#define PADDING 4
#define BAR_OPACITY 0.35f
#define PALE 0.4f
#define LESS_PALE 0.75f

struct _SiftCodeMargin
{
  GtkSourceGutterRenderer parent_instance;
  SiftMarginKind kind;
  const SiftExhibit *exhibit;
  guint32 page;
  guint64 fullest; /* the cost that fills a cell */
  char *longest;
};

G_DEFINE_FINAL_TYPE (SiftCodeMargin, sift_code_margin, GTK_SOURCE_TYPE_GUTTER_RENDERER)

static void
sift_code_margin_measure (GtkWidget *widget,
                          GtkOrientation orientation,
                          int for_size,
                          int *minimum,
                          int *natural,
                          int *minimum_baseline,
                          int *natural_baseline)
{
  g_autoptr (PangoLayout) layout =
      gtk_widget_create_pango_layout (widget, SIFT_CODE_MARGIN (widget)->longest);
  int width;

  pango_layout_get_pixel_size (layout, &width, NULL);
  *minimum = *natural = orientation == GTK_ORIENTATION_HORIZONTAL ? width + 2 * PADDING : 0;
}

static void
draw_text (GtkWidget *widget, GtkSnapshot *snapshot, const char *text, float opacity, int y, int height)
{
  g_autoptr (PangoLayout) layout = gtk_widget_create_pango_layout (widget, text);
  int text_width, text_height;

  pango_layout_get_pixel_size (layout, &text_width, &text_height);
  sift_snapshot_append_text (snapshot, layout, sift_fade (sift_compat_get_text_color (widget), opacity),
                             gtk_widget_get_width (widget) - PADDING - text_width,
                             y + (height - text_height) / 2);
}

static void
draw_cost (SiftCodeMargin *self, GtkSnapshot *snapshot, guint64 cost, int y, int height)
{
  GtkWidget *widget = GTK_WIDGET (self);
  GdkRGBA color = sift_fade (sift_compat_get_named_color (widget, "accent_bg_color"), BAR_OPACITY);
  double length = ceil ((gtk_widget_get_width (widget) - 2) * sift_share_of (cost, self->fullest));
  g_autofree char *text = sift_format_share (sift_share_of (cost, self->exhibit->total));

  gtk_snapshot_append_color (snapshot, &color,
                             &GRAPHENE_RECT_INIT (1, (float) y + 1, (float) length, (float) height - 2));
  draw_text (widget, snapshot, text, 1, y, height);
}

static void
sift_code_margin_snapshot_line (GtkSourceGutterRenderer *renderer,
                                GtkSnapshot *snapshot,
                                GtkSourceGutterLines *lines,
                                guint row)
{
  SiftCodeMargin *self = SIFT_CODE_MARGIN (renderer);
  const SiftCodePage *page = self->exhibit != NULL ? sift_exhibit_get_page (self->exhibit, self->page) : NULL;
  g_autofree char *place = NULL;
  SiftCosts costs;
  int y, height;

  if (page == NULL || row >= page->rows->len)
    return;
  /* Its successor needs GtkSourceView 5.16, and the warning ignores the version that is pinned. */
  G_GNUC_BEGIN_IGNORE_DEPRECATIONS
  gtk_source_gutter_lines_get_line_yrange (lines, row, GTK_SOURCE_GUTTER_RENDERER_ALIGNMENT_MODE_CELL, &y,
                                           &height);
  G_GNUC_END_IGNORE_DEPRECATIONS
  costs = sift_exhibit_get_costs (self->exhibit, (SiftCodeSpot){ self->page, row });
  place = self->kind == SIFT_MARGIN_PLACE ? sift_code_page_dup_place (page, row) : NULL;
  if (place != NULL)
    draw_text (GTK_WIDGET (self), snapshot, place,
               sift_code_page_get_row (page, row)->item != SIFT_NONE ? LESS_PALE : PALE, y, height);
  else if (self->kind == SIFT_MARGIN_INCLUSIVE ? costs.inclusive > 0 : costs.self > 0)
    draw_cost (self, snapshot, self->kind == SIFT_MARGIN_INCLUSIVE ? costs.inclusive : costs.self, y, height);
}

static void
sift_code_margin_finalize (GObject *object)
{
  g_free (SIFT_CODE_MARGIN (object)->longest);
  G_OBJECT_CLASS (sift_code_margin_parent_class)->finalize (object);
}

static void
sift_code_margin_class_init (SiftCodeMarginClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = sift_code_margin_finalize;
  GTK_WIDGET_CLASS (klass)->measure = sift_code_margin_measure;
  GTK_SOURCE_GUTTER_RENDERER_CLASS (klass)->snapshot_line = sift_code_margin_snapshot_line;
}

static void
sift_code_margin_init (SiftCodeMargin *self)
{
  self->longest = sift_format_share (1);
}

SiftCodeMargin *
sift_code_margin_new (SiftMarginKind kind)
{
  SiftCodeMargin *self = g_object_new (SIFT_TYPE_CODE_MARGIN, NULL);

  self->kind = kind;
  gtk_widget_add_css_class (GTK_WIDGET (self), kind == SIFT_MARGIN_PLACE ? "places" : "costs");
  return self;
}

void
sift_code_margin_show (SiftCodeMargin *self, const SiftExhibit *exhibit, guint32 page)
{
  const SiftCodePage *shown = exhibit != NULL ? sift_exhibit_get_page (exhibit, page) : NULL;
  guint32 highest = 0;

  self->exhibit = exhibit;
  self->page = page;
  self->fullest = 0;
  for (guint32 row = 0; shown != NULL && row < shown->rows->len; row++)
    {
      self->fullest =
          MAX (self->fullest, sift_exhibit_get_costs (exhibit, (SiftCodeSpot){ page, row }).inclusive);
      if (sift_code_page_get_row (shown, row)->place > sift_code_page_get_row (shown, highest)->place)
        highest = row;
    }
  if (self->kind == SIFT_MARGIN_PLACE && shown != NULL && shown->rows->len > 0)
    {
      g_free (self->longest);
      self->longest = sift_code_page_dup_place (shown, highest);
      gtk_widget_queue_resize (GTK_WIDGET (self));
    }
  gtk_widget_queue_draw (GTK_WIDGET (self));
}
