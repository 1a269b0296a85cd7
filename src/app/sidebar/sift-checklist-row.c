#include "app/sidebar/sift-checklist-row.h"

#include <math.h>

#include "app/widgets/sift-compat.h"
#include "app/widgets/sift-widgets.h"

#define PADDING 10
#define INDENT 14
#define GUTTER 20
#define GAP 6
#define BAR_HEIGHT 2
#define BAR_GAP 1
/* However deep a line is, this much is left for its box and text. */
#define LEAST_WIDTH 190
#define SMALL 0.86

struct _SiftChecklistRow
{
  GtkWidget parent_instance;
  gboolean has_gutter;
  guint position;
  SiftLine line;

  GtkWidget *arrow;
  GtkWidget *check;
  int arrow_x; /* these two from the side where the text starts */
  int text_x;
};

G_DEFINE_FINAL_TYPE (SiftChecklistRow, sift_checklist_row, GTK_TYPE_WIDGET)

static int
mirror (GtkWidget *widget, int x, int width)
{
  return gtk_widget_get_direction (widget) == GTK_TEXT_DIR_RTL ? gtk_widget_get_width (widget) - x - width
                                                               : x;
}

static void
sift_checklist_row_measure (GtkWidget *widget,
                            GtkOrientation orientation,
                            int for_size,
                            int *minimum,
                            int *natural,
                            int *minimum_baseline,
                            int *natural_baseline)
{
  PangoFontMetrics *metrics = pango_context_get_metrics (gtk_widget_get_pango_context (widget), NULL, NULL);
  int height = MAX (PANGO_PIXELS_CEIL (pango_font_metrics_get_height (metrics)), 16) + PADDING;

  pango_font_metrics_unref (metrics);
  *minimum = *natural = orientation == GTK_ORIENTATION_VERTICAL ? height : 0;
}

/* Returns where it ends. */
static int
place (GtkWidget *child, int x, int least_width, int height)
{
  GtkRequisition size;

  gtk_widget_get_preferred_size (child, &size, NULL);
  size.width = MAX (size.width, least_width);
  gtk_widget_size_allocate (child,
                            &(GtkAllocation){ mirror (gtk_widget_get_parent (child), x, size.width),
                                              (height - size.height) / 2, size.width, size.height },
                            -1);
  return x + size.width;
}

static void
sift_checklist_row_size_allocate (GtkWidget *widget, int width, int height, int baseline)
{
  SiftChecklistRow *self = SIFT_CHECKLIST_ROW (widget);

  self->arrow_x = (int) MIN (self->line.depth, (guint) MAX (width - LEAST_WIDTH, INDENT) / INDENT) * INDENT;
  place (self->arrow, self->arrow_x, GUTTER, height);
  self->text_x = place (self->check, self->arrow_x + (self->has_gutter ? GUTTER : GAP), 0, height) + GAP;
}

static PangoLayout *
new_layout (GtkWidget *widget, const char *text, double scale, int *width)
{
  PangoLayout *layout = gtk_widget_create_pango_layout (widget, text);
  g_autoptr (PangoAttrList) attributes = pango_attr_list_new ();

  pango_attr_list_insert (attributes, pango_attr_scale_new (scale));
  pango_layout_set_attributes (layout, attributes);
  pango_layout_set_auto_dir (layout, FALSE);
  pango_layout_get_pixel_size (layout, width, NULL);
  return layout;
}

static void
shorten (PangoLayout *layout, PangoEllipsizeMode mode, int room, int *width)
{
  if (*width <= room)
    return;
  pango_layout_set_ellipsize (layout, mode);
  pango_layout_set_width (layout, MAX (room, 0) * PANGO_SCALE);
  *width = room;
}

static void
draw_layout (GtkWidget *widget,
             GtkSnapshot *snapshot,
             PangoLayout *layout,
             float opacity,
             int x,
             int width,
             int baseline)
{
  sift_snapshot_append_text (snapshot, layout, sift_fade (sift_compat_get_text_color (widget), opacity),
                             mirror (widget, x, width),
                             baseline - PANGO_PIXELS (pango_layout_get_baseline (layout)));
}

