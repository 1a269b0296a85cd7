#include "config.h"

#include "app/sift-window-private.h"

#include <glib/gi18n-lib.h>

#include "app/export/sift-export-dialog.h"
#include "app/export/sift-export-row.h"
#include "app/export/sift-export-toast.h"
#include "app/session/sift-work.h"
#include "app/widgets/sift-compat.h"

#define FILE_MANAGER "org.freedesktop.FileManager1"

static void on_ordered (SiftWindow *self, const SiftExportOrder *order);

static void
show_dialog (SiftWindow *self, const SiftExportOrder *order, const char *failure)
{
  gboolean is_current = self->session != NULL && sift_session_get_overview (self->session) == order->overview;
  GtkWindow *dialog =
      sift_export_dialog_new (GTK_WINDOW (self), order, is_current ? self->session : NULL, failure);

  g_signal_connect_object (dialog, "ordered", G_CALLBACK (on_ordered), self, G_CONNECT_SWAPPED);
  gtk_window_present (dialog);
}

/* After a failure the dialog comes back as it was, so that only what was wrong needs changing. */
static void
on_ended (SiftWindow *self, const SiftExportOutcome *outcome, const GError *error, SiftExportRow *row)
{
  const SiftExportOrder *order = sift_export_row_get_order (row);

  if (outcome != NULL)
    sift_show_toast (self->toasts, sift_export_toast_new (outcome, order->path));
  else if (sift_export_row_is_cancelled (row))
    sift_show_toast (self->toasts, adw_toast_new (_ ("The export was cancelled")));
  else
    show_dialog (self, order, error->message);
  gtk_box_remove (self->exports, GTK_WIDGET (row));
}

static gboolean
is_same_path (const char *first, const char *second)
{
  g_autofree char *plain_first = g_canonicalize_filename (first, NULL);
  g_autofree char *plain_second = g_canonicalize_filename (second, NULL);

  return strcmp (plain_first, plain_second) == 0;
}

/* @path NULL is any. */
static gboolean
is_writing (SiftWindow *self, const char *path)
{
  for (GtkWidget *row = gtk_widget_get_first_child (GTK_WIDGET (self->exports)); row != NULL;
       row = gtk_widget_get_next_sibling (row))
    if (!sift_export_row_is_cancelled (SIFT_EXPORT_ROW (row)) &&
        (path == NULL || is_same_path (sift_export_row_get_order (SIFT_EXPORT_ROW (row))->path, path)))
      return TRUE;
  return FALSE;
}

/* The file is not there until it is finished, so nobody would be asked about replacing it. */
static gboolean
is_any_window_writing (GtkApplication *application, const char *path)
{
  for (GList *link = gtk_application_get_windows (application); link != NULL; link = link->next)
    if (SIFT_IS_WINDOW (link->data) && is_writing (link->data, path))
      return TRUE;
  return FALSE;
}

static void
on_ordered (SiftWindow *self, const SiftExportOrder *order)
{
  GtkWidget *row;

  if (is_any_window_writing (gtk_window_get_application (GTK_WINDOW (self)), order->path))
    {
      show_dialog (self, order, _ ("Another export is being written there; choose another name"));
      return;
    }
  sift_show_toast (self->toasts, NULL);
  row = sift_export_row_new (order);
  g_signal_connect_swapped (row, "ended", G_CALLBACK (on_ended), self);
  gtk_box_append (self->exports, row);
}

/* @process is NULL for the whole selection. */
static void
on_export (GtkWidget *widget, const char *action, GVariant *process)
{
  SiftWindow *self = SIFT_WINDOW (widget);
  g_autoptr (SiftFilter) filter = process != NULL ? sift_window_dup_filter_for (self, process)
                                                  : g_object_ref (sift_session_get_filter (self->session));
  g_autoptr (SiftExportOrder) order = filter != NULL ? sift_export_order_new (self->session, filter) : NULL;

  if (order != NULL)
    show_dialog (self, order, NULL);
}

