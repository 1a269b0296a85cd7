#include "app/summary/sift-top-row.h"

#include "app/results/sift-result-view.h"
#include "app/widgets/sift-share-bar.h"
#include "app/widgets/sift-widgets.h"

struct _SiftTopRow
{
  GtkWidget parent_instance;
  SiftTopLine line;

  GtkWidget *button;
  GtkLabel *name;
  GtkLabel *detail;
  GtkLabel *share;
  GtkLabel *amount;
  SiftShareBar *bar;
};

G_DEFINE_FINAL_TYPE (SiftTopRow, sift_top_row, GTK_TYPE_WIDGET)

static void
show_menu (SiftTopRow *self, double x, double y)
{
  if (g_menu_model_get_n_items (G_MENU_MODEL (self->line.menu)) > 0)
    sift_result_view_show_menu (GTK_WIDGET (self), G_MENU_MODEL (self->line.menu), x, y);
}

static void
on_secondary_click (SiftTopRow *self, int n_presses, double x, double y)
{
  show_menu (self, x, y);
}

static gboolean
on_menu_key (GtkWidget *widget, GVariant *arguments, gpointer data)
{
  show_menu (SIFT_TOP_ROW (widget), gtk_widget_get_width (widget) / 4.0, gtk_widget_get_height (widget));
  return GDK_EVENT_STOP;
}

static void
on_clicked (SiftTopRow *self)
{
  if (self->line.term != NULL)
    gtk_widget_activate_action_variant (GTK_WIDGET (self), "results.filter", self->line.term);
  else
    on_menu_key (GTK_WIDGET (self), NULL, NULL);
}

/* A long name is cut, and does not push the lists into one column. */
static void
sift_top_row_measure (GtkWidget *widget,
                      GtkOrientation orientation,
                      int for_size,
                      int *minimum,
                      int *natural,
                      int *minimum_baseline,
                      int *natural_baseline)
{
  gtk_widget_measure (SIFT_TOP_ROW (widget)->button, orientation, -1, minimum, NULL, NULL, NULL);
  *natural = *minimum;
}

static void
sift_top_row_size_allocate (GtkWidget *widget, int width, int height, int baseline)
{
  gtk_widget_allocate (SIFT_TOP_ROW (widget)->button, width, height, -1, NULL);
}

static void
sift_top_row_dispose (GObject *object)
{
  gtk_widget_dispose_template (GTK_WIDGET (object), SIFT_TYPE_TOP_ROW);
  G_OBJECT_CLASS (sift_top_row_parent_class)->dispose (object);
}

static void
sift_top_row_finalize (GObject *object)
{
  sift_top_line_clear (&SIFT_TOP_ROW (object)->line);
  G_OBJECT_CLASS (sift_top_row_parent_class)->finalize (object);
}

static void
sift_top_row_class_init (SiftTopRowClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = sift_top_row_dispose;
  G_OBJECT_CLASS (klass)->finalize = sift_top_row_finalize;
  widget_class->measure = sift_top_row_measure;
  widget_class->size_allocate = sift_top_row_size_allocate;
  g_type_ensure (SIFT_TYPE_SHARE_BAR);
  gtk_widget_class_set_css_name (widget_class, "toprow");
  gtk_widget_class_set_template_from_resource (widget_class, SIFT_RESOURCE ("summary/sift-top-row.ui"));
  gtk_widget_class_bind_template_child (widget_class, SiftTopRow, button);
  gtk_widget_class_bind_template_child (widget_class, SiftTopRow, name);
  gtk_widget_class_bind_template_child (widget_class, SiftTopRow, detail);
  gtk_widget_class_bind_template_child (widget_class, SiftTopRow, share);
  gtk_widget_class_bind_template_child (widget_class, SiftTopRow, amount);
  gtk_widget_class_bind_template_child (widget_class, SiftTopRow, bar);
  gtk_widget_class_bind_template_callback (widget_class, on_clicked);
  gtk_widget_class_bind_template_callback (widget_class, on_secondary_click);
  gtk_widget_class_add_binding (widget_class, GDK_KEY_Menu, 0, on_menu_key, NULL);
  gtk_widget_class_add_binding (widget_class, GDK_KEY_F10, GDK_SHIFT_MASK, on_menu_key, NULL);
}

static void
sift_top_row_init (SiftTopRow *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}

void
sift_top_row_show (SiftTopRow *self, SiftTopLine line, guint32 color, int amount_chars)
{
  g_autofree char *name = g_strjoin (", ", line.name, line.share, line.amount, line.detail, NULL);

  sift_top_line_clear (&self->line);
  self->line = line;
  gtk_label_set_label (self->name, line.name);
  gtk_label_set_label (self->detail, line.detail != NULL ? line.detail : "");
  gtk_label_set_label (self->share, line.share);
  gtk_label_set_label (self->amount, line.amount);
  gtk_label_set_width_chars (self->amount, amount_chars);
  sift_share_bar_set (self->bar, line.fraction, color);
  gtk_widget_set_tooltip_text (self->button, line.tooltip);
  gtk_widget_set_cursor_from_name (self->button, line.term != NULL ? "pointer" : NULL);
  sift_set_accessible_name (self->button, name);
  sift_widget_set_css_class (GTK_WIDGET (self), "filters", line.term != NULL);
}
