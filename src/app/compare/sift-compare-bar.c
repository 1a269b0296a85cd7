#include "config.h"

#include "app/compare/sift-compare-bar.h"

#include <glib/gi18n-lib.h>

#include "app/compare/sift-verdict.h"
#include "app/session/sift-work.h"
#include "app/widgets/sift-compat.h"
#include "app/widgets/sift-widgets.h"
#include "util/sift-text.h"

#define POLL_MS 200

struct _SiftCompareBar
{
  GtkBox parent_instance;
  SiftSession *session;
  GCancellable *judging;
  guint poll_id;

  GtkLabel *title;
  GtkLabel *totals;
  GtkLabel *finding;
  GtkLabel *warning;
  GtkWidget *controls;
  GtkMenuButton *menu_button;
};

G_DEFINE_FINAL_TYPE (SiftCompareBar, sift_compare_bar, GTK_TYPE_BOX)

static SiftBaseline *
get_baseline (SiftCompareBar *self)
{
  return sift_session_get_baseline (self->session);
}

/* Labels are cut if they are too long, so each has its text as its tooltip too. */
static void
set_line (GtkLabel *label, const char *text)
{
  gtk_label_set_label (label, text != NULL ? text : "");
  gtk_widget_set_tooltip_text (GTK_WIDGET (label), text);
}

static void
show_verdict (SiftCompareBar *self, const SiftVerdict *verdict)
{
  set_line (self->totals, verdict->totals);
  set_line (self->finding, verdict->finding);
  set_line (self->warning, verdict->warning);
  gtk_widget_set_visible (GTK_WIDGET (self->warning), verdict->warning != NULL);
  if (verdict->notices != NULL)
    gtk_widget_set_tooltip_text (GTK_WIDGET (self->title), verdict->notices);
}

static void
on_judged (GObject *source, GAsyncResult *result, gpointer self)
{
  g_autoptr (SiftVerdict) verdict = sift_analyze_finish (result);

  if (verdict != NULL)
    show_verdict (self, verdict);
}

static gboolean
show_progress (gpointer data)
{
  SiftCompareBar *self = data;
  SiftProgress *progress = sift_baseline_get_progress (get_baseline (self));
  double fraction = sift_progress_get_fraction (progress);
  g_autofree char *share = fraction >= 0 ? sift_format_share (fraction) : NULL;

  show_verdict (self, &(SiftVerdict){ share, (char *) sift_progress_get_phase (progress) });
  return G_SOURCE_CONTINUE;
}

static void
show_loading (SiftCompareBar *self, const char *path)
{
  g_autofree char *name = sift_dup_printable (sift_path_get_name (path));
  g_autofree char *title = g_strdup_printf (_ ("Opening “%s”"), name);

  set_line (self->title, title);
  show_progress (self);
  self->poll_id = g_timeout_add (POLL_MS, show_progress, self);
}

static void
update (SiftCompareBar *self)
{
  const SiftBasis *basis = sift_baseline_get_basis (get_baseline (self));
  const char *loading_path = sift_baseline_get_loading_path (get_baseline (self));
  g_autofree char *title = NULL;

  sift_work_stop (&self->judging);
  g_clear_handle_id (&self->poll_id, g_source_remove);
  gtk_widget_set_visible (GTK_WIDGET (self), basis != NULL || loading_path != NULL);
  gtk_widget_set_visible (self->controls, loading_path == NULL);
  if (loading_path != NULL)
    {
      show_loading (self, loading_path);
      return;
    }
  if (basis != NULL)
    title = sift_basis_dup_title (basis, sift_session_get_filter (self->session),
                                  sift_session_get_overview (self->session));
  set_line (self->title, title);
  if (basis != NULL && sift_session_get_stacks (self->session) != NULL)
    sift_analyze_async (self->session, &sift_verdict_analyzer, NULL, sift_work_renew (&self->judging),
                        on_judged, self);
  else
    show_verdict (self, &(SiftVerdict){ 0 });
}

static void
on_loading_changed (SiftCompareBar *self)
{
  show_verdict (self, &(SiftVerdict){ 0 });
  update (self);
}

static void
sift_compare_bar_dispose (GObject *object)
{
  SiftCompareBar *self = SIFT_COMPARE_BAR (object);

  sift_work_stop (&self->judging);
  g_clear_handle_id (&self->poll_id, g_source_remove);
  gtk_widget_dispose_template (GTK_WIDGET (self), SIFT_TYPE_COMPARE_BAR);
  g_clear_object (&self->session);
  G_OBJECT_CLASS (sift_compare_bar_parent_class)->dispose (object);
}

static void
sift_compare_bar_class_init (SiftCompareBarClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = sift_compare_bar_dispose;
  gtk_widget_class_set_css_name (widget_class, "comparebar");
  gtk_widget_class_set_template_from_resource (widget_class, SIFT_RESOURCE ("compare/sift-compare-bar.ui"));
  gtk_widget_class_bind_template_child (widget_class, SiftCompareBar, title);
  gtk_widget_class_bind_template_child (widget_class, SiftCompareBar, totals);
  gtk_widget_class_bind_template_child (widget_class, SiftCompareBar, finding);
  gtk_widget_class_bind_template_child (widget_class, SiftCompareBar, warning);
  gtk_widget_class_bind_template_child (widget_class, SiftCompareBar, controls);
  gtk_widget_class_bind_template_child (widget_class, SiftCompareBar, menu_button);
}

static void
sift_compare_bar_init (SiftCompareBar *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
  sift_compat_mend_menu (GTK_WIDGET (gtk_menu_button_get_popover (self->menu_button)));
  sift_compat_name_menu_button (GTK_WIDGET (self->menu_button), _ ("Options of the Comparison"));
}

SiftCompareBar *
sift_compare_bar_new (SiftSession *session)
{
  SiftCompareBar *self = g_object_new (SIFT_TYPE_COMPARE_BAR, NULL);

  self->session = g_object_ref (session);
  g_signal_connect_object (session, "stacks-changed", G_CALLBACK (update), self, G_CONNECT_SWAPPED);
  g_signal_connect_object (get_baseline (self), "loading-changed", G_CALLBACK (on_loading_changed), self,
                           G_CONNECT_SWAPPED);
  update (self);
  return self;
}
