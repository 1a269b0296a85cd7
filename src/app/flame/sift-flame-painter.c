#include "app/flame/sift-flame-painter.h"

#include <math.h>

#include "analysis/sift-flame-text.h"
#include "app/widgets/sift-widgets.h"

#define TEXT_INSET 4
#define LEAST_CELLS 3
#define LEAST_WIDTH_WITH_GAP 3
#define DUST_HEIGHT 3
#define FAINT_FILL 0.25F
#define FAINT_TEXT 0.7F
#define FAINT_DUST 0.25F

static GdkRGBA
from_hex (guint32 color)
{
  return (GdkRGBA){ (float) (color >> 16) / 255, (float) (color >> 8 & 0xff) / 255,
                    (float) (color & 0xff) / 255, 1 };
}

SiftFlameRows *
sift_flame_look_lay_out (const SiftFlameLook *self, const SiftCallTree *tree, guint32 widened)
{
  return sift_flame_rows_new (tree, widened, 1.0 / MAX (self->width, 1));
}

static double
snap (const SiftFlameLook *self, double x)
{
  return round (x * self->width * self->density) / self->density;
}

graphene_rect_t
sift_flame_look_place (const SiftFlameLook *self, const SiftFlameBox *box, double top)
{
  double left = snap (self, box->left);
  double width = snap (self, box->right) - left;

  return GRAPHENE_RECT_INIT ((float) left, (float) top, (float) (width - (width >= LEAST_WIDTH_WITH_GAP)),
                             (float) self->row_height - 1);
}

GdkRGBA
sift_flame_look_get_swatch (const SiftFlameLook *self, SiftFlameKind kind)
{
  return from_hex (sift_flame_get_color (kind, SIFT_FLAME_N_SHADES / 2, self->is_dark).fill);
}

cairo_surface_t *
sift_flame_look_new_surface (const SiftFlameLook *self, int width, int height)
{
  cairo_surface_t *surface =
      cairo_image_surface_create (CAIRO_FORMAT_ARGB32, width * self->density, height * self->density);
  cairo_t *cr;

  cairo_surface_set_device_scale (surface, self->density, self->density);
  cr = cairo_create (surface);
  gdk_cairo_set_source_rgba (cr, &self->ground);
  cairo_paint (cr);
  cairo_destroy (cr);
  return surface;
}

static void
fill (cairo_t *cr, GdkRGBA color, graphene_rect_t place)
{
  gdk_cairo_set_source_rgba (cr, &color);
  cairo_rectangle (cr, place.origin.x, place.origin.y, place.size.width, place.size.height);
  cairo_fill (cr);
}

static gboolean
is_faint (const SiftFlameScene *scene, guint32 node)
{
  if (scene->lit != NULL)
    return !sift_id_table_has (scene->lit, node);
  if (scene->graph->is_match != NULL)
    return !scene->graph->is_match[scene->graph->tree->nodes[node].label];
  return node < scene->rows->widened;
}

static gboolean
is_outlined (const SiftFlameScene *scene, guint32 node)
{
  SiftFunctionKey function;

  return scene->function != NULL && sift_flame_graph_get_function (scene->graph, node, &function) &&
         sift_function_key_matches (scene->function, &function);
}

/* How wide letters are is known only afterwards, so a name that does not fit is shortened again. */
static gboolean
fit_caption (const SiftFlameScene *scene, PangoLayout *layout, guint32 node, int room)
{
  int n_cells = room * 4 / scene->look.row_height;

  while (n_cells >= LEAST_CELLS)
    {
      g_autofree char *caption = sift_flame_dup_caption (scene->graph, node, (guint) n_cells);
      int width;

      pango_layout_set_text (layout, caption, -1);
      pango_layout_get_pixel_size (layout, &width, NULL);
      if (width <= room)
        return TRUE;
      n_cells = MIN (n_cells - 1, pango_layout_get_character_count (layout) * room / width);
    }
  return FALSE;
}

static void
paint_box (const SiftFlameScene *scene, cairo_t *cr, PangoLayout *layout, const SiftFlameBox *box, int top)
{
  const SiftFlameLook *look = &scene->look;
  SiftFlameStyle style = sift_flame_graph_get_style (scene->graph, box->node);
  SiftFlameColor color = sift_flame_get_color (style.kind, style.shade, look->is_dark);
  gboolean is_pale = is_faint (scene, box->node);
  GdkRGBA ink = is_pale ? sift_fade (look->ink, FAINT_TEXT) : from_hex (color.text);
  graphene_rect_t place = sift_flame_look_place (look, box, top);
  graphene_rect_t inside = place;
  int room = (int) place.size.width - 2 * TEXT_INSET;
  int height;

  if (is_outlined (scene, box->node))
    {
      fill (cr, look->ink, place);
      graphene_rect_inset (&inside, 1, 1);
      fill (cr, look->ground, inside);
    }
  fill (cr, sift_fade (from_hex (color.fill), is_pale ? FAINT_FILL : 1), inside);
  if (!fit_caption (scene, layout, box->node, room))
    return;
  pango_layout_get_pixel_size (layout, NULL, &height);
  gdk_cairo_set_source_rgba (cr, &ink);
  cairo_move_to (cr, place.origin.x + TEXT_INSET, top + floor ((look->row_height - 1 - height) / 2.0));
  pango_cairo_show_layout (cr, layout);
}

/* Without it, what is too narrow to be drawn would pass for its caller's own cost. */
static void
paint_dust (const SiftFlameScene *scene, cairo_t *cr, const SiftFlameDust *dust, int top)
{
  const SiftFlameLook *look = &scene->look;
  gboolean has_match = sift_flame_graph_has_match (scene->graph, dust->first, dust->end);
  double left = snap (look, dust->left);
  double width = MAX (snap (look, dust->right) - left, has_match ? 1 : 0);

  if (width > 0)
    fill (cr, sift_fade (look->ink, has_match ? 1 : FAINT_DUST),
          GRAPHENE_RECT_INIT ((float) left, (float) (top + look->row_height - 1 - DUST_HEIGHT), (float) width,
                              DUST_HEIGHT));
}

void
sift_flame_paint_row (const SiftFlameScene *scene, cairo_t *cr, PangoLayout *layout, guint32 row, int top)
{
  g_autoptr (GArray) dust = sift_flame_rows_list_dust (scene->rows, row);

  for (guint32 i = scene->rows->first[row]; i < scene->rows->first[row + 1]; i++)
    paint_box (scene, cr, layout, &scene->rows->boxes[i], top);
  for (guint i = 0; i < dust->len; i++)
    paint_dust (scene, cr, sift_array_at (dust, SiftFlameDust, i), top);
}