/* Without a file manager that can point at a file, its folder will do. */
static void
on_shown (GObject *bus, GAsyncResult *result, gpointer user_data)
{
  g_autoptr (GVariant) answer = g_dbus_connection_call_finish (G_DBUS_CONNECTION (bus), result, NULL);
  g_autoptr (GFile) folder = user_data;

  if (answer == NULL)
    sift_compat_open_folder (folder);
}

static void
on_show_in_folder (GtkWidget *widget, const char *action, GVariant *path)
{
  GDBusConnection *bus = g_application_get_dbus_connection (g_application_get_default ());
  g_autoptr (GFile) file = g_file_new_for_path (g_variant_get_bytestring (path));
  g_autoptr (GFile) folder = g_file_get_parent (file);
  g_autofree char *uri = g_file_get_uri (file);

  if (bus == NULL)
    sift_compat_open_folder (folder);
  else
    g_dbus_connection_call (bus, FILE_MANAGER, "/org/freedesktop/FileManager1", FILE_MANAGER, "ShowItems",
                            g_variant_new ("(^ass)", (const char *[]){ uri, NULL }, ""), NULL,
                            G_DBUS_CALL_FLAGS_NONE, -1, NULL, on_shown, g_steal_pointer (&folder));
}

static void
on_open_in_hotspot (GtkWidget *widget, const char *action, GVariant *command)
{
  g_autofree const char **arguments = g_variant_get_bytestring_array (command, NULL);
  g_autoptr (GError) error = NULL;
  g_autoptr (GSubprocess) hotspot = g_subprocess_newv (arguments, G_SUBPROCESS_FLAGS_NONE, &error);

  if (hotspot == NULL)
    sift_compat_alert (GTK_WINDOW (widget), _ ("Could Not Start hotspot"), error->message);
}

gboolean
sift_window_is_exporting (SiftWindow *self)
{
  return is_writing (self, NULL);
}

void
sift_window_ask_to_stop_exports (SiftWindow *self, const char *label, SiftAgreeFunc on_agreed)
{
  sift_compat_ask (GTK_WINDOW (self), _ ("Stop the Export?"),
                   _ ("An export is still being written. If it is stopped, nothing of it is kept."),
                   _ ("_Keep Exporting"), label, on_agreed);
}

static void
close_despite_recording (GtkWindow *window)
{
  if (sift_window_is_exporting (SIFT_WINDOW (window)))
    sift_window_ask_to_stop_exports (SIFT_WINDOW (window), _ ("_Stop and Close"), gtk_window_destroy);
  else
    gtk_window_destroy (window);
}

static gboolean
sift_window_close_request (GtkWindow *window)
{
  if (sift_window_is_recording (SIFT_WINDOW (window)))
    {
      sift_window_ask_to_stop_recording (SIFT_WINDOW (window), _ ("_Stop and Close"),
                                         close_despite_recording);
      return TRUE;
    }
  if (!sift_window_is_exporting (SIFT_WINDOW (window)))
    return GTK_WINDOW_CLASS (g_type_class_peek (ADW_TYPE_APPLICATION_WINDOW))->close_request (window);
  sift_window_ask_to_stop_exports (SIFT_WINDOW (window), _ ("_Stop and Close"), gtk_window_destroy);
  return TRUE;
}

void
sift_window_class_init_exports (GtkWidgetClass *klass)
{
  GTK_WINDOW_CLASS (klass)->close_request = sift_window_close_request;
  gtk_widget_class_install_action (klass, "win.export", NULL, on_export);
  gtk_widget_class_install_action (klass, "win.export-process", "u", on_export);
  gtk_widget_class_install_action (klass, "win.show-in-folder", "ay", on_show_in_folder);
  gtk_widget_class_install_action (klass, "win.open-in-hotspot", "aay", on_open_in_hotspot);
}