static void
draw_bar (SiftChecklistRow *self, GtkSnapshot *snapshot, int y, int width)
{
  GtkWidget *widget = GTK_WIDGET (self);
  int length = (int) ceil (width * self->line.share);
  GdkRGBA trough = sift_fade (sift_compat_get_text_color (widget), 0.07F);
  GdkRGBA color = self->line.color != SIFT_NONE ? sift_get_process_color (widget, self->line.color)
                                                : sift_compat_get_named_color (widget, "accent_bg_color");

  gtk_snapshot_append_color (snapshot, &trough,
                             &GRAPHENE_RECT_INIT ((float) mirror (widget, self->text_x, width), (float) y,
                                                  (float) width, BAR_HEIGHT));
  gtk_snapshot_append_color (snapshot, &color,
                             &GRAPHENE_RECT_INIT ((float) mirror (widget, self->text_x, length), (float) y,
                                                  (float) length, BAR_HEIGHT));
}

static void
sift_checklist_row_snapshot (GtkWidget *widget, GtkSnapshot *snapshot)
{
  SiftChecklistRow *self = SIFT_CHECKLIST_ROW (widget);
  const SiftLine *line = &self->line;
  int width = gtk_widget_get_width (widget) - GAP - self->text_x;
  int name_width, detail_width, figure_width, text_height, room, top, baseline;
  g_autoptr (PangoLayout) name = new_layout (widget, line->name, 1, &name_width);
  g_autoptr (PangoLayout) detail = new_layout (widget, line->detail, SMALL, &detail_width);
  g_autoptr (PangoLayout) figure = new_layout (widget, line->figure, SMALL, &figure_width);

  GTK_WIDGET_CLASS (sift_checklist_row_parent_class)->snapshot (widget, snapshot);
  pango_layout_get_pixel_size (name, NULL, &text_height);
  top =
      (gtk_widget_get_height (widget) - text_height - (line->figure != NULL ? BAR_GAP + BAR_HEIGHT : 0)) / 2;
  baseline = top + PANGO_PIXELS (pango_layout_get_baseline (name));
  room = width - (figure_width > 0 ? figure_width + GAP : 0);

  /* An id or count is worth a third of the room, and earlier names only what is left. */
  shorten (name, line->color != SIFT_NONE ? PANGO_ELLIPSIZE_MIDDLE : PANGO_ELLIPSIZE_END,
           room - (detail_width > 0 ? MIN (detail_width + GAP, room / 3) : 0), &name_width);
  shorten (detail, PANGO_ELLIPSIZE_END, room - name_width - GAP, &detail_width);
  draw_layout (widget, snapshot, name, line->choices != 0 ? 1 : 0.6F, self->text_x, name_width, baseline);
  if (detail_width > 0)
    draw_layout (widget, snapshot, detail, 0.6F, self->text_x + name_width + GAP, detail_width, baseline);
  if (line->figure == NULL)
    return;
  draw_layout (widget, snapshot, figure, line->share > 0 ? 1 : 0.6F, self->text_x + width - figure_width,
               figure_width, baseline);
  draw_bar (self, snapshot, top + text_height + BAR_GAP, width);
}

static void
sift_checklist_row_dispose (GObject *object)
{
  SiftChecklistRow *self = SIFT_CHECKLIST_ROW (object);

  g_clear_pointer (&self->arrow, gtk_widget_unparent);
  g_clear_pointer (&self->check, gtk_widget_unparent);
  sift_line_clear (&self->line);
  G_OBJECT_CLASS (sift_checklist_row_parent_class)->dispose (object);
}

static void
sift_checklist_row_class_init (SiftChecklistRowClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = sift_checklist_row_dispose;
  widget_class->measure = sift_checklist_row_measure;
  widget_class->size_allocate = sift_checklist_row_size_allocate;
  widget_class->snapshot = sift_checklist_row_snapshot;
  gtk_widget_class_set_css_name (widget_class, "checkrow");
  gtk_widget_class_set_accessible_role (widget_class, GTK_ACCESSIBLE_ROLE_CHECKBOX);
}

static GtkWidget *
add_ornament (SiftChecklistRow *self, GtkWidget *child)
{
  gtk_widget_set_can_focus (child, FALSE);
  gtk_widget_set_can_target (child, FALSE);
  gtk_widget_set_parent (child, GTK_WIDGET (self));
  gtk_accessible_update_state (GTK_ACCESSIBLE (child), GTK_ACCESSIBLE_STATE_HIDDEN, TRUE, -1);
  return child;
}

