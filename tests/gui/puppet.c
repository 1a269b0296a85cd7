/* puppet [FLAGS]: the application, with strings attached. It answers each line of its input with one line.
 *
 *   do ACTION   activates it, as in "win.view::source", in the newest window or dialog
 *   compare F   takes the file F as the baseline of the newest window, if that has a recording
 *   new         opens an empty window
 *   close       asks the newest window or dialog to close
 *   busy        1 while a window is opening, filtering, unwinding or exporting
 *   spots       "X,Y" in each widget of the newest window that can be pointed at
 *   texts       its labels, and its tooltips at many places, each as hex
 *   heap        the bytes that are allocated, or 0 without ASan
 */

#include <dlfcn.h>
#include <stdio.h>

#include "app/sift-application.h"
#include "app/sift-results.h"
#include "app/sift-window-private.h"

#define TOOLTIP_STEP 11

typedef void (*Visitor) (GtkWidget *widget, GString *answer);

static SiftOptions *options;

static void
walk (GtkWidget *widget, Visitor visit, GString *answer)
{
  visit (widget, answer);
  for (GtkWidget *child = gtk_widget_get_first_child (widget); child != NULL;
       child = gtk_widget_get_next_sibling (child))
    if (gtk_widget_get_visible (child) && gtk_widget_get_child_visible (child))
      walk (child, visit, answer);
}

static GtkWidget *
find_newest (void)
{
  GListModel *windows = gtk_window_get_toplevels ();

  for (guint i = g_list_model_get_n_items (windows); i-- > 0;)
    {
      g_autoptr (GtkWidget) window = g_list_model_get_item (windows, i);

      /* What is chosen at random in a file chooser could be anywhere. */
      if (g_str_has_prefix (G_OBJECT_TYPE_NAME (window), "GtkFileChooser"))
        gtk_window_close (GTK_WINDOW (window));
      else if (gtk_widget_get_mapped (window))
        return window;
    }
  return NULL;
}

static void
add_spot (GtkWidget *widget, GString *answer)
{
  graphene_rect_t box;

  if ((GTK_IS_ACTIONABLE (widget) || gtk_widget_get_focusable (widget) ||
       gtk_widget_get_has_tooltip (widget)) &&
      gtk_widget_is_sensitive (widget) && gtk_widget_get_width (widget) > 0 &&
      gtk_widget_compute_bounds (widget, GTK_WIDGET (gtk_widget_get_root (widget)), &box))
    g_string_append_printf (answer, "%d,%d ", (int) (box.origin.x + box.size.width / 2),
                            (int) (box.origin.y + box.size.height / 2));
}

static void
add_label (GtkWidget *widget, GString *answer)
{
  if (!GTK_IS_LABEL (widget))
    return;
  for (const char *byte = gtk_label_get_text (GTK_LABEL (widget)); *byte != '\0'; byte++)
    g_string_append_printf (answer, "%02x", (guint8) *byte);
  g_string_append_c (answer, ' ');
}

static void
add_tooltip (GtkWidget *widget, int x, int y, GString *answer)
{
  static GtkTooltip *tooltip;
  static GtkWidget *window;
  gboolean is_shown = FALSE;

  if (tooltip == NULL)
    {
      GtkWidget *guest = gtk_label_new (NULL);

      tooltip = g_object_new (GTK_TYPE_TOOLTIP, NULL);
      gtk_tooltip_set_custom (tooltip, guest);
      window = GTK_WIDGET (gtk_widget_get_native (guest));
    }
  gtk_tooltip_set_custom (tooltip, NULL);
  g_signal_emit_by_name (widget, "query-tooltip", x, y, FALSE, tooltip, &is_shown);
  if (is_shown)
    walk (window, add_label, answer);
}

static void
add_texts (GtkWidget *widget, GString *answer)
{
  add_label (widget, answer);
  for (int y = 0; gtk_widget_get_has_tooltip (widget) && y < gtk_widget_get_height (widget);
       y += TOOLTIP_STEP)
    for (int x = 0; x < gtk_widget_get_width (widget); x += 5 * TOOLTIP_STEP)
      add_tooltip (widget, x, y, answer);
}

static gboolean
is_busy (SiftWindow *self)
{
  SiftResultView *view;

  if (self->loading != NULL || self->reveal_id != 0 || sift_window_is_exporting (self))
    return TRUE;
  if (self->session == NULL || sift_session_get_unwinding_trouble (self->session) != NULL)
    return FALSE;
  view = sift_results_get_view (
      sift_recording_view_get_results (SIFT_RECORDING_VIEW (adw_bin_get_child (self->recording_page))));
  return !sift_session_is_settled (self->session) ||
         sift_session_get_unwinding_progress (self->session) != NULL ||
         sift_baseline_get_progress (sift_session_get_baseline (self->session)) != NULL ||
         (view != NULL && !sift_result_view_is_current (view));
}

static void
activate (GtkWidget *window, const char *detailed_name)
{
  g_autofree char *name = NULL;
  g_autoptr (GVariant) target = NULL;

  if (!g_action_parse_detailed_name (detailed_name, &name, &target, NULL))
    g_error ("“%s” is no action", detailed_name);
  gtk_widget_activate_action_variant (window, name, target);
}

