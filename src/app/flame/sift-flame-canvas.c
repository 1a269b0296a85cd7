#include "app/flame/sift-flame-canvas.h"

#include "app/widgets/sift-compat.h"
#include "app/widgets/sift-picture.h"
#include "app/widgets/sift-widgets.h"

#define ROW_PADDING 2
#define HOVER_OPACITY 0.18F

enum
{
  PROP_HADJUSTMENT = 1,
  PROP_VADJUSTMENT,
  PROP_HSCROLL_POLICY,
  PROP_VSCROLL_POLICY,
};

struct _SiftFlameCanvas
{
  GtkWidget parent_instance;
  GtkAdjustment *hadjustment; /* it never scrolls sideways */
  GtkAdjustment *vadjustment;
  int offset; /* how far the root's row has gone out at the bottom */
  gboolean wants_home;

  SiftFlameScene scene; /* which borrows the next three */
  SiftFlameRows *rows;
  SiftFunctionKey *function;
  SiftIdTable *lit;
  GArray *pointed;
  GskRenderNode *picture; /* the scene, or NULL if that has changed */

  guint32 cursor;
  guint32 hovered;
  graphene_point_t pointer;
};

static guint hovered_signal;

G_DEFINE_FINAL_TYPE_WITH_CODE (SiftFlameCanvas,
                               sift_flame_canvas,
                               GTK_TYPE_WIDGET,
                               G_IMPLEMENT_INTERFACE (GTK_TYPE_SCROLLABLE, NULL))

static void
repaint (SiftFlameCanvas *self)
{
  g_clear_pointer (&self->picture, gsk_render_node_unref);
  gtk_widget_queue_draw (GTK_WIDGET (self));
}

static int
get_height (SiftFlameCanvas *self)
{
  return gtk_widget_get_height (GTK_WIDGET (self));
}

static int
get_top (SiftFlameCanvas *self, guint32 row)
{
  return get_height (self) + self->offset - (int) (row + 1) * self->scene.look.row_height;
}

static void
update_hovered (SiftFlameCanvas *self)
{
  guint32 node = sift_flame_canvas_pick (self, self->pointer.x, self->pointer.y);

  if (node == self->hovered)
    return;
  self->hovered = node;
  gtk_widget_set_cursor_from_name (GTK_WIDGET (self), node != SIFT_NONE ? "pointer" : NULL);
  gtk_widget_queue_draw (GTK_WIDGET (self));
  g_signal_emit (self, hovered_signal, 0);
}

static void
on_motion (SiftFlameCanvas *self, double x, double y)
{
  self->pointer = GRAPHENE_POINT_INIT ((float) x, (float) y);
  update_hovered (self);
}

static void
on_leave (SiftFlameCanvas *self)
{
  on_motion (self, -1, -1);
}

static void
on_scrolled (SiftFlameCanvas *self, GtkAdjustment *adjustment)
{
  self->offset = (int) (gtk_adjustment_get_upper (adjustment) - gtk_adjustment_get_page_size (adjustment) -
                        gtk_adjustment_get_value (adjustment));
  repaint (self);
  update_hovered (self);
}

static void
scroll_to (SiftFlameCanvas *self, int offset)
{
  int row_height = self->scene.look.row_height;
  int height = get_height (self);
  int n_rows = self->rows != NULL ? (int) self->rows->n_rows : 0;
  int upper = height + MAX (n_rows - (int) sift_flame_canvas_count_fitting_rows (self), 0) * row_height;

  if (self->vadjustment == NULL)
    return;
  gtk_adjustment_configure (self->vadjustment, upper - height - CLAMP (offset, 0, upper - height), 0, upper,
                            row_height, height * 0.9, height);
  on_scrolled (self, self->vadjustment);
}

