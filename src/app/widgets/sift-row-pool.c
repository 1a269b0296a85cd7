#include "app/widgets/sift-row-pool.h"

typedef struct
{
  GtkWidget *widget;
  guint32 position; /* that it is bound to, or SIFT_NONE */
} Row;

struct _SiftRowPool
{
  GtkWidget parent_instance;
  SiftRowNewFunc new_row;
  SiftRowBindFunc bind_row;
  gpointer owner;

  guint32 length;
  int row_height;
  int row_width; /* the least, if rows scroll sideways */
  guint binding_tick;
  gboolean is_allocating;
  GArray *rows; /* position p is shown by row p modulo their number, so that scrolling rebinds few */
  GtkAdjustment *hadjustment;
  GtkAdjustment *vadjustment;
};

enum
{
  PROP_HADJUSTMENT = 1,
  PROP_VADJUSTMENT,
  PROP_HSCROLL_POLICY,
  PROP_VSCROLL_POLICY,
};

G_DEFINE_FINAL_TYPE_WITH_CODE (SiftRowPool,
                               sift_row_pool,
                               GTK_TYPE_WIDGET,
                               G_IMPLEMENT_INTERFACE (GTK_TYPE_SCROLLABLE, NULL))

static gint64
get_top (SiftRowPool *self, gint64 position)
{
  return position * self->row_height - (gint64) gtk_adjustment_get_value (self->vadjustment);
}

static void
add_rows (SiftRowPool *self, guint count)
{
  while (self->rows->len < count)
    {
      GtkWidget *widget = self->new_row (self->owner);

      gtk_widget_set_parent (widget, GTK_WIDGET (self));
      sift_array_add (self->rows, &(Row){ widget, SIFT_NONE });
    }
}

static void
sift_row_pool_measure (GtkWidget *widget,
                       GtkOrientation orientation,
                       int for_size,
                       int *minimum,
                       int *natural,
                       int *minimum_baseline,
                       int *natural_baseline)
{
  SiftRowPool *self = SIFT_ROW_POOL (widget);

  if (self->rows->len > 0)
    gtk_widget_measure (sift_array_at (self->rows, Row, 0)->widget, orientation, -1, minimum, NULL, NULL,
                        NULL);
  *natural = *minimum;
}

/* The positions from *@first up to the result are in sight at this @height. */
static gint64
find_visible (SiftRowPool *self, int height, gint64 *first)
{
  *first = -get_top (self, 0) / self->row_height;
  return MIN ((height - get_top (self, 0) + self->row_height - 1) / self->row_height, self->length);
}

static void
bind_rows (SiftRowPool *self)
{
  int height = gtk_widget_get_height (GTK_WIDGET (self));
  gint64 position;
  gint64 end = find_visible (self, height, &position);

  if (height == 0 || self->rows->len == 0)
    return;
  add_rows (self, MIN ((guint) (height / self->row_height) + 2, self->length));
  for (; position < end; position++)
    {
      Row *row = sift_array_at (self->rows, Row, position % self->rows->len);

      if (row->position != position)
        self->bind_row (self->owner, row->widget, row->position = (guint32) position);
    }
  gtk_widget_queue_allocate (GTK_WIDGET (self));
}

static gboolean
on_tick (GtkWidget *widget, GdkFrameClock *clock, gpointer user_data)
{
  SIFT_ROW_POOL (widget)->binding_tick = 0;
  bind_rows (SIFT_ROW_POOL (widget));
  return G_SOURCE_REMOVE;
}

/* Before the next layout, and never in one: a label that changes there is left without a place. */
static void
bind_rows_soon (SiftRowPool *self)
{
  if (self->binding_tick == 0)
    self->binding_tick = gtk_widget_add_tick_callback (GTK_WIDGET (self), on_tick, NULL, NULL);
}

static void
configure (SiftRowPool *self, int height)
{
  gtk_adjustment_configure (self->vadjustment, gtk_adjustment_get_value (self->vadjustment), 0,
                            MAX ((double) self->length * self->row_height, height), self->row_height,
                            height * 0.9, height);
}

static void
place_row (SiftRowPool *self, GtkWidget *row, int top, int width)
{
  int least_width;

  gtk_widget_measure (row, GTK_ORIENTATION_HORIZONTAL, -1, &least_width, NULL, NULL, NULL);
  gtk_widget_size_allocate (row,
                            &(GtkAllocation){ -sift_row_pool_get_left (self), top,
                                              MAX (MAX (width, least_width), self->row_width),
                                              self->row_height },
                            -1);
}

