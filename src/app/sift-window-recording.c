#include "config.h"

#include "app/sift-window-private.h"

#include <glib/gi18n-lib.h>

#include "app/record/sift-record-dialog.h"
#include "app/start/sift-recent-files.h"
#include "util/sift-text.h"

#define TOAST_SECONDS 8

static gboolean
is_open (SiftWindow *self)
{
  return gtk_widget_get_realized (GTK_WIDGET (self));
}

static AdwToast *
new_saved_toast (const char *path)
{
  g_autofree char *name = sift_dup_printable (sift_path_get_name (path));
  g_autofree char *title = g_strdup_printf (_ ("Saved as “%s”"), name);
  g_autofree char *markup = sift_markup_from_text (title);
  AdwToast *toast = adw_toast_new (markup);

  adw_toast_set_timeout (toast, TOAST_SECONDS);
  return toast;
}

static void
on_recorded (SiftWindow *self, const char *path, const char *baseline_path)
{
  AdwToast *toast = new_saved_toast (path);

  adw_toast_set_button_label (toast, _ ("Show Out_put"));
  adw_toast_set_action_name (toast, "win.review-recording");
  sift_show_toast (self->toasts, toast);
  gtk_widget_action_set_enabled (GTK_WIDGET (self), "win.record-again", TRUE);
  if (baseline_path != NULL)
    sift_window_open_compared (self, path, baseline_path);
  else
    sift_window_open (self, path);
}

static void
on_kept (SiftWindow *self, const char *path)
{
  AdwToast *toast;

  if (!is_open (self))
    return;
  toast = new_saved_toast (path);
  sift_toast_offer_folder (toast, path);
  sift_show_toast (self->toasts, toast);
}

/* Also after the window has gone, so that the file can be found. */
static void
add_to_recent_files (SiftRecorder *recorder, const char *path)
{
  sift_recent_files_add (path);
}

static GtkWindow *
find_dialog (SiftWindow *self)
{
  for (GList *link = gtk_application_get_windows (gtk_window_get_application (GTK_WINDOW (self)));
       link != NULL; link = link->next)
    if (SIFT_IS_RECORD_DIALOG (link->data) && gtk_window_get_transient_for (link->data) == GTK_WINDOW (self))
      return link->data;
  return NULL;
}

static void
make_recorder (SiftWindow *self)
{
  self->recorder = g_object_new (SIFT_TYPE_RECORDER, NULL);
  g_signal_connect_object (self->recorder, "recorded", G_CALLBACK (on_recorded), self, G_CONNECT_SWAPPED);
  g_signal_connect_object (self->recorder, "kept", G_CALLBACK (on_kept), self, G_CONNECT_SWAPPED);
  g_signal_connect (self->recorder, "kept", G_CALLBACK (add_to_recent_files), NULL);
  g_signal_connect_object (self, "unrealize", G_CALLBACK (sift_recorder_leave), self->recorder,
                           G_CONNECT_SWAPPED);
}

static void
on_record (GtkWidget *widget, const char *action, GVariant *parameter)
{
  SiftWindow *self = SIFT_WINDOW (widget);
  GtkWindow *dialog = find_dialog (self);
  SiftRecordPurpose purpose = SIFT_RECORD_CHOOSE;
  SiftRecorder *recorder;

  if (self->recorder == NULL)
    make_recorder (self);
  recorder = SIFT_RECORDER (self->recorder);
  if (strcmp (action, "win.record-again") == 0 && !sift_recorder_is_busy (recorder))
    purpose = SIFT_RECORD_REPEAT;
  else if (strcmp (action, "win.review-recording") == 0 && sift_recorder_get_run (recorder) != NULL)
    purpose = SIFT_RECORD_REVIEW;
  gtk_window_present (dialog != NULL ? dialog
                                     : sift_record_dialog_new (GTK_WINDOW (self), recorder, purpose));
}

gboolean
sift_window_is_recording (SiftWindow *self)
{
  return self->recorder != NULL && sift_recorder_is_busy (SIFT_RECORDER (self->recorder));
}

void
sift_window_ask_to_stop_recording (SiftWindow *self, const char *label, SiftAgreeFunc on_agreed)
{
  sift_record_ask_to_stop (GTK_WINDOW (self), label, on_agreed);
}

void
sift_window_class_init_recording (GtkWidgetClass *klass)
{
  gtk_widget_class_install_action (klass, "win.record", NULL, on_record);
  gtk_widget_class_install_action (klass, "win.record-again", NULL, on_record);
  gtk_widget_class_install_action (klass, "win.review-recording", NULL, on_record);
}

void
sift_window_init_recording (SiftWindow *self)
{
  gtk_widget_action_set_enabled (GTK_WIDGET (self), "win.record-again", FALSE);
}
