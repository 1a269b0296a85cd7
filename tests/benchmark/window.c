/* window-benchmark RECORDING: uses the real window on a recording, exports beside it, and prints as JSON how
 * long its main loop was kept from waiting for input, how long a new filter took to become a flame graph, and
 * how long the timeline took to build a frame. Times are in milliseconds.
 *
 * window-benchmark --views RECORDING: goes through every result view instead, and prints the longest stall.
 *
 * window-benchmark --first RECORDING: opens it at once, and prints when, by the monotonic clock, the first
 * frame with its timeline was painted.
 */

#include <stdlib.h>

#include "app/export/sift-export-dialog.h"
#include "app/flame/sift-flame-view.h"
#include "app/sift-application.h"
#include "app/sift-results.h"
#include "app/sift-window.h"
#include "app/timeline/sift-timeline.h"

#define WIDTH 1920
#define HEIGHT 1080
#define N_DRAG_STEPS 60
#define N_FRAMES_PER_ZOOM 5
#define N_FLAME_FILTERS 9
#define MS_PER_FRAME 16
#define MS_TO_CALM_DOWN 600

static gint64 woken_us;
static gint64 longest_stall_us;

static int
poll_and_measure (GPollFD *fds, guint n_fds, int timeout)
{
  int result;

  longest_stall_us = MAX (longest_stall_us, g_get_monotonic_time () - woken_us);
  result = g_poll (fds, n_fds, timeout);
  woken_us = g_get_monotonic_time ();
  return result;
}

static void
set_flag (gpointer flag)
{
  *(gboolean *) flag = TRUE;
}

static void
run_for (guint ms)
{
  gboolean is_over = FALSE;

  g_timeout_add_once (ms, set_flag, &is_over);
  while (!is_over)
    g_main_context_iteration (NULL, TRUE);
}

static void
settle (SiftWindow *window)
{
  SiftSession *session;

  while ((session = sift_window_get_session (window)) == NULL || !sift_session_is_settled (session) ||
         sift_session_get_unwinding_progress (session) != NULL)
    run_for (MS_PER_FRAME);
  run_for (MS_TO_CALM_DOWN);
}

static void
report_stall (const char *phase)
{
  g_print ("\"%s\": %.1f, ", phase, (double) longest_stall_us / 1000);
  longest_stall_us = 0;
}

static void
drag (SiftSession *session)
{
  SiftSpan whole = sift_zoom_get_whole (sift_session_get_zoom (session));

  sift_session_begin_gesture (session);
  for (guint step = 1; step <= N_DRAG_STEPS; step++)
    {
      sift_session_set_time_range (
          session, &(SiftSpan){ whole.start_ns, sift_span_get_edge (whole, step, N_DRAG_STEPS + 1) });
      run_for (MS_PER_FRAME);
    }
  sift_session_end_gesture (session, TRUE);
}

static void
filter (SiftWindow *window)
{
  SiftSession *session = sift_window_get_session (window);

  drag (session);
  settle (window);
  for (guint rank = 0; rank < MIN (3, sift_session_get_overview (session)->costs->n_sampled_processes);
       rank++)
    {
      g_autoptr (SiftFilter) toggled = sift_ticks_toggle (
          sift_session_get_ticks (session),
          sift_task_for_process (sift_session_get_overview (session)->costs->ranked_processes[rank]));

      sift_session_set_filter (session, toggled);
      settle (window);
    }
  drag (session);
  settle (window);
  while (sift_session_can_step (session, -1))
    {
      sift_session_step (session, -1);
      settle (window);
    }
}

static void export(SiftWindow *window)
{
  GListModel *windows = gtk_window_get_toplevels ();

  gtk_widget_activate_action (GTK_WIDGET (window), "win.export", NULL);
  run_for (5 * MS_TO_CALM_DOWN);
  for (guint i = 0; i < g_list_model_get_n_items (windows); i++)
    {
      g_autoptr (GtkWidget) dialog = g_list_model_get_item (windows, i);

      if (SIFT_IS_EXPORT_DIALOG (dialog))
        gtk_widget_activate_action (dialog, "export.start", NULL);
    }
  do
    run_for (MS_TO_CALM_DOWN);
  while (sift_window_is_exporting (window));
  run_for (MS_TO_CALM_DOWN);
}