static void
sift_checklist_row_init (SiftChecklistRow *self)
{
  gtk_widget_set_focusable (GTK_WIDGET (self), TRUE);
  self->arrow = add_ornament (self, gtk_image_new_from_icon_name ("pan-end-symbolic"));
  self->check = add_ornament (self, gtk_check_button_new ());
}

GtkWidget *
sift_checklist_row_new (gboolean has_gutter)
{
  SiftChecklistRow *self = g_object_new (SIFT_TYPE_CHECKLIST_ROW, NULL);

  self->has_gutter = has_gutter;
  return GTK_WIDGET (self);
}

static void
show_tick (SiftChecklistRow *self, SiftTick tick)
{
  static const GtkAccessibleTristate states[] = {
    [SIFT_TICK_OFF] = GTK_ACCESSIBLE_TRISTATE_FALSE,
    [SIFT_TICK_MIXED] = GTK_ACCESSIBLE_TRISTATE_MIXED,
    [SIFT_TICK_ON] = GTK_ACCESSIBLE_TRISTATE_TRUE,
  };

  gtk_check_button_set_active (GTK_CHECK_BUTTON (self->check), tick == SIFT_TICK_ON);
  gtk_check_button_set_inconsistent (GTK_CHECK_BUTTON (self->check), tick == SIFT_TICK_MIXED);
  gtk_accessible_update_state (GTK_ACCESSIBLE (self), GTK_ACCESSIBLE_STATE_CHECKED, states[tick], -1);
}

static void
show_arrow (SiftChecklistRow *self, const SiftLine *line)
{
  gtk_widget_set_child_visible (self->arrow, line->can_expand);
  sift_widget_set_css_class (self->arrow, "expanded", line->is_expanded);
  if (line->can_expand)
    gtk_accessible_update_state (GTK_ACCESSIBLE (self), GTK_ACCESSIBLE_STATE_EXPANDED, line->is_expanded, -1);
  else
    gtk_accessible_reset_state (GTK_ACCESSIBLE (self), GTK_ACCESSIBLE_STATE_EXPANDED);
}

/* Each change of what is accessible is a message on a bus, so only differences are passed on. */
static void
show_differences (SiftChecklistRow *self, const SiftLine *old, const SiftLine *line)
{
  gboolean is_new = old->name == NULL;
  gboolean is_renamed = is_new || strcmp (sift_line_get_title (old), sift_line_get_title (line)) != 0;
  gboolean has_new_figure = g_strcmp0 (old->figure, line->figure) != 0;

  if (is_renamed)
    sift_set_accessible_name (self, sift_line_get_title (line));
  if (has_new_figure)
    gtk_accessible_update_property (GTK_ACCESSIBLE (self), GTK_ACCESSIBLE_PROPERTY_DESCRIPTION,
                                    line->figure != NULL ? line->figure : "", -1);
  if (is_new || old->tick != line->tick)
    show_tick (self, line->tick);
  if (is_new || old->can_expand != line->can_expand || old->is_expanded != line->is_expanded)
    show_arrow (self, line);
  gtk_widget_set_sensitive (self->check, line->choices != 0);
  if (is_new || old->depth != line->depth || old->can_expand != line->can_expand)
    gtk_widget_queue_allocate (GTK_WIDGET (self));
  if (is_renamed || has_new_figure || fabs (old->share - line->share) > 0.001)
    gtk_widget_queue_draw (GTK_WIDGET (self));
}

void
sift_checklist_row_show (SiftChecklistRow *self, guint position, SiftLine line)
{
  g_auto (SiftLine) old = self->line;

  self->position = position;
  self->line = line;
  if (line.name != NULL)
    show_differences (self, &old, &line);
}

guint
sift_checklist_row_get_position (SiftChecklistRow *self)
{
  return self->position;
}

const SiftLine *
sift_checklist_row_get_line (SiftChecklistRow *self)
{
  return &self->line;
}

gboolean
sift_checklist_row_is_arrow_at (SiftChecklistRow *self, double x)
{
  return self->line.can_expand && mirror (GTK_WIDGET (self), (int) x, 0) < self->arrow_x + GUTTER;
}
