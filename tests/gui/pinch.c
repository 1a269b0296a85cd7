/* pinch RECORDING: emits the signals of pinches on the timeline's navigation, since Xvfb has neither a touch
 * screen nor a touchpad, and prints after each step what is in view, in thousandths of the recording. */

#include <math.h>
#include <stdlib.h>

#include "app/timeline/sift-time-navigation.h"

#define WIDTH 1000

static void
keep_result (GObject *source, GAsyncResult *result, gpointer slot)
{
  *(GAsyncResult **) slot = g_object_ref (result);
}

static SiftSession *
open_session (const char *path)
{
  g_autoptr (SiftOptions) options = sift_options_new ();
  g_autoptr (SiftProgress) progress = sift_progress_new (NULL);
  g_autoptr (GAsyncResult) result = NULL;
  g_autoptr (SiftOverview) overview = NULL;
  SiftSession *session;

  sift_overview_open_async (path, options->filter, 0, progress, keep_result, &result);
  while (result == NULL)
    g_main_context_iteration (NULL, TRUE);
  overview = sift_overview_open_finish (result, NULL);
  session = sift_session_new (overview, options->filter, options);
  while (!sift_session_is_settled (session) || sift_session_get_unwinding_progress (session) != NULL)
    g_main_context_iteration (NULL, TRUE);
  return session;
}

static gpointer
find_controller (GtkWidget *widget, GType type)
{
  g_autoptr (GListModel) controllers = gtk_widget_observe_controllers (widget);

  for (guint i = 0;; i++)
    {
      g_autoptr (GObject) controller = g_list_model_get_item (controllers, i);

      if (G_OBJECT_TYPE (controller) == type)
        return controller;
    }
}

static void
spread (GtkGesture *pinch, double factor, SiftZoom *zoom)
{
  SiftSpan whole = sift_zoom_get_whole (zoom);
  double thousandth_ns = (double) sift_span_get_length (whole) / 1000;

  g_signal_emit_by_name (pinch, "scale-changed", factor);
  g_print ("%.0f-%.0f\n", (double) (sift_zoom_get_view (zoom).start_ns - whole.start_ns) / thousandth_ns,
           (double) (sift_zoom_get_view (zoom).end_ns - whole.start_ns) / thousandth_ns);
}

static void
pinch_twice (SiftSession *session)
{
  g_autoptr (SiftTimeAxis) axis = sift_time_axis_new (session);
  g_autoptr (GtkWidget) widget = g_object_ref_sink (gtk_box_new (GTK_ORIENTATION_VERTICAL, 0));
  SiftTimeScale scale = sift_time_axis_get_scale (axis, WIDTH);
  SiftZoom *zoom = sift_session_get_zoom (session);
  GtkGesture *pinch;

  sift_time_navigation_add (widget, axis);
  gtk_widget_measure (widget, GTK_ORIENTATION_HORIZONTAL, -1, NULL, NULL, NULL, NULL);
  gtk_widget_allocate (widget, WIDTH, 100, -1, NULL);
  pinch = find_controller (widget, GTK_TYPE_GESTURE_ZOOM);
  g_signal_emit_by_name (find_controller (widget, GTK_TYPE_EVENT_CONTROLLER_MOTION), "motion",
                         scale.x + 0.8 * scale.width, 50.0);

  g_signal_emit_by_name (pinch, "begin", NULL);
  spread (pinch, 2, zoom);
  spread (pinch, 4, zoom);
  g_signal_emit_by_name (pinch, "begin", NULL);
  spread (pinch, INFINITY, zoom);
  spread (pinch, 0.5, zoom);
  spread (pinch, 0.1, zoom);
}

int
main (int argc, char **argv)
{
  g_autoptr (SiftSession) session = NULL;

  if (argc != 2)
    return EXIT_FAILURE;
  gtk_init ();
  session = open_session (argv[1]);
  pinch_twice (session);
  return EXIT_SUCCESS;
}
