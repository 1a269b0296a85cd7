#include "app/summary/sift-figure-tile.h"

#include "app/widgets/sift-widgets.h"

struct _SiftFigureTile
{
  GtkWidget parent_instance;
  GtkWidget *button;
  GtkLabel *title;
  GtkLabel *value;
  GtkLabel *detail;
};

G_DEFINE_FINAL_TYPE (SiftFigureTile, sift_figure_tile, GTK_TYPE_WIDGET)

static void
sift_figure_tile_dispose (GObject *object)
{
  gtk_widget_dispose_template (GTK_WIDGET (object), SIFT_TYPE_FIGURE_TILE);
  G_OBJECT_CLASS (sift_figure_tile_parent_class)->dispose (object);
}

static void
sift_figure_tile_class_init (SiftFigureTileClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = sift_figure_tile_dispose;
  gtk_widget_class_set_css_name (widget_class, "figuretile");
  gtk_widget_class_set_layout_manager_type (widget_class, GTK_TYPE_BIN_LAYOUT);
  gtk_widget_class_set_template_from_resource (widget_class, SIFT_RESOURCE ("summary/sift-figure-tile.ui"));
  gtk_widget_class_bind_template_child (widget_class, SiftFigureTile, button);
  gtk_widget_class_bind_template_child (widget_class, SiftFigureTile, title);
  gtk_widget_class_bind_template_child (widget_class, SiftFigureTile, value);
  gtk_widget_class_bind_template_child (widget_class, SiftFigureTile, detail);
}

static void
sift_figure_tile_init (SiftFigureTile *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}

void
sift_figure_tile_show (SiftFigureTile *self, const SiftFigure *figure)
{
  gboolean is_link = figure->event != SIFT_NONE;
  g_autofree char *name = NULL;

  gtk_widget_set_visible (GTK_WIDGET (self), figure->title != NULL);
  if (figure->title == NULL)
    return;
  gtk_label_set_label (self->title, figure->title);
  gtk_label_set_label (self->value, figure->value);
  gtk_label_set_label (self->detail, figure->detail != NULL ? figure->detail : "");
  gtk_widget_set_tooltip_text (self->button, figure->tooltip);
  name = g_strjoin (", ", figure->title, figure->value, figure->detail, NULL);
  sift_set_accessible_name (self->button, name);
  sift_widget_set_css_class (GTK_WIDGET (self), "warns", figure->warns);

  gtk_actionable_set_action_target (GTK_ACTIONABLE (self->button), "u", figure->event);
  gtk_actionable_set_action_name (GTK_ACTIONABLE (self->button), is_link ? "session.event" : NULL);
  gtk_widget_set_sensitive (self->button, is_link);
  gtk_widget_set_cursor_from_name (self->button, is_link ? "pointer" : NULL);
}
