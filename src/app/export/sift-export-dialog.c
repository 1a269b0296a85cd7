#include "config.h"

#include "app/export/sift-export-dialog.h"

#include <glib/gi18n-lib.h>

#include "app/export/sift-export-estimate.h"
#include "app/export/sift-export-form.h"
#include "app/export/sift-export-plan.h"
#include "app/session/sift-work.h"
#include "app/widgets/sift-compat.h"
#include "app/widgets/sift-widgets.h"
#include "util/sift-text.h"

struct _SiftExportDialog
{
  AdwWindow parent_instance;
  SiftExportOrder *order;
  SiftSession *session; /* or NULL */
  SiftSlice *slice;     /* NULL at first */
  char *folder;         /* NULL if only the file chooser can give one */
  char *failure;        /* of the last attempt, until something is changed */
  gboolean is_valid;
  gboolean is_renaming;
  GCancellable *slicing;
  GCancellable *estimating;

  GtkLabel *filter;
  GtkLabel *samples;
  GtkLabel *processes;
  GtkLabel *time;
  GtkLabel *size;
  GtkEditable *name_row;
  GtkLabel *folder_label;
  SiftExportForm *form;
  GtkLabel *command;
  GtkLabel *problem;
};

static guint ordered_signal;

G_DEFINE_FINAL_TYPE (SiftExportDialog, sift_export_dialog, ADW_TYPE_WINDOW)

static void
take_text (GtkLabel *label, char *text)
{
  gtk_label_set_label (label, text);
  g_free (text);
}

