#include "config.h"

#include "app/export/sift-export-dialog.h"

#include <glib/gi18n-lib.h>

#include "app/export/sift-export-job.h"
#include "app/export/sift-export-plan.h"
#include "app/session/sift-work.h"
#include "app/sift-compat.h"
#include "app/widgets/sift-progress-view.h"
#include "app/widgets/sift-widgets.h"
#include "util/sift-text.h"

struct _SiftExportDialog
{
  AdwWindow parent_instance;
  SiftSession *session;
  char *folder; /* NULL if only the file chooser can give one */
  char *path;   /* of the latest attempt */
  GCancellable *exporting;

  GtkStack *pages;
  GtkWidget *form;
  GtkLabel *samples;
  GtkLabel *processes;
  GtkLabel *time;
  GtkLabel *filter;
  GtkEditable *name_row;
  GtkLabel *folder_label;
  GtkLabel *problem;
  SiftProgressView *progress;
};

static guint exported_signal;

G_DEFINE_FINAL_TYPE (SiftExportDialog, sift_export_dialog, ADW_TYPE_WINDOW)

static gboolean
can_export (SiftExportDialog *self)
{
  return self->exporting == NULL && sift_session_is_settled (self->session) &&
         sift_session_get_slice (self->session)->why_empty == NULL;
}

static void
update_actions (SiftExportDialog *self)
{
  gtk_widget_action_set_enabled (GTK_WIDGET (self), "export.start",
                                 can_export (self) && *gtk_editable_get_text (self->name_row) != '\0');
  gtk_widget_action_set_enabled (GTK_WIDGET (self), "export.choose", can_export (self));
}

/* NULL hides it. */
static void
show_problem (SiftExportDialog *self, const char *sentence)
{
  gtk_label_set_label (self->problem, sentence != NULL ? sentence : "");
  gtk_widget_set_visible (GTK_WIDGET (self->problem), sentence != NULL);
}

static void
take_text (GtkLabel *label, char *text)
{
  gtk_label_set_label (label, text);
  g_free (text);
}

static void
take_folder (SiftExportDialog *self, char *folder)
{
  g_free (self->folder);
  self->folder = folder;
  take_text (self->folder_label,
             folder != NULL ? sift_dup_folder_label (folder) : g_strdup (_ ("Not chosen yet")));
}

static void
show_plan (SiftExportDialog *self)
{
  const SiftOverview *overview = sift_session_get_overview (self->session);
  const SiftSlice *slice = sift_session_get_slice (self->session);
  g_autofree char *name = NULL;

  update_actions (self);
  if (!sift_session_is_settled (self->session))
    return;
  take_text (self->samples, sift_export_describe_samples (overview, slice));
  take_text (self->processes, sift_export_describe_processes (overview, slice));
  take_text (self->time, sift_export_describe_time (overview, slice));
  take_text (self->filter, sift_export_describe_filter (slice));
  show_problem (self, slice->why_empty);

  name = sift_export_suggest_name (overview, slice);
  gtk_editable_set_text (self->name_row, name);
}

static void
end_export (SiftExportDialog *self)
{
  sift_work_stop (&self->exporting);
  sift_progress_view_watch (self->progress, NULL);
  gtk_stack_set_visible_child (self->pages, self->form);
  gtk_widget_grab_focus (GTK_WIDGET (self->name_row));
  update_actions (self);
}

static void
on_exported (GObject *source, GAsyncResult *async_result, gpointer user_data)
{
  g_autoptr (GError) error = NULL;
  g_autofree SiftExportResult *result = sift_export_job_finish (async_result, &error);
  SiftExportDialog *self = user_data;
  g_autofree char *name = NULL;
  g_autofree char *sentence = NULL;

  if (sift_work_was_cancelled (error))
    return;
  if (result == NULL)
    {
      end_export (self);
      show_problem (self, error->message);
      return;
    }
  name = sift_dup_printable (sift_path_get_name (self->path));
  sentence = sift_export_result_describe (result, name);
  g_signal_emit (self, exported_signal, 0, sentence);
  gtk_window_destroy (GTK_WINDOW (self));
}

static void
start_export (GtkWindow *window)
{
  SiftExportDialog *self = SIFT_EXPORT_DIALOG (window);
  g_autoptr (SiftProgress) progress = NULL;

  if (!can_export (self))
    return;
  progress = sift_progress_new (sift_work_renew (&self->exporting));
  show_problem (self, NULL);
  update_actions (self);
  sift_progress_view_watch (self->progress, progress);
  gtk_stack_set_visible_child (self->pages, GTK_WIDGET (self->progress));
  sift_export_job_async (self->session, self->path, progress, on_exported, self);
}

static void
on_target_chosen (GtkWindow *window, GListModel *files)
{
  SiftExportDialog *self = SIFT_EXPORT_DIALOG (window);
  g_autoptr (GFile) file = g_list_model_get_item (files, 0);
  g_autofree char *name = NULL;

  if (g_file_peek_path (file) == NULL)
    {
      show_problem (self, _ ("That place is not on this computer; choose a local folder"));
      return;
    }
  g_free (self->path);
  self->path = g_file_get_path (file);
  name = g_filename_display_basename (self->path);
  gtk_editable_set_text (self->name_row, name);
  take_folder (self, g_path_get_dirname (self->path));
  start_export (window);
}

static void
on_choose (GtkWidget *widget, const char *action, GVariant *parameter)
{
  SiftExportDialog *self = SIFT_EXPORT_DIALOG (widget);

  sift_compat_choose_target (GTK_WINDOW (self), self->folder,
                             sift_path_get_name (gtk_editable_get_text (self->name_row)), on_target_chosen);
}

