#include "app/summary/sift-pairs.h"

struct _SiftPairs
{
  GtkWidget parent_instance;
};

G_DEFINE_FINAL_TYPE (SiftPairs, sift_pairs, GTK_TYPE_WIDGET)

static GPtrArray *
list_children (GtkWidget *self)
{
  GPtrArray *children = g_ptr_array_new ();

  for (GtkWidget *child = gtk_widget_get_first_child (self); child != NULL;
       child = gtk_widget_get_next_sibling (child))
    if (gtk_widget_should_layout (child))
      g_ptr_array_add (children, child);
  return children;
}

/* The largest least size of the children from @first to before @end. */
static int
measure_largest (const GPtrArray *children, guint first, guint end, GtkOrientation orientation, int for_size)
{
  int largest = 0;

  for (guint i = first; i < MIN (end, children->len); i++)
    {
      int size;

      gtk_widget_measure (children->pdata[i], orientation, for_size, &size, NULL, NULL, NULL);
      largest = MAX (largest, size);
    }
  return largest;
}

/* Returns the height that @width needs. -1 is any width. */
static int
lay_out (GtkWidget *self, int width, gboolean allocates)
{
  g_autoptr (GPtrArray) children = list_children (self);
  int least = measure_largest (children, 0, children->len, GTK_ORIENTATION_HORIZONTAL, -1);
  guint n_columns = width < 0 || width >= 2 * least ? 2 : 1;
  int column_width = width < 0 ? -1 : MAX (width / (int) n_columns, least);
  gboolean is_rtl = gtk_widget_get_direction (self) == GTK_TEXT_DIR_RTL;
  int y = 0;

  for (guint first = 0; first < children->len; first += n_columns)
    {
      int height =
          measure_largest (children, first, first + n_columns, GTK_ORIENTATION_VERTICAL, column_width);

      for (guint i = 0; allocates && i < n_columns && first + i < children->len; i++)
        gtk_widget_size_allocate (children->pdata[first + i],
                                  &(GtkAllocation){ (int) (is_rtl ? n_columns - 1 - i : i) * column_width, y,
                                                    column_width, height },
                                  -1);
      y += height;
    }
  return y;
}

static GtkSizeRequestMode
sift_pairs_get_request_mode (GtkWidget *widget)
{
  return GTK_SIZE_REQUEST_HEIGHT_FOR_WIDTH;
}

static void
sift_pairs_measure (GtkWidget *widget,
                    GtkOrientation orientation,
                    int for_size,
                    int *minimum,
                    int *natural,
                    int *minimum_baseline,
                    int *natural_baseline)
{
  g_autoptr (GPtrArray) children = list_children (widget);

  *natural = *minimum = orientation == GTK_ORIENTATION_VERTICAL
                            ? lay_out (widget, for_size, FALSE)
                            : measure_largest (children, 0, children->len, orientation, -1);
}

static void
sift_pairs_size_allocate (GtkWidget *widget, int width, int height, int baseline)
{
  lay_out (widget, width, TRUE);
}

static void
sift_pairs_dispose (GObject *object)
{
  GtkWidget *child;

  while ((child = gtk_widget_get_first_child (GTK_WIDGET (object))) != NULL)
    gtk_widget_unparent (child);
  G_OBJECT_CLASS (sift_pairs_parent_class)->dispose (object);
}

static void
sift_pairs_class_init (SiftPairsClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = sift_pairs_dispose;
  widget_class->get_request_mode = sift_pairs_get_request_mode;
  widget_class->measure = sift_pairs_measure;
  widget_class->size_allocate = sift_pairs_size_allocate;
}

static void
sift_pairs_init (SiftPairs *self)
{
}