static void
compare (GtkWidget *window, const char *path)
{
  SiftSession *session = SIFT_IS_WINDOW (window) ? sift_window_get_session (SIFT_WINDOW (window)) : NULL;

  if (session != NULL)
    sift_baseline_open (sift_session_get_baseline (session), path);
}

/* glibc's own count includes its overheads, which are several times what is kept. */
static size_t
count_allocated_bytes (void)
{
  size_t (*count) (void) = dlsym (RTLD_DEFAULT, "__sanitizer_get_current_allocated_bytes");

  return count != NULL ? count () : 0;
}

static void
obey (GtkApplication *application, const char *command, GString *answer)
{
  GtkWidget *newest = find_newest ();
  gboolean is_any_busy = FALSE;

  if (g_str_equal (command, "heap"))
    g_string_printf (answer, "%zu", count_allocated_bytes ());
  else if (g_str_equal (command, "busy"))
    {
      for (GList *link = gtk_application_get_windows (application); link != NULL; link = link->next)
        is_any_busy |= SIFT_IS_WINDOW (link->data) && is_busy (link->data);
      g_string_printf (answer, "%d", is_any_busy);
    }
  else if (g_str_equal (command, "new") || newest == NULL)
    gtk_window_present (GTK_WINDOW (sift_window_new (application, options, NULL)));
  else if (g_str_equal (command, "close"))
    gtk_window_close (GTK_WINDOW (newest));
  else if (g_str_has_prefix (command, "do "))
    activate (newest, command + strlen ("do "));
  else if (g_str_has_prefix (command, "compare "))
    compare (newest, command + strlen ("compare "));
  else
    walk (newest, g_str_equal (command, "spots") ? add_spot : add_texts, answer);
}

static gboolean
on_input (GIOChannel *input, GIOCondition condition, gpointer application)
{
  g_autoptr (GString) answer = g_string_new (NULL);
  g_autofree char *command = NULL;

  if (g_io_channel_read_line (input, &command, NULL, NULL, NULL) != G_IO_STATUS_NORMAL)
    {
      g_application_release (application);
      return G_SOURCE_REMOVE;
    }
  obey (application, g_strchomp (command), answer);
  g_print ("%s\n", answer->str);
  return G_SOURCE_CONTINUE;
}

/* An export would go beside the example, into the source folder. */
static void
on_window_added (GtkApplication *application, GtkWidget *window)
{
  if (SIFT_IS_WINDOW (window))
    gtk_widget_action_set_enabled (window, "win.open-example", FALSE);
}

/* With no window manager, GDK moves a dragged window itself, and fails if that closes meanwhile. All of an
 * alert can be dragged. */
static gboolean
pin_window (GSignalInvocationHint *hint, guint n_values, const GValue *values, gpointer user_data)
{
  GtkWidget *widget = g_value_get_object (values);
  g_autoptr (GListModel) controllers =
      GTK_IS_WINDOW_HANDLE (widget) ? gtk_widget_observe_controllers (widget) : NULL;

  for (guint i = 0; controllers != NULL && i < g_list_model_get_n_items (controllers); i++)
    {
      g_autoptr (GObject) controller = g_list_model_get_item (controllers, i);

      if (GTK_IS_GESTURE_DRAG (controller))
        gtk_event_controller_set_propagation_phase (GTK_EVENT_CONTROLLER (controller), GTK_PHASE_NONE);
    }
  return TRUE;
}

static void
on_startup (GApplication *application)
{
  g_autoptr (GIOChannel) input = g_io_channel_unix_new (fileno (stdin));

  /* It has links to the web. */
  g_action_map_remove_action (G_ACTION_MAP (application), "about");
  g_type_class_ref (GTK_TYPE_WIDGET);
  g_signal_add_emission_hook (g_signal_lookup ("map", GTK_TYPE_WIDGET), 0, pin_window, NULL, NULL);
  g_application_hold (application);
  g_io_add_watch (input, G_IO_IN | G_IO_HUP, on_input, application);
}

/* GTK counts a button as released twice if a dialog or a drag of text takes the pointer while it is held. */
static GLogWriterOutput
write_log (GLogLevelFlags level, const GLogField *fields, gsize n_fields, gpointer user_data)
{
  for (gsize i = 0; i < n_fields; i++)
    if (g_str_equal (fields[i].key, "MESSAGE") &&
        g_str_has_prefix (fields[i].value, "Broken accounting of active state"))
      return G_LOG_WRITER_HANDLED;
  return g_log_writer_default (level, fields, n_fields, user_data);
}

int
main (int argc, char **argv)
{
  g_auto (GStrv) arguments = g_strdupv (argv);
  g_autoptr (GOptionContext) context = g_option_context_new (NULL);
  g_autoptr (SiftApplication) application = NULL;

  g_log_set_writer_func (write_log, NULL, NULL);
  sift_cli_init ();
  options = sift_options_new ();
  sift_options_add_to_context (options, context);
  if (!sift_cli_parse (context, &arguments))
    return SIFT_EXIT_USAGE;
  application = sift_application_new (options, arguments + 1);
  g_signal_connect_after (application, "startup", G_CALLBACK (on_startup), NULL);
  g_signal_connect (application, "window-added", G_CALLBACK (on_window_added), NULL);
  return g_application_run (G_APPLICATION (application), 0, NULL);
}