static void
ask_to_replace (SiftExportDialog *self)
{
  g_autofree char *name = sift_dup_printable (sift_path_get_name (self->path));
  g_autofree char *body = g_strdup_printf (_ ("“%s” already exists. What it holds now will be lost."), name);

  sift_compat_confirm (GTK_WINDOW (self), _ ("Replace the File?"), body, _ ("_Replace"), start_export);
}

static void
on_start (GtkWidget *widget, const char *action, GVariant *parameter)
{
  SiftExportDialog *self = SIFT_EXPORT_DIALOG (widget);
  const char *name = gtk_editable_get_text (self->name_row);
  gboolean is_in_home = g_str_has_prefix (name, "~/");

  if (self->folder == NULL)
    {
      on_choose (widget, NULL, NULL);
      return;
    }
  g_free (self->path);
  self->path =
      g_canonicalize_filename (is_in_home ? name + 2 : name, is_in_home ? g_get_home_dir () : self->folder);
  if (g_file_test (self->path, G_FILE_TEST_IS_REGULAR) || g_file_test (self->path, G_FILE_TEST_IS_SYMLINK))
    ask_to_replace (self);
  else
    start_export (GTK_WINDOW (self));
}

static void
on_name_activated (SiftExportDialog *self)
{
  gtk_widget_activate_action (GTK_WIDGET (self), "export.start", NULL);
}

static void
on_cancel (GtkWidget *widget, const char *action, GVariant *parameter)
{
  SiftExportDialog *self = SIFT_EXPORT_DIALOG (widget);

  if (self->exporting != NULL)
    end_export (self);
  else
    gtk_window_close (GTK_WINDOW (self));
}

/* Here and not in dispose, which a reference can put off. */
static void
sift_export_dialog_unrealize (GtkWidget *widget)
{
  sift_work_stop (&SIFT_EXPORT_DIALOG (widget)->exporting);
  GTK_WIDGET_CLASS (sift_export_dialog_parent_class)->unrealize (widget);
  /* GTK would keep pointing at the parent, which may now go first. */
  gtk_window_set_transient_for (GTK_WINDOW (widget), NULL);
}

static void
sift_export_dialog_dispose (GObject *object)
{
  SiftExportDialog *self = SIFT_EXPORT_DIALOG (object);

  gtk_widget_dispose_template (GTK_WIDGET (self), SIFT_TYPE_EXPORT_DIALOG);
  G_OBJECT_CLASS (sift_export_dialog_parent_class)->dispose (object);
  g_clear_object (&self->session);
  g_clear_pointer (&self->folder, g_free);
  g_clear_pointer (&self->path, g_free);
}

static void
sift_export_dialog_class_init (SiftExportDialogClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = sift_export_dialog_dispose;
  widget_class->unrealize = sift_export_dialog_unrealize;
  exported_signal = g_signal_new ("exported", SIFT_TYPE_EXPORT_DIALOG, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
                                  G_TYPE_NONE, 1, G_TYPE_STRING);

  g_type_ensure (SIFT_TYPE_PROGRESS_VIEW);
  gtk_widget_class_set_template_from_resource (widget_class, SIFT_RESOURCE ("export/sift-export-dialog.ui"));
  gtk_widget_class_bind_template_child (widget_class, SiftExportDialog, pages);
  gtk_widget_class_bind_template_child (widget_class, SiftExportDialog, form);
  gtk_widget_class_bind_template_child (widget_class, SiftExportDialog, samples);
  gtk_widget_class_bind_template_child (widget_class, SiftExportDialog, processes);
  gtk_widget_class_bind_template_child (widget_class, SiftExportDialog, time);
  gtk_widget_class_bind_template_child (widget_class, SiftExportDialog, filter);
  gtk_widget_class_bind_template_child (widget_class, SiftExportDialog, name_row);
  gtk_widget_class_bind_template_child (widget_class, SiftExportDialog, folder_label);
  gtk_widget_class_bind_template_child (widget_class, SiftExportDialog, problem);
  gtk_widget_class_bind_template_child (widget_class, SiftExportDialog, progress);
  gtk_widget_class_bind_template_callback (widget_class, update_actions);
  gtk_widget_class_bind_template_callback (widget_class, on_name_activated);

  gtk_widget_class_install_action (widget_class, "export.start", NULL, on_start);
  gtk_widget_class_install_action (widget_class, "export.choose", NULL, on_choose);
  gtk_widget_class_install_action (widget_class, "export.cancel", NULL, on_cancel);
  gtk_widget_class_add_binding_action (widget_class, GDK_KEY_Escape, 0, "export.cancel", NULL);
}

static void
sift_export_dialog_init (SiftExportDialog *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
  sift_compat_hide_idle_pages (self->pages);
}

GtkWindow *
sift_export_dialog_new (GtkWindow *parent, SiftSession *session)
{
  SiftExportDialog *self = g_object_new (SIFT_TYPE_EXPORT_DIALOG, "transient-for", parent, "application",
                                         gtk_window_get_application (parent), NULL);

  self->session = g_object_ref (session);
  take_folder (self, sift_export_suggest_folder (sift_session_get_overview (session)));
  g_signal_connect_object (session, "slice-changed", G_CALLBACK (show_plan), self, G_CONNECT_SWAPPED);
  show_plan (self);
  gtk_widget_grab_focus (GTK_WIDGET (self->name_row));
  return GTK_WINDOW (self);
}
