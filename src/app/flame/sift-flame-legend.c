#include "app/flame/sift-flame-legend.h"

#include <adwaita.h>

#include "app/flame/sift-flame-painter.h"
#include "app/widgets/sift-widgets.h"

#define SWATCH_SIZE 10

static void
draw_swatch (GtkDrawingArea *area, cairo_t *cr, int width, int height, gpointer kind)
{
  SiftFlameLook look = { .is_dark = adw_style_manager_get_dark (adw_style_manager_get_default ()) };
  GdkRGBA color = sift_flame_look_get_swatch (&look, GPOINTER_TO_UINT (kind));

  gdk_cairo_set_source_rgba (cr, &color);
  cairo_paint (cr);
}

void
sift_flame_legend_fill (GtkBox *box, SiftFlameKind first)
{
  sift_box_remove_all (box);
  for (SiftFlameKind kind = first; kind < first + SIFT_N_FLAME_KINDS; kind++)
    {
      GtkWidget *swatch =
          g_object_new (GTK_TYPE_DRAWING_AREA, "content-width", SWATCH_SIZE, "content-height", SWATCH_SIZE,
                        "valign", GTK_ALIGN_CENTER, "overflow", GTK_OVERFLOW_HIDDEN, "accessible-role",
                        GTK_ACCESSIBLE_ROLE_PRESENTATION, NULL);

      gtk_widget_add_css_class (swatch, "swatch");
      gtk_drawing_area_set_draw_func (GTK_DRAWING_AREA (swatch), draw_swatch, GUINT_TO_POINTER (kind), NULL);
      g_signal_connect_object (adw_style_manager_get_default (), "notify::dark",
                               G_CALLBACK (gtk_widget_queue_draw), swatch, G_CONNECT_SWAPPED);
      gtk_box_append (box, swatch);
      gtk_box_append (box, g_object_new (GTK_TYPE_LABEL, "label", sift_flame_kind_get_title (kind),
                                         "ellipsize", PANGO_ELLIPSIZE_END, NULL));
    }
}