static void
sift_row_pool_size_allocate (GtkWidget *widget, int width, int height, int baseline)
{
  SiftRowPool *self = SIFT_ROW_POOL (widget);
  gint64 first, end, n_shown = 0;

  if (self->rows->len == 0)
    return;
  gtk_widget_measure (sift_array_at (self->rows, Row, 0)->widget, GTK_ORIENTATION_VERTICAL, -1,
                      &self->row_height, NULL, NULL, NULL);
  self->row_height = MAX (self->row_height, 1);
  self->is_allocating = TRUE;
  configure (self, height);
  gtk_adjustment_configure (self->hadjustment, gtk_adjustment_get_value (self->hadjustment), 0,
                            MAX (self->row_width, width), self->row_height, width * 0.9, width);
  self->is_allocating = FALSE;
  end = find_visible (self, height, &first);
  for (guint i = 0; i < self->rows->len; i++)
    {
      const Row *row = sift_array_at (self->rows, Row, i);
      gboolean is_shown =
          row->position >= first && row->position < end && row->position % self->rows->len == i;

      /* Hiding the row that has the focus would send that elsewhere. */
      gtk_widget_set_child_visible (row->widget, is_shown || gtk_widget_is_focus (row->widget));
      gtk_accessible_update_state (GTK_ACCESSIBLE (row->widget), GTK_ACCESSIBLE_STATE_HIDDEN, !is_shown, -1);
      if (gtk_widget_get_child_visible (row->widget))
        place_row (self, row->widget, is_shown ? (int) get_top (self, row->position) : -self->row_height,
                   width);
      n_shown += is_shown;
    }
  if (n_shown < end - first && height > 0)
    bind_rows_soon (self);
}

static void
on_scrolled (SiftRowPool *self)
{
  if (!self->is_allocating)
    bind_rows (self);
}

static void
set_adjustment (SiftRowPool *self, GtkAdjustment **slot, GtkAdjustment *adjustment)
{
  if (*slot != NULL)
    g_signal_handlers_disconnect_by_data (*slot, self);
  if (adjustment == NULL)
    adjustment = gtk_adjustment_new (0, 0, 0, 0, 0, 0);
  g_object_ref_sink (adjustment);
  g_clear_object (slot);
  *slot = adjustment;
  g_signal_connect_object (adjustment, "value-changed", G_CALLBACK (on_scrolled), self, G_CONNECT_SWAPPED);
}

static void
sift_row_pool_set_property (GObject *object, guint id, const GValue *value, GParamSpec *pspec)
{
  SiftRowPool *self = SIFT_ROW_POOL (object);

  if (id == PROP_HADJUSTMENT)
    set_adjustment (self, &self->hadjustment, g_value_get_object (value));
  else if (id == PROP_VADJUSTMENT)
    set_adjustment (self, &self->vadjustment, g_value_get_object (value));
}

static void
sift_row_pool_get_property (GObject *object, guint id, GValue *value, GParamSpec *pspec)
{
  SiftRowPool *self = SIFT_ROW_POOL (object);

  if (id == PROP_HADJUSTMENT)
    g_value_set_object (value, self->hadjustment);
  else if (id == PROP_VADJUSTMENT)
    g_value_set_object (value, self->vadjustment);
  else
    g_value_set_enum (value, GTK_SCROLL_MINIMUM);
}

static void
sift_row_pool_dispose (GObject *object)
{
  SiftRowPool *self = SIFT_ROW_POOL (object);

  for (guint i = 0; i < self->rows->len; i++)
    gtk_widget_unparent (sift_array_at (self->rows, Row, i)->widget);
  g_array_set_size (self->rows, 0);
  G_OBJECT_CLASS (sift_row_pool_parent_class)->dispose (object);
}

static void
sift_row_pool_finalize (GObject *object)
{
  SiftRowPool *self = SIFT_ROW_POOL (object);

  g_clear_object (&self->hadjustment);
  g_clear_object (&self->vadjustment);
  g_array_unref (self->rows);
  G_OBJECT_CLASS (sift_row_pool_parent_class)->finalize (object);
}

