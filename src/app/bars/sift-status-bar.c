#include "config.h"

#include "app/bars/sift-status-bar.h"

#include <glib/gi18n-lib.h>

#include "analysis/sift-notices.h"
#include "app/notices/sift-notice-list.h"
#include "app/session/sift-analysis.h"
#include "app/session/sift-work.h"
#include "app/widgets/sift-compat.h"
#include "app/widgets/sift-widgets.h"
#include "util/sift-text.h"

struct _SiftStatusBar
{
  GtkBox parent_instance;
  SiftSession *session;
  GCancellable *collecting;
  gboolean is_behind;

  GtkLabel *samples;
  GtkLabel *processes;
  GtkWidget *notices_button;
  GtkLabel *notices_label;
  SiftNoticeList *notice_list;
};

G_DEFINE_FINAL_TYPE (SiftStatusBar, sift_status_bar, GTK_TYPE_BOX)

/* @format has a %s for each count. */
static void
show_part (GtkLabel *label, const char *format, guint64 part, guint64 whole)
{
  g_autofree char *part_text = sift_format_count (part);
  g_autofree char *whole_text = sift_format_count (whole);
  g_autofree char *text = g_strdup_printf (format, part_text, whole_text);

  gtk_label_set_label (label, text);
}

static void
show_counts (SiftStatusBar *self)
{
  const SiftTaskCosts *all = sift_session_get_overview (self->session)->costs;
  const SiftTaskCosts *selected = sift_session_get_slice (self->session)->costs;

  show_part (self->samples,
             sift_session_get_slice (self->session)->selection->awaits_stacks
                 ? ngettext ("Up to %s of %s sample", "Up to %s of %s samples", all->total.n_samples)
                 : ngettext ("%s of %s sample", "%s of %s samples", all->total.n_samples),
             selected->total.n_samples, all->total.n_samples);
  show_part (self->processes, ngettext ("%s of %s process", "%s of %s processes", all->n_active_processes),
             selected->n_active_processes, all->n_active_processes);
}

static gpointer
collect_notices (SiftAnalysisInput *input, gpointer question, GCancellable *cancellable)
{
  return sift_notices_collect (input->selection, input->stacks);
}

static const SiftAnalyzer notice_collector = { collect_notices, NULL, (GDestroyNotify) g_ptr_array_unref };

static void
on_collected (GObject *source, GAsyncResult *result, gpointer user_data)
{
  g_autoptr (GPtrArray) notices = sift_analyze_finish (result);
  SiftStatusBar *self = user_data;
  g_autofree char *text = NULL;

  if (notices == NULL)
    return;
  sift_notice_list_set (self->notice_list, notices, sift_session_get_overview (self->session)->index);

  text = g_strdup_printf (ngettext ("%u notice", "%u notices", notices->len), notices->len);
  gtk_label_set_label (self->notices_label, text);
  sift_set_accessible_name (self->notices_button, text);
  gtk_widget_set_visible (self->notices_button, notices->len > 0);
}

/* While a range is dragged they can wait, and the results need not wait for them. */
static void
catch_up (SiftStatusBar *self)
{
  if (!self->is_behind || sift_session_is_in_gesture (self->session) ||
      sift_session_get_slice (self->session) == NULL)
    return;
  self->is_behind = FALSE;
  sift_analyze_async (self->session, &notice_collector, NULL, sift_work_renew (&self->collecting),
                      on_collected, self);
}

static void
refresh_notices (SiftStatusBar *self)
{
  self->is_behind = TRUE;
  catch_up (self);
}

static void
sift_status_bar_dispose (GObject *object)
{
  SiftStatusBar *self = SIFT_STATUS_BAR (object);

  sift_work_stop (&self->collecting);
  gtk_widget_dispose_template (GTK_WIDGET (self), SIFT_TYPE_STATUS_BAR);
  g_clear_object (&self->session);
  G_OBJECT_CLASS (sift_status_bar_parent_class)->dispose (object);
}

static void
sift_status_bar_class_init (SiftStatusBarClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = sift_status_bar_dispose;

  g_type_ensure (SIFT_TYPE_NOTICE_LIST);
  gtk_widget_class_set_css_name (widget_class, "statusline");
  gtk_widget_class_set_template_from_resource (widget_class, SIFT_RESOURCE ("bars/sift-status-bar.ui"));
  gtk_widget_class_bind_template_child (widget_class, SiftStatusBar, samples);
  gtk_widget_class_bind_template_child (widget_class, SiftStatusBar, processes);
  gtk_widget_class_bind_template_child (widget_class, SiftStatusBar, notices_button);
  gtk_widget_class_bind_template_child (widget_class, SiftStatusBar, notices_label);
  gtk_widget_class_bind_template_child (widget_class, SiftStatusBar, notice_list);
}

static void
sift_status_bar_init (SiftStatusBar *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
  sift_compat_mend_popover (GTK_POPOVER (self->notice_list));
}

void
sift_status_bar_attach (SiftStatusBar *self, SiftSession *session)
{
  self->session = g_object_ref (session);
  g_signal_connect_object (session, "slice-changed", G_CALLBACK (show_counts), self, G_CONNECT_SWAPPED);
  g_signal_connect_object (session, "stacks-changed", G_CALLBACK (refresh_notices), self, G_CONNECT_SWAPPED);
  g_signal_connect_object (session, "history-changed", G_CALLBACK (catch_up), self, G_CONNECT_SWAPPED);
}

gboolean
sift_status_bar_show_notices (SiftStatusBar *self)
{
  if (!gtk_widget_get_visible (self->notices_button))
    return FALSE;
  gtk_menu_button_popup (GTK_MENU_BUTTON (self->notices_button));
  return TRUE;
}