static void
settle_scrolling (SiftFlameCanvas *self)
{
  guint32 row;

  if (!self->wants_home || self->rows == NULL || get_height (self) == 0)
    {
      scroll_to (self, self->offset);
      return;
    }
  self->wants_home = FALSE;
  row = sift_flame_choose_lowest_row (self->rows->tree, self->rows->widened, self->rows->n_rows,
                                      sift_flame_canvas_count_fitting_rows (self));
  scroll_to (self, (int) row * self->scene.look.row_height);
}

static void
lay_out (SiftFlameCanvas *self, guint32 widened)
{
  g_clear_pointer (&self->rows, sift_flame_rows_free);
  self->scene.rows = self->rows =
      sift_flame_look_lay_out (&self->scene.look, self->scene.graph->tree, widened);
}

static void
sift_flame_canvas_size_allocate (GtkWidget *widget, int width, int height, int baseline)
{
  SiftFlameCanvas *self = SIFT_FLAME_CANVAS (widget);
  g_autoptr (PangoLayout) layout = gtk_widget_create_pango_layout (widget, "Xg");
  SiftFlameLook *look = &self->scene.look;
  gboolean has_new_width = look->width != width;

  pango_layout_get_pixel_size (layout, NULL, &look->row_height);
  look->row_height += ROW_PADDING;
  look->width = width;
  if (has_new_width && self->rows != NULL)
    lay_out (self, self->rows->widened);
  settle_scrolling (self);
}

static void
update_look (SiftFlameCanvas *self)
{
  GtkWidget *widget = GTK_WIDGET (self);
  SiftFlameLook *look = &self->scene.look;

  look->density = gtk_widget_get_scale_factor (widget);
  look->is_dark = adw_style_manager_get_dark (adw_style_manager_get_default ());
  look->ground = sift_compat_get_named_color (widget, "view_bg_color");
  look->ink = sift_compat_get_text_color (widget);
  look->ink.alpha = 1;
}

static void
paint (SiftFlameCanvas *self)
{
  const SiftFlameLook *look = &self->scene.look;
  g_autoptr (PangoLayout) layout = gtk_widget_create_pango_layout (GTK_WIDGET (self), NULL);
  cairo_surface_t *surface;
  cairo_t *cr;

  update_look (self);
  if (self->pointed != NULL && self->lit == NULL)
    self->scene.lit = self->lit = sift_flame_graph_trace_rows (self->scene.graph, self->pointed);
  surface = sift_flame_look_new_surface (look, look->width, get_height (self));
  cr = cairo_create (surface);
  for (guint32 row = (guint32) (self->offset / look->row_height);
       row < self->rows->n_rows && get_top (self, row) > -look->row_height; row++)
    sift_flame_paint_row (&self->scene, cr, layout, row, get_top (self, row));
  cairo_destroy (cr);
  self->picture = sift_picture_new (GTK_WIDGET (self), surface, 0, 0);
  cairo_surface_destroy (surface);
}

static gboolean
find_place (SiftFlameCanvas *self, guint32 node, graphene_rect_t *place)
{
  const SiftFlameBox *box = sift_flame_rows_find (self->rows, node);

  if (box != NULL)
    *place =
        sift_flame_look_place (&self->scene.look, box, get_top (self, self->rows->tree->nodes[node].depth));
  return box != NULL;
}

static void
append_ring (GtkSnapshot *snapshot, graphene_rect_t place, float outset, float width, GdkRGBA color)
{
  GskRoundedRect outline;

  gsk_rounded_rect_init_from_rect (&outline, graphene_rect_inset (&place, -outset, -outset), outset);
  gtk_snapshot_append_border (snapshot, &outline, (float[]){ width, width, width, width },
                              (GdkRGBA[]){ color, color, color, color });
}