static void
sift_row_pool_class_init (SiftRowPoolClass *klass)
{
  GObjectClass *object_class = G_OBJECT_CLASS (klass);
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  object_class->set_property = sift_row_pool_set_property;
  object_class->get_property = sift_row_pool_get_property;
  object_class->dispose = sift_row_pool_dispose;
  object_class->finalize = sift_row_pool_finalize;
  g_object_class_override_property (object_class, PROP_HADJUSTMENT, "hadjustment");
  g_object_class_override_property (object_class, PROP_VADJUSTMENT, "vadjustment");
  g_object_class_override_property (object_class, PROP_HSCROLL_POLICY, "hscroll-policy");
  g_object_class_override_property (object_class, PROP_VSCROLL_POLICY, "vscroll-policy");

  widget_class->measure = sift_row_pool_measure;
  widget_class->size_allocate = sift_row_pool_size_allocate;
  gtk_widget_class_set_css_name (widget_class, "rowpool");
  gtk_widget_class_set_accessible_role (widget_class, GTK_ACCESSIBLE_ROLE_LIST);
}

static void
sift_row_pool_init (SiftRowPool *self)
{
  self->rows = sift_array_new (Row);
  self->row_height = 1;
  gtk_widget_set_overflow (GTK_WIDGET (self), GTK_OVERFLOW_HIDDEN);
}

void
sift_row_pool_attach (SiftRowPool *self, SiftRowNewFunc new_row, SiftRowBindFunc bind_row, gpointer owner)
{
  self->new_row = new_row;
  self->bind_row = bind_row;
  self->owner = owner;
  add_rows (self, 1);
}

void
sift_row_pool_refill (SiftRowPool *self, guint32 length)
{
  self->length = length;
  for (guint i = 0; i < self->rows->len; i++)
    sift_array_at (self->rows, Row, i)->position = SIFT_NONE;
  configure (self, gtk_widget_get_height (GTK_WIDGET (self)));
  bind_rows_soon (self);
}

void
sift_row_pool_set_row_width (SiftRowPool *self, int width)
{
  self->row_width = width;
}

int
sift_row_pool_get_left (SiftRowPool *self)
{
  return (int) gtk_adjustment_get_value (self->hadjustment);
}

guint32
sift_row_pool_get_visible (SiftRowPool *self, guint32 *first)
{
  gint64 position;
  gint64 end = find_visible (self, gtk_widget_get_height (GTK_WIDGET (self)), &position);

  *first = (guint32) position;
  return (guint32) end;
}

guint32
sift_row_pool_pick (SiftRowPool *self, double y)
{
  gint64 position = ((gint64) y - get_top (self, 0)) / self->row_height;

  return y >= 0 && position < self->length ? (guint32) position : SIFT_NONE;
}

void
sift_row_pool_scroll_to_top (SiftRowPool *self, guint32 position)
{
  gtk_adjustment_set_value (self->vadjustment, (double) position * self->row_height);
}

int
sift_row_pool_reveal (SiftRowPool *self, guint32 position)
{
  gtk_adjustment_clamp_page (self->vadjustment, (double) position * self->row_height,
                             ((double) position + 1) * self->row_height);
  return (int) get_top (self, position);
}

GtkWidget *
sift_row_pool_focus (SiftRowPool *self, guint32 position)
{
  Row *row;

  if (gtk_widget_get_height (GTK_WIDGET (self)) > 0)
    sift_row_pool_reveal (self, position);
  bind_rows (self);
  row = sift_array_at (self->rows, Row, position % self->rows->len);
  if (row->position != position)
    self->bind_row (self->owner, row->widget, row->position = position);
  gtk_widget_set_child_visible (row->widget, TRUE);
  gtk_widget_grab_focus (row->widget);
  return row->widget;
}

guint32
sift_row_pool_follow_key (SiftRowPool *self, guint32 position, guint keyval)
{
  gint64 page = MAX (gtk_widget_get_height (GTK_WIDGET (self)) / self->row_height - 1, 1);
  gint64 step;

  if (keyval == GDK_KEY_Up || keyval == GDK_KEY_Down)
    step = keyval == GDK_KEY_Up ? -1 : 1;
  else if (keyval == GDK_KEY_Page_Up || keyval == GDK_KEY_Page_Down)
    step = keyval == GDK_KEY_Page_Up ? -page : page;
  else if (keyval == GDK_KEY_Home || keyval == GDK_KEY_End)
    step = keyval == GDK_KEY_Home ? -(gint64) self->length : self->length;
  else
    return SIFT_NONE;
  return self->length > 0 ? (guint32) CLAMP (position + step, 0, self->length - 1) : SIFT_NONE;
}
