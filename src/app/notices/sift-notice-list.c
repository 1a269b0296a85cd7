/* There can be thousands, and wrapped text is slow to lay out. So rows are added as the end comes into view.
 * A GtkListView would make two hundred at once. */

#include "config.h"

#include "app/notices/sift-notice-list.h"

#include <glib/gi18n-lib.h>

#include "app/notices/sift-locating.h"
#include "app/widgets/sift-widgets.h"
#include "util/sift-text.h"

#define FIRST_ROWS 5
#define ROWS_AT_ONCE 2

struct _SiftNoticeList
{
  GtkPopover parent_instance;
  GPtrArray *notices;
  const SiftIndex *index;
  guint n_rows;
  guint adding_id;

  GtkAdjustment *scrolling;
  GtkListBox *list;
};

G_DEFINE_FINAL_TYPE (SiftNoticeList, sift_notice_list, GTK_TYPE_POPOVER)

static GtkWidget *
add_paragraph (GtkWidget *box, const char *text)
{
  GtkWidget *label = g_object_new (GTK_TYPE_LABEL, "label", text, "xalign", 0.0, "wrap", TRUE, "wrap-mode",
                                   PANGO_WRAP_WORD_CHAR, "max-width-chars", 30, NULL);

  gtk_box_append (GTK_BOX (box), label);
  return label;
}

static const char *
get_usual_remedy (SiftCause cause)
{
  switch (cause)
    {
    case SIFT_CAUSE_FILE_DAMAGED:
      return _ ("What could be read is shown; for the rest, copy or record it again");
    case SIFT_CAUSE_FILTER_UNMATCHED:
      return _ ("Correct it, or remove it from the filter");
    default:
      return _ ("There is nothing to do about it");
    }
}

/* A message says what is wrong and then, after a semicolon, what to do. This cuts that off. */
static char *
take_remedy (char *message, SiftCause cause)
{
  char *pause = g_strrstr (message, "; ");
  GString *remedy;

  if (pause == NULL || pause[2] == '\0')
    return g_strdup (get_usual_remedy (cause));
  remedy = g_string_new (g_utf8_next_char (pause + 2));
  g_string_prepend_unichar (remedy, g_unichar_totitle (g_utf8_get_char (pause + 2)));
  *pause = '\0';
  return g_string_free (remedy, FALSE);
}

static GtkWidget *
new_locate_button (SiftNoticeList *self, guint32 binary)
{
  g_autofree char *file = sift_dup_printable (sift_index_get_binary_name (self->index, binary));
  g_autofree char *hint = g_strdup_printf (_ ("Choose the Missing File for %s"), file);
  GtkWidget *button = g_object_new (GTK_TYPE_BUTTON, "label", _ ("Locate…"), "valign", GTK_ALIGN_CENTER,
                                    "tooltip-text", hint, NULL);

  gtk_actionable_set_action_target (GTK_ACTIONABLE (button), "u", binary);
  gtk_actionable_set_action_name (GTK_ACTIONABLE (button), "win.locate");
  g_signal_connect_swapped (button, "clicked", G_CALLBACK (gtk_popover_popdown), self);
  return button;
}

static GtkWidget *
new_row (SiftNoticeList *self, const SiftDiagnostic *notice)
{
  g_autofree char *message = sift_dup_printable (notice->message);
  g_autofree char *remedy = NULL;
  g_autofree char *count = sift_format_count (notice->n_samples);
  g_autofree char *extent =
      g_strdup_printf (ngettext ("In %s sample", "In %s samples", notice->n_samples), count);
  guint32 binary = sift_notice_find_locatable (notice, self->index);
  GtkWidget *box = gtk_box_new (GTK_ORIENTATION_HORIZONTAL, 12);
  GtkWidget *texts = g_object_new (GTK_TYPE_BOX, "orientation", GTK_ORIENTATION_VERTICAL, "spacing", 2,
                                   "hexpand", TRUE, NULL);
  GtkWidget *row = g_object_new (GTK_TYPE_LIST_BOX_ROW, "child", box, "activatable", FALSE, NULL);

  sift_set_accessible_name (row, message);
  if (notice->n_samples > 0)
    gtk_widget_add_css_class (add_paragraph (texts, extent), "caption-heading");
  remedy = take_remedy (message, notice->cause);
  add_paragraph (texts, message);
  gtk_widget_add_css_class (add_paragraph (texts, remedy), "dim-label");
  gtk_box_append (GTK_BOX (box), texts);
  if (binary != SIFT_NONE)
    gtk_box_append (GTK_BOX (box), new_locate_button (self, binary));
  return row;
}

