#include "app/widgets/sift-share-bar.h"

#include <math.h>

#include "app/widgets/sift-compat.h"
#include "app/widgets/sift-widgets.h"

struct _SiftShareBar
{
  GtkWidget parent_instance;
  double share;
  guint32 color;
};

G_DEFINE_FINAL_TYPE (SiftShareBar, sift_share_bar, GTK_TYPE_WIDGET)

static void
sift_share_bar_snapshot (GtkWidget *widget, GtkSnapshot *snapshot)
{
  SiftShareBar *self = SIFT_SHARE_BAR (widget);
  float width = (float) gtk_widget_get_width (widget);
  float length = (float) ceil (width * self->share);
  float x = gtk_widget_get_direction (widget) == GTK_TEXT_DIR_RTL ? width - length : 0;
  GdkRGBA color = self->color != SIFT_NONE ? sift_get_process_color (widget, self->color)
                                           : sift_compat_get_named_color (widget, "accent_bg_color");

  gtk_snapshot_append_color (snapshot, &color,
                             &GRAPHENE_RECT_INIT (x, 0, length, (float) gtk_widget_get_height (widget)));
}

static void
sift_share_bar_class_init (SiftShareBarClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  widget_class->snapshot = sift_share_bar_snapshot;
  gtk_widget_class_set_css_name (widget_class, "sharebar");
  gtk_widget_class_set_accessible_role (widget_class, GTK_ACCESSIBLE_ROLE_PRESENTATION);
}

static void
sift_share_bar_init (SiftShareBar *self)
{
  gtk_widget_set_overflow (GTK_WIDGET (self), GTK_OVERFLOW_HIDDEN);
}

void
sift_share_bar_set (SiftShareBar *self, double share, guint32 color)
{
  self->share = share;
  self->color = color;
  gtk_widget_queue_draw (GTK_WIDGET (self));
}