static void
sift_flame_canvas_snapshot (GtkWidget *widget, GtkSnapshot *snapshot)
{
  SiftFlameCanvas *self = SIFT_FLAME_CANVAS (widget);
  const SiftFlameLook *look = &self->scene.look;
  graphene_rect_t place;

  if (self->rows == NULL || look->width == 0 || get_height (self) == 0)
    return;
  if (self->picture == NULL)
    paint (self);
  gtk_snapshot_append_node (snapshot, self->picture);
  if (find_place (self, self->hovered, &place))
    gtk_snapshot_append_color (snapshot, &(GdkRGBA){ 1, 1, 1, HOVER_OPACITY }, &place);
  if (!find_place (self, self->cursor, &place))
    return;
  append_ring (snapshot, place, 1, 2, look->ink);
  if (gtk_widget_has_focus (widget))
    append_ring (snapshot, place, 2, 2, sift_compat_get_named_color (widget, "accent_color"));
}

static void
sift_flame_canvas_css_changed (GtkWidget *widget, GtkCssStyleChange *change)
{
  GTK_WIDGET_CLASS (sift_flame_canvas_parent_class)->css_changed (widget, change);
  repaint (SIFT_FLAME_CANVAS (widget));
}

static void
sift_flame_canvas_get_property (GObject *object, guint id, GValue *value, GParamSpec *pspec)
{
  SiftFlameCanvas *self = SIFT_FLAME_CANVAS (object);

  if (id == PROP_HADJUSTMENT || id == PROP_VADJUSTMENT)
    g_value_set_object (value, id == PROP_HADJUSTMENT ? self->hadjustment : self->vadjustment);
  else
    g_value_set_enum (value, GTK_SCROLL_MINIMUM);
}

static void
sift_flame_canvas_set_property (GObject *object, guint id, const GValue *value, GParamSpec *pspec)
{
  SiftFlameCanvas *self = SIFT_FLAME_CANVAS (object);

  if (id == PROP_HADJUSTMENT)
    g_set_object (&self->hadjustment, g_value_get_object (value));
  if (id != PROP_VADJUSTMENT)
    return;
  if (self->vadjustment != NULL)
    g_signal_handlers_disconnect_by_data (self->vadjustment, self);
  g_set_object (&self->vadjustment, g_value_get_object (value));
  if (self->vadjustment != NULL)
    g_signal_connect_object (self->vadjustment, "value-changed", G_CALLBACK (on_scrolled), self,
                             G_CONNECT_SWAPPED);
}

static void
sift_flame_canvas_finalize (GObject *object)
{
  SiftFlameCanvas *self = SIFT_FLAME_CANVAS (object);

  g_clear_object (&self->hadjustment);
  g_clear_object (&self->vadjustment);
  g_clear_pointer (&self->picture, gsk_render_node_unref);
  g_clear_pointer (&self->rows, sift_flame_rows_free);
  g_clear_pointer (&self->lit, sift_id_table_free);
  g_clear_pointer (&self->pointed, g_array_unref);
  g_free (self->function);
  G_OBJECT_CLASS (sift_flame_canvas_parent_class)->finalize (object);
}

static void
sift_flame_canvas_class_init (SiftFlameCanvasClass *klass)
{
  GObjectClass *object_class = G_OBJECT_CLASS (klass);
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  object_class->get_property = sift_flame_canvas_get_property;
  object_class->set_property = sift_flame_canvas_set_property;
  object_class->finalize = sift_flame_canvas_finalize;
  g_object_class_override_property (object_class, PROP_HADJUSTMENT, "hadjustment");
  g_object_class_override_property (object_class, PROP_VADJUSTMENT, "vadjustment");
  g_object_class_override_property (object_class, PROP_HSCROLL_POLICY, "hscroll-policy");
  g_object_class_override_property (object_class, PROP_VSCROLL_POLICY, "vscroll-policy");
  hovered_signal = g_signal_new ("hovered", SIFT_TYPE_FLAME_CANVAS, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
                                 G_TYPE_NONE, 0);
  widget_class->size_allocate = sift_flame_canvas_size_allocate;
  widget_class->snapshot = sift_flame_canvas_snapshot;
  widget_class->css_changed = sift_flame_canvas_css_changed;
  gtk_widget_class_set_css_name (widget_class, "flamecanvas");
  gtk_widget_class_set_accessible_role (widget_class, GTK_ACCESSIBLE_ROLE_IMG);
}

