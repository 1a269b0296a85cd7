#include "app/results/sift-results.h"

#include "app/results/sift-function-table.h"
#include "app/sift-compat.h"
#include "app/widgets/sift-progress-view.h"
#include "app/widgets/sift-widgets.h"

struct _SiftResults
{
  AdwBin parent_instance;
  SiftSession *session;

  GtkStack *pages;
  SiftProgressView *progress;
  AdwStatusPage *nothing_page;
  AdwStatusPage *trouble_page;
  GtkWidget *offline_button;
  SiftFunctionTable *functions;
};

G_DEFINE_FINAL_TYPE (SiftResults, sift_results, ADW_TYPE_BIN)

static void
choose_page (SiftResults *self)
{
  const SiftSlice *slice = sift_session_get_slice (self->session);
  const char *trouble = sift_session_get_unwinding_trouble (self->session);
  gpointer page = self->progress;

  if (slice != NULL && (slice->why_empty != NULL || slice->why_no_costs != NULL))
    {
      sift_status_page_set_text (self->nothing_page,
                                 slice->why_empty != NULL ? slice->why_empty : slice->why_no_costs);
      page = self->nothing_page;
    }
  else if (trouble != NULL)
    {
      sift_status_page_set_text (self->trouble_page, trouble);
      gtk_widget_set_visible (self->offline_button, sift_session_may_download (self->session));
      page = self->trouble_page;
    }
  else if (sift_session_get_stacks (self->session) != NULL)
    page = self->functions;

  sift_progress_view_watch (self->progress, sift_session_get_unwinding_progress (self->session));
  gtk_stack_set_visible_child (self->pages, page);
}

static void
on_stop (GtkWidget *widget, const char *action, GVariant *parameter)
{
  sift_session_stop_unwinding (SIFT_RESULTS (widget)->session);
}

static void
on_resume (GtkWidget *widget, const char *action, GVariant *parameter)
{
  sift_session_resume_unwinding (SIFT_RESULTS (widget)->session);
}

static void
on_resume_offline (GtkWidget *widget, const char *action, GVariant *parameter)
{
  sift_session_forbid_downloads (SIFT_RESULTS (widget)->session);
  on_resume (widget, action, parameter);
}

static void
sift_results_dispose (GObject *object)
{
  /* First, or the template would unparent it behind the bin's back. */
  adw_bin_set_child (ADW_BIN (object), NULL);
  gtk_widget_dispose_template (GTK_WIDGET (object), SIFT_TYPE_RESULTS);
  g_clear_object (&SIFT_RESULTS (object)->session);
  G_OBJECT_CLASS (sift_results_parent_class)->dispose (object);
}

static void
sift_results_class_init (SiftResultsClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = sift_results_dispose;

  g_type_ensure (SIFT_TYPE_FUNCTION_TABLE);
  g_type_ensure (SIFT_TYPE_PROGRESS_VIEW);
  gtk_widget_class_set_template_from_resource (widget_class, SIFT_RESOURCE ("results/sift-results.ui"));
  gtk_widget_class_bind_template_child (widget_class, SiftResults, pages);
  gtk_widget_class_bind_template_child (widget_class, SiftResults, progress);
  gtk_widget_class_bind_template_child (widget_class, SiftResults, nothing_page);
  gtk_widget_class_bind_template_child (widget_class, SiftResults, trouble_page);
  gtk_widget_class_bind_template_child (widget_class, SiftResults, offline_button);
  gtk_widget_class_bind_template_child (widget_class, SiftResults, functions);
  gtk_widget_class_install_action (widget_class, "results.stop", NULL, on_stop);
  gtk_widget_class_install_action (widget_class, "results.resume", NULL, on_resume);
  gtk_widget_class_install_action (widget_class, "results.resume-offline", NULL, on_resume_offline);
}

static void
sift_results_init (SiftResults *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
  sift_compat_hide_idle_pages (self->pages);
}

void
sift_results_attach (SiftResults *self, SiftSession *session)
{
  self->session = g_object_ref (session);
  sift_function_table_attach (self->functions, session);
  g_signal_connect_object (session, "stacks-changed", G_CALLBACK (choose_page), self, G_CONNECT_SWAPPED);
  choose_page (self);
}
