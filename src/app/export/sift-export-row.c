#include "config.h"

#include "app/export/sift-export-row.h"

#include <glib/gi18n-lib.h>

#include "app/session/sift-work.h"
#include "app/widgets/sift-progress-view.h"
#include "app/widgets/sift-widgets.h"
#include "util/sift-text.h"

struct _SiftExportRow
{
  GtkBox parent_instance;
  SiftExportOrder *order;
  GCancellable *exporting;

  GtkLabel *title;
  SiftProgressView *progress;
};

static guint ended_signal;

G_DEFINE_FINAL_TYPE (SiftExportRow, sift_export_row, GTK_TYPE_BOX)

static void
on_exported (GObject *source, GAsyncResult *result, gpointer user_data)
{
  g_autoptr (SiftExportRow) self = user_data;
  g_autoptr (GError) error = NULL;
  g_autoptr (SiftExportOutcome) outcome = sift_export_job_finish (result, &error);

  if (gtk_widget_get_realized (GTK_WIDGET (self)))
    g_signal_emit (self, ended_signal, 0, outcome, error);
}

/* It stays until the worker has removed what it wrote. */
static void
on_cancel (GtkWidget *widget, const char *action, GVariant *parameter)
{
  SiftExportRow *self = SIFT_EXPORT_ROW (widget);

  sift_work_stop (&self->exporting);
  gtk_label_set_label (self->title, _ ("Cancelling…"));
  gtk_widget_action_set_enabled (widget, action, FALSE);
}

static void
sift_export_row_unrealize (GtkWidget *widget)
{
  sift_work_stop (&SIFT_EXPORT_ROW (widget)->exporting);
  GTK_WIDGET_CLASS (sift_export_row_parent_class)->unrealize (widget);
}

static void
sift_export_row_dispose (GObject *object)
{
  SiftExportRow *self = SIFT_EXPORT_ROW (object);

  sift_work_stop (&self->exporting);
  gtk_widget_dispose_template (GTK_WIDGET (self), SIFT_TYPE_EXPORT_ROW);
  g_clear_pointer (&self->order, sift_export_order_free);
  G_OBJECT_CLASS (sift_export_row_parent_class)->dispose (object);
}

static void
sift_export_row_class_init (SiftExportRowClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = sift_export_row_dispose;
  widget_class->unrealize = sift_export_row_unrealize;
  ended_signal = g_signal_new ("ended", SIFT_TYPE_EXPORT_ROW, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
                               G_TYPE_NONE, 2, G_TYPE_POINTER, G_TYPE_POINTER);

  g_type_ensure (SIFT_TYPE_PROGRESS_VIEW);
  gtk_widget_class_set_css_name (widget_class, "exportrow");
  gtk_widget_class_set_template_from_resource (widget_class, SIFT_RESOURCE ("export/sift-export-row.ui"));
  gtk_widget_class_bind_template_child (widget_class, SiftExportRow, title);
  gtk_widget_class_bind_template_child (widget_class, SiftExportRow, progress);
  gtk_widget_class_install_action (widget_class, "job.cancel", NULL, on_cancel);
}

static void
sift_export_row_init (SiftExportRow *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}

GtkWidget *
sift_export_row_new (const SiftExportOrder *order)
{
  SiftExportRow *self = g_object_new (SIFT_TYPE_EXPORT_ROW, NULL);
  g_autoptr (SiftProgress) progress = sift_progress_new (sift_work_renew (&self->exporting));
  g_autofree char *name = sift_dup_printable (sift_path_get_name (order->path));
  g_autofree char *title = g_strdup_printf (_ ("Exporting “%s”"), name);

  self->order = sift_export_order_copy (order);
  gtk_label_set_label (self->title, title);
  sift_progress_view_watch (self->progress, progress);
  sift_export_job_async (order, progress, on_exported, g_object_ref (self));
  return GTK_WIDGET (self);
}

const SiftExportOrder *
sift_export_row_get_order (SiftExportRow *self)
{
  return self->order;
}

gboolean
sift_export_row_is_cancelled (SiftExportRow *self)
{
  return self->exporting == NULL;
}