static void
sift_flame_canvas_init (SiftFlameCanvas *self)
{
  GtkEventController *motion = gtk_event_controller_motion_new ();

  self->scene.look.row_height = 1;
  self->cursor = self->hovered = SIFT_NONE;
  self->pointer.x = -1;
  g_signal_connect_swapped (motion, "enter", G_CALLBACK (on_motion), self);
  g_signal_connect_swapped (motion, "motion", G_CALLBACK (on_motion), self);
  g_signal_connect_swapped (motion, "leave", G_CALLBACK (on_leave), self);
  gtk_widget_add_controller (GTK_WIDGET (self), motion);
  g_signal_connect (self, "notify::scale-factor", G_CALLBACK (repaint), NULL);
  g_signal_connect (self, "notify::has-focus", G_CALLBACK (gtk_widget_queue_draw), NULL);
}

static void
forget_lit (SiftFlameCanvas *self)
{
  g_clear_pointer (&self->lit, sift_id_table_free);
  self->scene.lit = NULL;
  repaint (self);
}

void
sift_flame_canvas_show (SiftFlameCanvas *self, const SiftFlameGraph *graph, guint32 widened)
{
  self->scene.graph = graph;
  self->hovered = SIFT_NONE;
  forget_lit (self);
  lay_out (self, widened);
  settle_scrolling (self);
}

void
sift_flame_canvas_scroll_home (SiftFlameCanvas *self)
{
  self->wants_home = TRUE;
  settle_scrolling (self);
}

void
sift_flame_canvas_set_cursor (SiftFlameCanvas *self, guint32 node)
{
  self->cursor = node;
  gtk_widget_queue_draw (GTK_WIDGET (self));
}

/* With a row on either side, to see where the next step leads. */
graphene_rect_t
sift_flame_canvas_reveal (SiftFlameCanvas *self, guint32 node)
{
  int row_height = self->scene.look.row_height;
  int row = (int) self->rows->tree->nodes[node].depth;
  int offset = MIN (MAX (self->offset, (row + 2) * row_height - get_height (self)), (row - 1) * row_height);
  graphene_rect_t place = { 0 };

  if (MAX (offset, 0) != self->offset)
    scroll_to (self, offset);
  find_place (self, node, &place);
  return place;
}

void
sift_flame_canvas_outline (SiftFlameCanvas *self, const SiftFunctionKey *function)
{
  g_free (self->function);
  self->scene.function = self->function = function != NULL ? sift_function_key_dup (function) : NULL;
  repaint (self);
}

void
sift_flame_canvas_light_up (SiftFlameCanvas *self, const GArray *rows)
{
  g_clear_pointer (&self->pointed, g_array_unref);
  self->pointed = rows != NULL ? g_array_ref ((GArray *) rows) : NULL;
  forget_lit (self);
}

const SiftFlameScene *
sift_flame_canvas_get_scene (SiftFlameCanvas *self)
{
  return &self->scene;
}

guint32
sift_flame_canvas_count_fitting_rows (SiftFlameCanvas *self)
{
  return (guint32) MAX (get_height (self) / self->scene.look.row_height, 1);
}

guint32
sift_flame_canvas_pick (SiftFlameCanvas *self, double x, double y)
{
  if (self->rows == NULL || x < 0 || x >= self->scene.look.width || y < 0 || y >= get_height (self))
    return SIFT_NONE;
  return sift_flame_rows_pick (
      self->rows, (guint32) ((get_height (self) + self->offset - 1 - (int) y) / self->scene.look.row_height),
      (x + 0.5) / self->scene.look.width);
}

guint32
sift_flame_canvas_get_hovered (SiftFlameCanvas *self)
{
  return self->hovered;
}