static void
show_command (SiftExportDialog *self)
{
  g_autofree char *command = self->is_valid ? sift_export_order_dup_command (self->order) : g_strdup ("—");
  g_autofree char *markup = sift_markup_from_text (command);

  gtk_label_set_markup (self->command, markup);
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
take_name (SiftExportDialog *self, char *name)
{
  self->is_renaming = TRUE;
  gtk_editable_set_text (self->name_row, name);
  self->is_renaming = FALSE;
  g_free (name);
}

static void start_slicing (SiftExportDialog *self);

static void
on_estimated (GObject *source, GAsyncResult *result, gpointer user_data)
{
  g_autoptr (GError) error = NULL;
  g_autoptr (SiftEstimate) estimate = sift_estimate_finish (result, &error);
  SiftExportDialog *self = user_data;

  if (sift_work_was_cancelled (error))
    return;
  take_text (self->size, estimate != NULL ? sift_estimate_describe (estimate) : g_strdup (_ ("Not known")));
  if (estimate != NULL && estimate->stacks != NULL && estimate->stacks != self->order->stacks)
    {
      g_clear_pointer (&self->order->stacks, sift_stack_set_unref);
      self->order->stacks = g_steal_pointer (&estimate->stacks);
      if (self->slice != NULL && self->slice->selection->awaits_stacks)
        start_slicing (self);
    }
}

/* It leaves unwinding to a session that is at it, or whose user has stopped it. */
static void
start_estimating (SiftExportDialog *self)
{
  g_autoptr (SiftProgress) progress = sift_progress_new (sift_work_renew (&self->estimating));
  gboolean may_unwind = self->session == NULL || sift_session_get_stacks (self->session) != NULL;

  gtk_label_set_label (self->size, _ ("Estimating…"));
  sift_estimate_async (self->order, may_unwind, progress, on_estimated, self);
}

static char *
dup_typed_path (SiftExportDialog *self)
{
  const char *name = gtk_editable_get_text (self->name_row);

  if (g_str_has_prefix (name, "~/"))
    return g_build_filename (g_get_home_dir (), name + 2, NULL);
  return g_path_is_absolute (name) || self->folder == NULL ? g_strdup (name)
                                                           : g_build_filename (self->folder, name, NULL);
}

/* The name has the last word, as it has on the command line. */
static gboolean
read_order (SiftExportDialog *self, GError **error)
{
  SiftExportOrder *order = self->order;

  g_free (order->path);
  order->path = dup_typed_path (self);
  return sift_export_form_read (self->form, &order->options, error) &&
         sift_export_options_read_name (&order->options, order->path, TRUE, error) &&
         sift_export_options_check (&order->options, error);
}

static void
update (SiftExportDialog *self)
{
  SiftExportOptions before = self->order->options;
  g_autoptr (GError) error = NULL;
  gboolean has_options = read_order (self, &error);
  const char *why_empty = self->slice != NULL ? self->slice->why_empty : NULL;
  const char *problem = why_empty != NULL ? why_empty : error != NULL ? error->message : self->failure;
  gboolean is_split = self->order->options.split_by != SIFT_SPLIT_NONE;

  self->is_valid = has_options && why_empty == NULL && *gtk_editable_get_text (self->name_row) != '\0';
  gtk_widget_action_set_enabled (GTK_WIDGET (self), "export.start", self->is_valid);
  gtk_widget_action_set_enabled (GTK_WIDGET (self), "export.copy", self->is_valid);
  sift_label_show_or_hide (self->problem, problem);
  adw_preferences_row_set_title (ADW_PREFERENCES_ROW (self->name_row),
                                 is_split ? _ ("_Name of the Folder for the Parts") : _ ("File _Name"));
  show_command (self);

  if (!has_options || why_empty != NULL)
    {
      sift_work_stop (&self->estimating);
      gtk_label_set_label (self->size, "—");
    }
  else if (self->estimating == NULL || !sift_export_options_equal (&before, &self->order->options))
    start_estimating (self);
}

static void
on_form_changed (SiftExportDialog *self)
{
  SiftExportOptions options = { 0 };

  sift_export_form_read (self->form, &options, NULL);
  take_name (self, sift_export_fit_name (gtk_editable_get_text (self->name_row), &options));
  g_clear_pointer (&self->failure, g_free);
  update (self);
}

/* A name like "a.svg" or "a.folded.zst" chooses what it promises. */
static void
on_name_changed (SiftExportDialog *self)
{
  SiftExportOptions promised = { .format = SIFT_N_EXPORT_FORMATS };
  SiftExportOptions options = { 0 };

  if (self->is_renaming)
    return;
  sift_export_form_read (self->form, &options, NULL);
  sift_export_options_read_name (&promised, gtk_editable_get_text (self->name_row), FALSE, NULL);
  if (options.split_by == SIFT_SPLIT_NONE && promised.format != SIFT_N_EXPORT_FORMATS)
    {
      options.compress = promised.compress || (options.compress && promised.format == SIFT_EXPORT_PERF_DATA);
      options.format = promised.format;
      sift_export_form_show (self->form, &options);
    }
  g_clear_pointer (&self->failure, g_free);
  update (self);
}

static void
on_sliced (GObject *source, GAsyncResult *result, gpointer user_data)
{
  SiftSlice *slice = sift_slice_new_finish (result, NULL);
  SiftExportDialog *self = user_data;

  if (slice == NULL)
    return;
  if (self->slice == NULL && *gtk_editable_get_text (self->name_row) == '\0')
    {
      g_autofree char *name = sift_export_suggest_name (self->order->overview, slice);

      take_name (self, sift_export_fit_name (name, &self->order->options));
      gtk_editable_select_region (self->name_row, 0,
                                  (int) g_utf8_pointer_to_offset (name, strrchr (name, '.')));
    }
  g_clear_pointer (&self->slice, sift_slice_free);
  self->slice = slice;
  take_text (self->samples, sift_export_describe_samples (self->order->overview, slice));
  take_text (self->processes, sift_export_describe_processes (self->order->overview, slice));
  take_text (self->time, sift_export_describe_time (self->order->overview, slice));
  update (self);
}

static void
start_slicing (SiftExportDialog *self)
{
  SiftExportOrder *order = self->order;

  sift_slice_new_async (order->overview, order->filter, order->overview->whole->event, order->stacks,
                        self->session != NULL ? sift_session_get_slice (self->session) : NULL,
                        sift_work_renew (&self->slicing), on_sliced, self);
}

/* Another window's preferences can change the paths meanwhile. */
static void
on_stacks_changed (SiftExportDialog *self)
{
  SiftStackSet *stacks = sift_session_get_stacks (self->session);

  if (stacks == NULL || stacks == self->order->stacks)
    return;
  g_clear_pointer (&self->order->stacks, sift_stack_set_unref);
  self->order->stacks = sift_stack_set_ref (stacks);
  sift_symbol_paths_free (self->order->paths);
  self->order->paths = sift_symbol_paths_copy (sift_session_get_options (self->session)->paths);
  sift_work_stop (&self->estimating);
  start_slicing (self);
}

static void
give_order (GtkWindow *window)
{
  g_signal_emit (window, ordered_signal, 0, SIFT_EXPORT_DIALOG (window)->order);
  gtk_window_destroy (window);
}

/* The chooser has asked about replacing. */
static void
on_target_chosen (GtkWindow *window, GListModel *files)
{
  SiftExportDialog *self = SIFT_EXPORT_DIALOG (window);
  g_autoptr (GFile) file = g_list_model_get_item (files, 0);
  const char *path = g_file_peek_path (file);

  if (path == NULL)
    {
      sift_compat_alert (window, _ ("Cannot Export There"),
                         _ ("That place is not on this computer; choose a local folder"));
      return;
    }
  take_folder (self, g_path_get_dirname (path));
  take_name (self, g_filename_display_basename (path));
  on_name_changed (self);
  if (self->is_valid && strcmp (self->order->path, path) == 0)
    give_order (window);
}

static void
on_choose (GtkWidget *widget, const char *action, GVariant *parameter)
{
  SiftExportDialog *self = SIFT_EXPORT_DIALOG (widget);

  sift_compat_choose_target (GTK_WINDOW (self), self->folder,
                             sift_path_get_name (gtk_editable_get_text (self->name_row)), on_target_chosen);
}

static gboolean
would_replace (const SiftExportOrder *order)
{
  return order->options.split_by == SIFT_SPLIT_NONE &&
         g_file_test (order->path, G_FILE_TEST_IS_REGULAR | G_FILE_TEST_IS_SYMLINK);
}

static void
on_start (GtkWidget *widget, const char *action, GVariant *parameter)
{
  SiftExportDialog *self = SIFT_EXPORT_DIALOG (widget);
  g_autofree char *name = sift_dup_printable (sift_path_get_name (self->order->path));
  g_autofree char *body = g_strdup_printf (_ ("“%s” already exists. What it holds now will be lost."), name);

  if (!g_path_is_absolute (self->order->path))
    on_choose (widget, NULL, NULL);
  else if (would_replace (self->order))
    sift_compat_ask (GTK_WINDOW (self), _ ("Replace the File?"), body, _ ("_Cancel"), _ ("_Replace"),
                     give_order);
  else
    give_order (GTK_WINDOW (self));
}

static void
on_name_activated (SiftExportDialog *self)
{
  gtk_widget_activate_action (GTK_WIDGET (self), "export.start", NULL);
}

static void
on_copy (GtkWidget *widget, const char *action, GVariant *parameter)
{
  GtkLabel *command = SIFT_EXPORT_DIALOG (widget)->command;

  sift_copy_command_line (GTK_WIDGET (command), gtk_label_get_text (command));
}

/* Here and not in dispose, which a reference can put off. */
static void
sift_export_dialog_unrealize (GtkWidget *widget)
{
  SiftExportDialog *self = SIFT_EXPORT_DIALOG (widget);

  sift_work_stop (&self->slicing);
  sift_work_stop (&self->estimating);
  if (self->session != NULL)
    g_signal_handlers_disconnect_by_data (self->session, self);
  g_clear_object (&self->session);
  GTK_WIDGET_CLASS (sift_export_dialog_parent_class)->unrealize (widget);
  /* GTK would keep pointing at the parent, which may now go first. */
  gtk_window_set_transient_for (GTK_WINDOW (widget), NULL);
}

static void
sift_export_dialog_dispose (GObject *object)
{
  SiftExportDialog *self = SIFT_EXPORT_DIALOG (object);

  self->is_renaming = TRUE;
  gtk_widget_dispose_template (GTK_WIDGET (self), SIFT_TYPE_EXPORT_DIALOG);
  G_OBJECT_CLASS (sift_export_dialog_parent_class)->dispose (object);
  g_clear_pointer (&self->slice, sift_slice_free);
  g_clear_pointer (&self->order, sift_export_order_free);
  g_clear_pointer (&self->folder, g_free);
  g_clear_pointer (&self->failure, g_free);
}

static void
sift_export_dialog_class_init (SiftExportDialogClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = sift_export_dialog_dispose;
  widget_class->unrealize = sift_export_dialog_unrealize;
  ordered_signal = g_signal_new ("ordered", SIFT_TYPE_EXPORT_DIALOG, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
                                 G_TYPE_NONE, 1, G_TYPE_POINTER);

  g_type_ensure (SIFT_TYPE_EXPORT_FORM);
  gtk_widget_class_set_template_from_resource (widget_class, SIFT_RESOURCE ("export/sift-export-dialog.ui"));
  gtk_widget_class_bind_template_child (widget_class, SiftExportDialog, filter);
  gtk_widget_class_bind_template_child (widget_class, SiftExportDialog, samples);
  gtk_widget_class_bind_template_child (widget_class, SiftExportDialog, processes);
  gtk_widget_class_bind_template_child (widget_class, SiftExportDialog, time);
  gtk_widget_class_bind_template_child (widget_class, SiftExportDialog, size);
  gtk_widget_class_bind_template_child (widget_class, SiftExportDialog, name_row);
  gtk_widget_class_bind_template_child (widget_class, SiftExportDialog, folder_label);
  gtk_widget_class_bind_template_child (widget_class, SiftExportDialog, form);
  gtk_widget_class_bind_template_child (widget_class, SiftExportDialog, command);
  gtk_widget_class_bind_template_child (widget_class, SiftExportDialog, problem);
  gtk_widget_class_bind_template_callback (widget_class, on_form_changed);
  gtk_widget_class_bind_template_callback (widget_class, on_name_changed);
  gtk_widget_class_bind_template_callback (widget_class, on_name_activated);

  gtk_widget_class_install_action (widget_class, "export.start", NULL, on_start);
  gtk_widget_class_install_action (widget_class, "export.choose", NULL, on_choose);
  gtk_widget_class_install_action (widget_class, "export.copy", NULL, on_copy);
  gtk_widget_class_add_binding_action (widget_class, GDK_KEY_Escape, 0, "window.close", NULL);
  gtk_widget_class_add_binding_action (widget_class, GDK_KEY_c, GDK_CONTROL_MASK | GDK_SHIFT_MASK,
                                       "export.copy", NULL);
}

static void
sift_export_dialog_init (SiftExportDialog *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}

GtkWindow *
sift_export_dialog_new (GtkWindow *parent,
                        const SiftExportOrder *order,
                        SiftSession *session,
                        const char *failure)
{
  SiftExportDialog *self = g_object_new (SIFT_TYPE_EXPORT_DIALOG, "transient-for", parent, "application",
                                         gtk_window_get_application (parent), NULL);

  self->order = sift_export_order_copy (order);
  self->failure = g_strdup (failure);
  if (g_set_object (&self->session, session))
    g_signal_connect_swapped (session, "stacks-changed", G_CALLBACK (on_stacks_changed), self);

  take_text (self->filter, sift_export_describe_filter (order->filter));
  take_folder (self, order->path != NULL ? g_path_get_dirname (order->path)
                                         : sift_export_suggest_folder (order->overview));
  if (order->path != NULL)
    take_name (self, g_filename_display_basename (order->path));
  sift_export_form_attach (self->form, order->overview);
  sift_export_form_show (self->form, &order->options);
  start_slicing (self);
  update (self);
  gtk_widget_grab_focus (GTK_WIDGET (self->name_row));
  return GTK_WINDOW (self);
}