static GtkWidget *
find_widget (GtkWidget *widget, GType type)
{
  GtkWidget *found = g_type_is_a (G_OBJECT_TYPE (widget), type) ? widget : NULL;

  for (GtkWidget *child = gtk_widget_get_first_child (widget); child != NULL && found == NULL;
       child = gtk_widget_get_next_sibling (child))
    found = find_widget (child, type);
  return found;
}

static int
compare_times (const void *a, const void *b)
{
  return SIFT_COMPARE (*(const gint64 *) a, *(const gint64 *) b);
}

/* The median of a few frames, for each of which the view has changed, so that no row's picture is at hand. */
static gint64
time_frame (GtkWidget *timeline, SiftZoom *zoom)
{
  gint64 times_us[N_FRAMES_PER_ZOOM];

  for (guint i = 0; i < N_FRAMES_PER_ZOOM; i++)
    {
      GtkSnapshot *snapshot = gtk_snapshot_new ();
      gint64 start_us = g_get_monotonic_time ();

      sift_zoom_scale (zoom, 1.01, 0.5);
      gtk_widget_snapshot_child (gtk_widget_get_parent (timeline), timeline, snapshot);
      gsk_render_node_unref (gtk_snapshot_free_to_node (snapshot));
      times_us[i] = g_get_monotonic_time () - start_us;
    }
  qsort (times_us, N_FRAMES_PER_ZOOM, sizeof *times_us, compare_times);
  return times_us[N_FRAMES_PER_ZOOM / 2];
}

/* At the slowest zoom. With a range and an exclusion, every row is drawn twice. */
static gint64
time_frames (SiftWindow *window)
{
  SiftSession *session = sift_window_get_session (window);
  SiftZoom *zoom = sift_session_get_zoom (session);
  const SiftTaskCosts *costs = sift_session_get_overview (session)->costs;
  gint64 slowest_us = 0;

  drag (session);
  gtk_widget_activate_action (GTK_WIDGET (window), "session.exclude-process", "u",
                              costs->ranked_processes[costs->n_sampled_processes - 1]);
  settle (window);
  for (; sift_span_get_length (sift_zoom_get_view (zoom)) > 5000; sift_zoom_scale (zoom, 2, 0.5))
    {
      gint64 time_us;

      run_for (10 * MS_PER_FRAME);
      time_us = time_frame (find_widget (GTK_WIDGET (window), SIFT_TYPE_TIMELINE), zoom);
      slowest_us = MAX (slowest_us, time_us);
    }
  return slowest_us;
}

static gboolean
is_view_current (SiftWindow *window)
{
  SiftResultView *view =
      sift_results_get_view (SIFT_RESULTS (find_widget (GTK_WIDGET (window), SIFT_TYPE_RESULTS)));

  return sift_session_is_settled (sift_window_get_session (window)) && view != NULL &&
         sift_result_view_is_current (view);
}

static void
show_view (SiftWindow *window, const char *name)
{
  gtk_widget_activate_action (GTK_WIDGET (window), "win.view", "s", name);
  while (!is_view_current (window))
    run_for (MS_PER_FRAME);
  settle (window);
}

static void
await_frame (SiftWindow *window)
{
  GdkFrameClock *clock = gtk_widget_get_frame_clock (GTK_WIDGET (window));
  gboolean is_painted = FALSE;
  gulong handler = g_signal_connect_data (clock, "after-paint", G_CALLBACK (set_flag), &is_painted, NULL,
                                          G_CONNECT_SWAPPED);

  gdk_frame_clock_request_phase (clock, GDK_FRAME_CLOCK_PHASE_AFTER_PAINT);
  while (!is_painted)
    g_main_context_iteration (NULL, TRUE);
  g_signal_handler_disconnect (clock, handler);
}

/* Until the frame that has the new graph is painted. */
static gint64
time_filter (SiftWindow *window, SiftFilter *filter)
{
  gint64 start_us = g_get_monotonic_time ();
  gint64 time_us;

  sift_session_set_filter (sift_window_get_session (window), filter);
  while (!is_view_current (window))
    g_main_context_iteration (NULL, TRUE);
  await_frame (window);
  time_us = g_get_monotonic_time () - start_us;
  settle (window);
  return time_us;
}

/* Medians over filters that keep nearly everything, which are the slowest. A filter of tasks also redraws the
 * timeline. */
