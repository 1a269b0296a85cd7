#include "config.h"

#include "app/table/sift-table-header.h"

#include <glib/gi18n-lib.h>

#include "app/widgets/sift-widgets.h"

#define SUBTITLE_CHARS 16

struct _SiftTableHeader
{
  GtkWidget parent_instance;
  SiftTableGeometry *geometry;
  GtkAdjustment *scrolling;
  GPtrArray *buttons;
  GPtrArray *arrows;
};

G_DEFINE_FINAL_TYPE (SiftTableHeader, sift_table_header, GTK_TYPE_WIDGET)

static void
sift_table_header_measure (GtkWidget *widget,
                           GtkOrientation orientation,
                           int for_size,
                           int *minimum,
                           int *natural,
                           int *minimum_baseline,
                           int *natural_baseline)
{
  SiftTableHeader *self = SIFT_TABLE_HEADER (widget);

  for (guint i = 0; i < self->buttons->len && orientation == GTK_ORIENTATION_VERTICAL; i++)
    {
      int height;

      gtk_widget_measure (self->buttons->pdata[i], orientation, -1, &height, NULL, NULL, NULL);
      *natural = *minimum = MAX (*minimum, height);
    }
}

static void
sift_table_header_size_allocate (GtkWidget *widget, int width, int height, int baseline)
{
  SiftTableHeader *self = SIFT_TABLE_HEADER (widget);

  for (guint i = 0; i < self->buttons->len; i++)
    {
      const SiftTableSlot *slot = sift_table_geometry_get_slot (self->geometry, i);
      int left = gtk_widget_get_direction (widget) == GTK_TEXT_DIR_RTL
                     ? MAX (self->geometry->width, width) - slot->start - slot->width
                     : slot->start;

      gtk_widget_set_child_visible (self->buttons->pdata[i], slot->width > 0);
      if (slot->width == 0)
        continue;
      gtk_widget_size_allocate (
          self->buttons->pdata[i],
          &(GtkAllocation){ left - (int) gtk_adjustment_get_value (self->scrolling), 0, slot->width, height },
          -1);
    }
}

static void
sift_table_header_dispose (GObject *object)
{
  SiftTableHeader *self = SIFT_TABLE_HEADER (object);

  g_clear_pointer (&self->buttons, g_ptr_array_unref);
  g_clear_pointer (&self->arrows, g_ptr_array_unref);
  g_clear_object (&self->scrolling);
  G_OBJECT_CLASS (sift_table_header_parent_class)->dispose (object);
}

static void
sift_table_header_class_init (SiftTableHeaderClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = sift_table_header_dispose;
  widget_class->measure = sift_table_header_measure;
  widget_class->size_allocate = sift_table_header_size_allocate;
  gtk_widget_class_set_css_name (widget_class, "tableheader");
}

static void
sift_table_header_init (SiftTableHeader *self)
{
  self->buttons = g_ptr_array_new_with_free_func ((GDestroyNotify) gtk_widget_unparent);
  self->arrows = g_ptr_array_new ();
  gtk_widget_set_overflow (GTK_WIDGET (self), GTK_OVERFLOW_HIDDEN);
}

SiftTableHeader *
sift_table_header_new (SiftTableGeometry *geometry, GtkAdjustment *scrolling)
{
  SiftTableHeader *self = g_object_new (SIFT_TYPE_TABLE_HEADER, NULL);

  self->geometry = geometry;
  self->scrolling = g_object_ref (scrolling);
  g_signal_connect_object (scrolling, "value-changed", G_CALLBACK (gtk_widget_queue_allocate), self,
                           G_CONNECT_SWAPPED);
  return self;
}

static GtkWidget *
new_titles (const SiftTableColumn *column, GtkWidget *arrow)
{
  gboolean is_at_end = column->kind >= SIFT_COLUMN_NUMBER;
  GtkAlign align = is_at_end ? GTK_ALIGN_END : GTK_ALIGN_START;
  GtkBox *lines =
      g_object_new (GTK_TYPE_BOX, "orientation", GTK_ORIENTATION_VERTICAL, "valign", GTK_ALIGN_CENTER, NULL);
  GtkBox *line = g_object_new (GTK_TYPE_BOX, "halign", align, NULL);

  if (column->subtitle != NULL)
    gtk_box_append (lines,
                    g_object_new (GTK_TYPE_LABEL, "label", column->subtitle, "halign", align, "ellipsize",
                                  PANGO_ELLIPSIZE_START, "max-width-chars", SUBTITLE_CHARS, "css-classes",
                                  (const char *[]){ "subtitle", NULL }, NULL));
  gtk_box_append (line, gtk_label_new (column->title));
  (is_at_end ? gtk_box_prepend : gtk_box_append) (line, arrow);
  gtk_box_append (lines, GTK_WIDGET (line));
  return GTK_WIDGET (lines);
}

void
sift_table_header_rebuild (SiftTableHeader *self, gboolean can_sort)
{
  g_ptr_array_set_size (self->buttons, 0);
  g_ptr_array_set_size (self->arrows, 0);
  for (guint i = 0; i < self->geometry->slots->len; i++)
    {
      const SiftTableColumn *column = &sift_table_geometry_get_slot (self->geometry, i)->column;
      GtkWidget *arrow = g_object_new (GTK_TYPE_IMAGE, "accessible-role", GTK_ACCESSIBLE_ROLE_PRESENTATION,
                                       "visible", FALSE, NULL);
      GtkWidget *button =
          g_object_new (GTK_TYPE_BUTTON, "has-frame", FALSE, "child", new_titles (column, arrow),
                        "can-target", can_sort, "focusable", can_sort, "focus-on-click", FALSE, NULL);
      g_autofree char *title = g_strconcat (column->subtitle != NULL ? column->subtitle : "",
                                            column->subtitle != NULL ? " " : "", column->title, NULL);
      g_autofree char *name = g_strdup_printf (_ ("Sort by %s"), title);

      sift_set_accessible_name (button, can_sort ? name : title);
      gtk_widget_set_tooltip_text (button, name);
      gtk_widget_set_parent (button, GTK_WIDGET (self));
      if (can_sort)
        {
          gtk_actionable_set_action_target (GTK_ACTIONABLE (button), "u", i);
          gtk_actionable_set_action_name (GTK_ACTIONABLE (button), "table.sort");
        }
      g_ptr_array_add (self->buttons, button);
      g_ptr_array_add (self->arrows, arrow);
    }
}

void
sift_table_header_measure_titles (SiftTableHeader *self)
{
  for (guint i = 0; i < self->buttons->len; i++)
    gtk_widget_measure (self->buttons->pdata[i], GTK_ORIENTATION_HORIZONTAL, -1, NULL,
                        &sift_table_geometry_get_slot (self->geometry, i)->title_width, NULL, NULL);
}

void
sift_table_header_show_order (SiftTableHeader *self, guint column, gboolean falls)
{
  for (guint i = 0; i < self->arrows->len; i++)
    gtk_widget_set_visible (self->arrows->pdata[i], i == column);
  if (column < self->arrows->len)
    gtk_image_set_from_icon_name (self->arrows->pdata[column],
                                  falls ? "pan-down-symbolic" : "pan-up-symbolic");
}
