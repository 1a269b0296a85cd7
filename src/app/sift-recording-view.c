#include "app/sift-recording-view.h"

#include "app/bars/sift-filter-bar.h"
#include "app/bars/sift-status-bar.h"
#include "app/preferences/sift-settings.h"
#include "app/sidebar/sift-sidebar.h"
#include "app/timeline/sift-timeline.h"
#include "app/widgets/sift-widgets.h"

struct _SiftRecordingView
{
  GtkBox parent_instance;
  GtkPaned *columns;
  GtkPaned *rows;
  SiftSidebar *sidebar;
  SiftFilterBar *filter_bar;
  SiftResults *results;
  SiftTimeline *timeline;
  SiftStatusBar *status_bar;
};

G_DEFINE_FINAL_TYPE (SiftRecordingView, sift_recording_view, GTK_TYPE_BOX)

static void
sift_recording_view_dispose (GObject *object)
{
  gtk_widget_dispose_template (GTK_WIDGET (object), SIFT_TYPE_RECORDING_VIEW);
  G_OBJECT_CLASS (sift_recording_view_parent_class)->dispose (object);
}

static void
sift_recording_view_class_init (SiftRecordingViewClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = sift_recording_view_dispose;

  g_type_ensure (SIFT_TYPE_SIDEBAR);
  g_type_ensure (SIFT_TYPE_FILTER_BAR);
  g_type_ensure (SIFT_TYPE_RESULTS);
  g_type_ensure (SIFT_TYPE_TIMELINE);
  g_type_ensure (SIFT_TYPE_STATUS_BAR);
  gtk_widget_class_set_template_from_resource (widget_class, SIFT_RESOURCE ("sift-recording-view.ui"));
  gtk_widget_class_bind_template_child (widget_class, SiftRecordingView, columns);
  gtk_widget_class_bind_template_child (widget_class, SiftRecordingView, rows);
  gtk_widget_class_bind_template_child (widget_class, SiftRecordingView, sidebar);
  gtk_widget_class_bind_template_child (widget_class, SiftRecordingView, filter_bar);
  gtk_widget_class_bind_template_child (widget_class, SiftRecordingView, results);
  gtk_widget_class_bind_template_child (widget_class, SiftRecordingView, timeline);
  gtk_widget_class_bind_template_child (widget_class, SiftRecordingView, status_bar);
}

static void
sift_recording_view_init (SiftRecordingView *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}

static void
store_share (GtkWidget *rows, GParamSpec *pspec, GSettings *settings)
{
  int height =
      gtk_widget_get_mapped (rows) ? gtk_widget_get_height (GTK_WIDGET (gtk_widget_get_root (rows))) : 0;

  if (height > 0)
    g_settings_set_double (settings, "results-share",
                           MIN (1, (double) gtk_paned_get_position (GTK_PANED (rows)) / height));
}

void
sift_recording_view_attach (SiftRecordingView *self,
                            SiftSession *session,
                            GSettings *settings,
                            int window_height)
{
  sift_settings_remember (settings, "process-grouping", self->sidebar, "grouping");
  sift_sidebar_attach (self->sidebar, session);
  sift_filter_bar_attach (self->filter_bar, session);
  sift_settings_remember (settings, "result-view", self->results, "view");
  sift_results_attach (self->results, session);
  sift_timeline_attach (self->timeline, session, settings);
  sift_status_bar_attach (self->status_bar, session);
  sift_settings_remember (settings, "sidebar-width", self->columns, "position");
  if (settings == NULL)
    return;
  gtk_paned_set_position (self->rows,
                          (int) (g_settings_get_double (settings, "results-share") * window_height + 0.5));
  g_signal_connect_object (self->rows, "notify::position", G_CALLBACK (store_share), settings, 0);
}

void
sift_recording_view_focus_search (SiftRecordingView *self)
{
  sift_sidebar_focus_search (self->sidebar);
}

void
sift_recording_view_focus_timeline (SiftRecordingView *self)
{
  gtk_widget_grab_focus (GTK_WIDGET (self->timeline));
}

void
sift_recording_view_show_sidebar (SiftRecordingView *self, gboolean is_shown)
{
  if (!is_shown && gtk_widget_get_focus_child (GTK_WIDGET (self->sidebar)) != NULL)
    sift_recording_view_focus_timeline (self);
  gtk_widget_set_visible (GTK_WIDGET (self->sidebar), is_shown);
}

gboolean
sift_recording_view_show_notices (SiftRecordingView *self)
{
  return sift_status_bar_show_notices (self->status_bar);
}

SiftResults *
sift_recording_view_get_results (SiftRecordingView *self)
{
  return self->results;
}
