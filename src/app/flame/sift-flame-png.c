#include "config.h"

#include "app/flame/sift-flame-png.h"

#include <glib/gi18n-lib.h>

#include "analysis/sift-flame-text.h"
#include "util/sift-text.h"

#define MARGIN 12
#define N_HEADER_ROWS 4
#define SWATCH_SIZE 10
/* In pixels. Cairo's own limit is twice this, and a picture that high takes gigabytes. */
#define MAX_HEIGHT 16000

typedef struct
{
  const SiftFlameLook *look;
  cairo_t *cr;
  PangoLayout *layout;
} Pen;

/* Returns the width of @text. */
static int
put_text (const Pen *pen, int x, int line, const char *text)
{
  int width;

  pango_layout_set_text (pen->layout, text, -1);
  pango_layout_get_pixel_size (pen->layout, &width, NULL);
  gdk_cairo_set_source_rgba (pen->cr, &pen->look->ink);
  cairo_move_to (pen->cr, x, line * pen->look->row_height);
  pango_cairo_show_layout (pen->cr, pen->layout);
  return width;
}

static void
put_legend (const Pen *pen, int line, SiftFlameKind first, guint32 n_cut_rows)
{
  g_autofree char *note = g_strdup_printf (
      g_dngettext (GETTEXT_PACKAGE, "%u row is left out", "%u rows are left out", n_cut_rows), n_cut_rows);
  int y = line * pen->look->row_height + (pen->look->row_height - SWATCH_SIZE) / 2 - 1;
  int x = 0;

  for (SiftFlameKind kind = first; kind < first + SIFT_N_FLAME_KINDS; kind++)
    {
      GdkRGBA color = sift_flame_look_get_swatch (pen->look, kind);

      gdk_cairo_set_source_rgba (pen->cr, &color);
      cairo_rectangle (pen->cr, x, y, SWATCH_SIZE, SWATCH_SIZE);
      cairo_fill (pen->cr);
      x += SWATCH_SIZE * 3 / 2;
      x += put_text (pen, x, line, sift_flame_kind_get_title (kind)) + MARGIN;
    }
  if (n_cut_rows > 0)
    put_text (pen, x + MARGIN, line, note);
}

static void
put_header (const Pen *pen, const char *title, const SiftFlameScene *scene)
{
  g_autofree char *printable = sift_dup_printable (title);
  g_autofree char *summary = sift_flame_summarize (scene->graph);
  g_autofree char *matches = sift_flame_describe_matches (scene->graph, scene->rows->widened);
  g_autofree char *line = g_strjoin (" · ", summary, matches, NULL);
  g_autoptr (PangoAttrList) bold = pango_attr_list_new ();

  pango_attr_list_insert (bold, pango_attr_weight_new (PANGO_WEIGHT_BOLD));
  pango_layout_set_attributes (pen->layout, bold);
  put_text (pen, 0, 0, printable);
  pango_layout_set_attributes (pen->layout, NULL);
  put_text (pen, 0, 1, line);
}

static cairo_status_t
append_bytes (void *buffer, const unsigned char *bytes, unsigned int size)
{
  g_string_append_len (buffer, (const char *) bytes, size);
  return CAIRO_STATUS_SUCCESS;
}

gboolean
sift_flame_write_png (SiftOutput *output,
                      const char *title,
                      const SiftFlameScene *scene,
                      const PangoFontDescription *font,
                      GError **error)
{
  const SiftFlameLook *look = &scene->look;
  const SiftFlameRows *rows = scene->rows;
  guint32 n_rows = MIN (rows->n_rows, (guint32) (MAX_HEIGHT / (look->row_height * look->density)));
  guint32 lowest = sift_flame_choose_lowest_row (rows->tree, rows->widened, rows->n_rows, n_rows);
  int height = (int) (N_HEADER_ROWS + n_rows) * look->row_height;
  cairo_surface_t *surface =
      sift_flame_look_new_surface (look, look->width + 2 * MARGIN, height + 2 * MARGIN);
  cairo_t *cr = cairo_create (surface);
  g_autoptr (PangoLayout) layout = pango_cairo_create_layout (cr);
  Pen pen = { look, cr, layout };
  cairo_status_t status;

  pango_layout_set_font_description (layout, font);
  cairo_translate (cr, MARGIN, MARGIN);
  put_header (&pen, title, scene);
  put_legend (&pen, 2, sift_flame_graph_get_first_kind (scene->graph), rows->n_rows - n_rows);
  for (guint32 i = 0; i < n_rows; i++)
    sift_flame_paint_row (scene, cr, layout, lowest + i, height - (int) (i + 1) * look->row_height);
  cairo_destroy (cr);
  status = cairo_surface_write_to_png_stream (surface, append_bytes, sift_output_get_buffer (output));
  cairo_surface_destroy (surface);
  return status == CAIRO_STATUS_SUCCESS || sift_output_fail (output, cairo_status_to_string (status), error);
}