static void
report_flame_graphs (SiftWindow *window)
{
  SiftSession *session = sift_window_get_session (window);
  const SiftOverview *overview = sift_session_get_overview (session);
  g_autoptr (SiftFilter) nothing = sift_filter_new ();
  gint64 times_us[2][N_FLAME_FILTERS];
  guint middle = N_FLAME_FILTERS / 2;

  for (guint by_task = 0; by_task < 2; by_task++)
    {
      for (guint i = 0; i < N_FLAME_FILTERS; i++)
        {
          g_autoptr (SiftFilter) filter = sift_filter_new ();
          guint32 n_processes = overview->costs->n_sampled_processes;
          guint32 process = overview->costs->ranked_processes[n_processes - 1 - i % n_processes];
          g_autofree char *item =
              by_task ? g_strdup_printf ("%d", sift_index_get_process (overview->index, process)->pid)
                      : g_strdup_printf ("0%%-%u%%", 99 - i);

          if (!sift_filter_add (filter, by_task ? SIFT_KEY_PID : SIFT_KEY_TIME,
                                by_task ? SIFT_EXCLUDE : SIFT_KEEP, item, NULL))
            g_error ("“%s” is no filter", item);
          times_us[by_task][i] = time_filter (window, filter);
        }
      qsort (times_us[by_task], N_FLAME_FILTERS, sizeof (gint64), compare_times);
      g_print ("\"%s\": %.1f, ", by_task ? "flame-task" : "flame-time",
               (double) times_us[by_task][middle] / 1000);
    }
  time_filter (window, nothing);
}

static void
visit_views (SiftWindow *window)
{
  static const char *const names[] = { "summary", "flame-graph", "top-down", "bottom-up",
                                       "callers", "hierarchy",   "samples",  "source" };

  longest_stall_us = 0;
  for (gsize i = 0; i < G_N_ELEMENTS (names); i++)
    show_view (window, names[i]);
  g_print ("\"deep\": %.1f}\n", (double) longest_stall_us / 1000);
}

static void
use (SiftWindow *window)
{
  report_stall ("loading");
  show_view (window, "flame-graph");
  filter (window);
  report_stall ("filtering");
  export(window);
  report_stall ("exporting");
  report_flame_graphs (window);
  g_print ("\"frame\": %.1f}\n", (double) time_frames (window) / 1000);
}

static void
report_first_timeline (SiftWindow *window, const char *path)
{
  GtkWidget *timeline;

  sift_window_open (window, path);
  gtk_window_present (GTK_WINDOW (window));
  while ((timeline = find_widget (GTK_WIDGET (window), SIFT_TYPE_TIMELINE)) == NULL ||
         !gtk_widget_get_mapped (timeline))
    g_main_context_iteration (NULL, TRUE);
  await_frame (window);
  g_print ("{\"first\": %.1f}\n", (double) g_get_monotonic_time () / 1000);
  settle (window);
}

static void
open_watching_stalls (SiftWindow *window, const char *path)
{
  gtk_window_present (GTK_WINDOW (window));
  run_for (MS_TO_CALM_DOWN);
  woken_us = g_get_monotonic_time ();
  g_main_context_set_poll_func (NULL, poll_and_measure);
  g_print ("{");
  sift_window_open (window, path);
  settle (window);
}

int
main (int argc, char **argv)
{
  g_autoptr (SiftOptions) options = sift_options_new ();
  g_autoptr (SiftApplication) application = sift_application_new (options, (char *[]){ NULL });
  const char *mode = argc == 3 ? argv[1] : "";
  SiftWindow *window;

  if (argc < 2 || argc > 3 || !g_application_register (G_APPLICATION (application), NULL, NULL))
    return EXIT_FAILURE;
  window = sift_window_new (GTK_APPLICATION (application), options, NULL);
  gtk_window_set_default_size (GTK_WINDOW (window), WIDTH, HEIGHT);
  if (g_str_equal (mode, "--first"))
    report_first_timeline (window, argv[2]);
  else
    {
      open_watching_stalls (window, argv[argc - 1]);
      (g_str_equal (mode, "--views") ? visit_views : use) (window);
    }
  gtk_window_destroy (GTK_WINDOW (window));
  return EXIT_SUCCESS;
}
