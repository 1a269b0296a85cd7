#include "app/results/sift-cost-cell.h"

#include "app/widgets/sift-share-bar.h"
#include "app/widgets/sift-widgets.h"
#include "util/sift-text.h"

#define MIN_AMOUNT_CHARS 7

struct _SiftCostCell
{
  GtkBox parent_instance;
  GtkLabel *amount;
  SiftShareBar *bar;
  GtkLabel *share;
};

G_DEFINE_FINAL_TYPE (SiftCostCell, sift_cost_cell, GTK_TYPE_BOX)

static void
sift_cost_cell_dispose (GObject *object)
{
  gtk_widget_dispose_template (GTK_WIDGET (object), SIFT_TYPE_COST_CELL);
  G_OBJECT_CLASS (sift_cost_cell_parent_class)->dispose (object);
}

static void
sift_cost_cell_class_init (SiftCostCellClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = sift_cost_cell_dispose;

  g_type_ensure (SIFT_TYPE_SHARE_BAR);
  gtk_widget_class_set_template_from_resource (widget_class, SIFT_RESOURCE ("results/sift-cost-cell.ui"));
  gtk_widget_class_bind_template_child (widget_class, SiftCostCell, amount);
  gtk_widget_class_bind_template_child (widget_class, SiftCostCell, bar);
  gtk_widget_class_bind_template_child (widget_class, SiftCostCell, share);
}

static void
sift_cost_cell_init (SiftCostCell *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}

void
sift_cost_cell_set (SiftCostCell *self,
                    const SiftIndex *index,
                    guint32 event,
                    guint64 cost,
                    guint64 total_cost)
{
  double share = sift_share_of (cost, total_cost);
  g_autofree char *amount = sift_index_format_cost (index, event, cost);
  g_autofree char *percentage = sift_format_share (share);
  g_autofree char *total = sift_index_format_cost (index, event, total_cost);

  /* Each row is laid out alone, so all must ask for the room of the longest amount. */
  gtk_label_set_width_chars (self->amount, MAX ((int) g_utf8_strlen (total, -1), MIN_AMOUNT_CHARS));
  gtk_label_set_label (self->amount, cost > 0 ? amount : "");
  gtk_label_set_label (self->share, cost > 0 ? percentage : "–");
  sift_share_bar_set (self->bar, share, SIFT_NONE);
}
