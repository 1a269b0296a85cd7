#include "config.h"

#include "app/bars/sift-status-bar.h"

#include <glib/gi18n-lib.h>

#include "analysis/sift-notices.h"
#include "app/session/sift-analysis.h"
#include "app/session/sift-work.h"
#include "app/widgets/sift-widgets.h"
#include "util/sift-text.h"

#define MAX_LISTED_NOTICES 100

struct _SiftStatusBar
{
  GtkBox parent_instance;
  SiftSession *session;
  GCancellable *collecting;
  GPtrArray *notices;

  GtkLabel *samples;
  GtkLabel *processes;
  GtkWidget *notices_button;
  GtkLabel *notices_label;
  GtkWidget *popover;
  GtkBox *notice_list;
};

G_DEFINE_FINAL_TYPE (SiftStatusBar, sift_status_bar, GTK_TYPE_BOX)

/* @format has a %s for each count. */
static void
show_part (GtkLabel *label, const char *format, guint64 part, guint64 whole)
{
  g_autofree char *part_text = sift_format_count (part);
  g_autofree char *whole_text = sift_format_count (whole);
  g_autofree char *text = g_strdup_printf (format, part_text, whole_text);

  gtk_label_set_label (label, text);
}

static void
show_counts (SiftStatusBar *self)
{
  const SiftTaskCosts *all = sift_session_get_overview (self->session)->costs;
  const SiftTaskCosts *selected = sift_session_get_slice (self->session)->costs;

  show_part (self->samples,
             sift_session_get_slice (self->session)->selection->awaits_stacks
                 ? ngettext ("Up to %s of %s sample", "Up to %s of %s samples", all->total.n_samples)
                 : ngettext ("%s of %s sample", "%s of %s samples", all->total.n_samples),
             selected->total.n_samples, all->total.n_samples);
  show_part (self->processes, ngettext ("%s of %s process", "%s of %s processes", all->n_sampled_processes),
             selected->n_sampled_processes, all->n_sampled_processes);
}

static GtkWidget *
new_paragraph (const char *text)
{
  return g_object_new (GTK_TYPE_LABEL, "label", text, "xalign", 0.0, "wrap", TRUE, "wrap-mode",
                       PANGO_WRAP_WORD_CHAR, NULL);
}

static GtkWidget *
new_notice_row (const SiftDiagnostic *notice)
{
  g_autofree char *message = sift_dup_printable (notice->message);
  g_autofree char *count = sift_format_count (notice->n_samples);
  g_autofree char *extent =
      g_strdup_printf (ngettext ("In %s sample", "In %s samples", notice->n_samples), count);
  GtkWidget *row = gtk_box_new (GTK_ORIENTATION_VERTICAL, 2);
  GtkWidget *caption = new_paragraph (notice->n_samples > 0 ? extent : _ ("In the file as a whole"));

  gtk_widget_add_css_class (caption, "caption");
  gtk_widget_add_css_class (caption, "dim-label");
  gtk_box_append (GTK_BOX (row), new_paragraph (message));
  gtk_box_append (GTK_BOX (row), caption);
  return row;
}

static void
list_notices (SiftStatusBar *self)
{
  sift_box_remove_all (self->notice_list);
  for (guint i = 0; i < MIN (self->notices->len, MAX_LISTED_NOTICES); i++)
    gtk_box_append (self->notice_list, new_notice_row (g_ptr_array_index (self->notices, i)));
  if (self->notices->len > MAX_LISTED_NOTICES)
    {
      guint n_more = self->notices->len - MAX_LISTED_NOTICES;
      g_autofree char *text = g_strdup_printf (ngettext ("and %u more", "and %u more", n_more), n_more);

      gtk_box_append (self->notice_list, new_paragraph (text));
    }
}

static gpointer
collect_notices (const SiftAnalysisInput *input)
{
  return sift_notices_collect (input->selection, input->stacks);
}

static void
on_collected (GObject *source, GAsyncResult *result, gpointer user_data)
{
  GPtrArray *notices = sift_analyze_finish (result);
  SiftStatusBar *self = user_data;
  g_autofree char *text = NULL;

  if (notices == NULL)
    return;
  g_ptr_array_unref (self->notices);
  self->notices = notices;

  text = g_strdup_printf (ngettext ("%u notice", "%u notices", notices->len), notices->len);
  gtk_label_set_label (self->notices_label, text);
  sift_set_accessible_name (self->notices_button, text);
  gtk_widget_set_visible (self->notices_button, notices->len > 0);
  if (gtk_widget_get_visible (self->popover))
    list_notices (self);
}

static void
refresh_notices (SiftStatusBar *self)
{
  if (sift_session_get_slice (self->session) != NULL)
    sift_analyze_async (self->session, collect_notices, (GDestroyNotify) g_ptr_array_unref,
                        sift_work_renew (&self->collecting), on_collected, self);
}

static void
sift_status_bar_dispose (GObject *object)
{
  SiftStatusBar *self = SIFT_STATUS_BAR (object);

  sift_work_stop (&self->collecting);
  gtk_widget_dispose_template (GTK_WIDGET (self), SIFT_TYPE_STATUS_BAR);
  g_clear_pointer (&self->notices, g_ptr_array_unref);
  g_clear_object (&self->session);
  G_OBJECT_CLASS (sift_status_bar_parent_class)->dispose (object);
}

static void
sift_status_bar_class_init (SiftStatusBarClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = sift_status_bar_dispose;

  gtk_widget_class_set_css_name (widget_class, "statusline");
  gtk_widget_class_set_template_from_resource (widget_class, SIFT_RESOURCE ("bars/sift-status-bar.ui"));
  gtk_widget_class_bind_template_child (widget_class, SiftStatusBar, samples);
  gtk_widget_class_bind_template_child (widget_class, SiftStatusBar, processes);
  gtk_widget_class_bind_template_child (widget_class, SiftStatusBar, notices_button);
  gtk_widget_class_bind_template_child (widget_class, SiftStatusBar, notices_label);
  gtk_widget_class_bind_template_child (widget_class, SiftStatusBar, popover);
  gtk_widget_class_bind_template_child (widget_class, SiftStatusBar, notice_list);
  gtk_widget_class_bind_template_callback (widget_class, list_notices);
}

static void
sift_status_bar_init (SiftStatusBar *self)
{
  self->notices = sift_diagnostics_new ();
  gtk_widget_init_template (GTK_WIDGET (self));
}

void
sift_status_bar_attach (SiftStatusBar *self, SiftSession *session)
{
  self->session = g_object_ref (session);
  g_signal_connect_object (session, "slice-changed", G_CALLBACK (show_counts), self, G_CONNECT_SWAPPED);
  g_signal_connect_object (session, "stacks-changed", G_CALLBACK (refresh_notices), self, G_CONNECT_SWAPPED);
}