static void
add_rows (SiftNoticeList *self, guint count)
{
  for (guint i = 0; i < count && self->n_rows < self->notices->len; i++)
    gtk_list_box_append (self->list, new_row (self, g_ptr_array_index (self->notices, self->n_rows++)));
}

static void
add_more_rows (gpointer user_data)
{
  SiftNoticeList *self = user_data;

  self->adding_id = 0;
  add_rows (self, ROWS_AT_ONCE);
}

static void
on_scrolled (SiftNoticeList *self)
{
  double page = gtk_adjustment_get_page_size (self->scrolling);
  gboolean is_near_end =
      gtk_adjustment_get_value (self->scrolling) + 2 * page > gtk_adjustment_get_upper (self->scrolling);

  if (is_near_end && self->adding_id == 0 && self->n_rows > 0 && self->n_rows < self->notices->len)
    self->adding_id = g_idle_add_once (add_more_rows, self);
}

static void
sift_notice_list_show (GtkWidget *widget)
{
  SiftNoticeList *self = SIFT_NOTICE_LIST (widget);

  if (self->n_rows == 0)
    add_rows (self, FIRST_ROWS);
  GTK_WIDGET_CLASS (sift_notice_list_parent_class)->show (widget);
}

void
sift_notice_list_set (SiftNoticeList *self, GPtrArray *notices, const SiftIndex *index)
{
  g_ptr_array_unref (self->notices);
  self->notices = g_ptr_array_ref (notices);
  self->index = index;

  g_clear_handle_id (&self->adding_id, g_source_remove);
  sift_list_box_remove_all (self->list);
  self->n_rows = 0;
  gtk_adjustment_set_value (self->scrolling, 0);
  if (notices->len == 0)
    gtk_popover_popdown (GTK_POPOVER (self));
  else if (gtk_widget_get_visible (GTK_WIDGET (self)))
    add_rows (self, FIRST_ROWS);
}

static void
sift_notice_list_dispose (GObject *object)
{
  SiftNoticeList *self = SIFT_NOTICE_LIST (object);

  g_clear_handle_id (&self->adding_id, g_source_remove);
  self->n_rows = 0;
  /* First, or the template would unparent it behind the popover's back. */
  gtk_popover_set_child (GTK_POPOVER (self), NULL);
  gtk_widget_dispose_template (GTK_WIDGET (self), SIFT_TYPE_NOTICE_LIST);
  g_clear_pointer (&self->notices, g_ptr_array_unref);
  G_OBJECT_CLASS (sift_notice_list_parent_class)->dispose (object);
}

static void
sift_notice_list_class_init (SiftNoticeListClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = sift_notice_list_dispose;
  widget_class->show = sift_notice_list_show;

  gtk_widget_class_set_template_from_resource (widget_class, SIFT_RESOURCE ("notices/sift-notice-list.ui"));
  gtk_widget_class_bind_template_child (widget_class, SiftNoticeList, scrolling);
  gtk_widget_class_bind_template_child (widget_class, SiftNoticeList, list);
  gtk_widget_class_bind_template_callback (widget_class, on_scrolled);
}

static void
sift_notice_list_init (SiftNoticeList *self)
{
  self->notices = sift_diagnostics_new ();
  gtk_widget_init_template (GTK_WIDGET (self));
}
