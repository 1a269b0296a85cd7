#include "config.h"

#include "app/sift-window-private.h"

#include <glib/gi18n-lib.h>

static SiftBaseline *
get_baseline (SiftWindow *self)
{
  return sift_session_get_baseline (self->session);
}

static void
on_failed (SiftWindow *self, const char *sentence, SiftBaseline *baseline)
{
  if (self->session != NULL && baseline == get_baseline (self))
    sift_compat_alert (GTK_WINDOW (self), _ ("Cannot Compare"), sentence);
}

static void
on_chosen (GtkWindow *window, GListModel *files)
{
  g_autoptr (GFile) file = g_list_model_get_item (files, 0);
  g_autofree char *sentence = sift_explain_remote_file (file);

  if (g_file_peek_path (file) != NULL)
    sift_baseline_open (get_baseline (SIFT_WINDOW (window)), g_file_peek_path (file));
  else
    sift_compat_alert (window, _ ("Cannot Compare"), sentence);
}

static void
on_compare (GtkWidget *widget, const char *action, GVariant *parameter)
{
  sift_compat_choose_file (GTK_WINDOW (widget), _ ("Compare With"), on_chosen);
}

/* Its stacks are handed over, since the binaries that named them may have been rebuilt since. */
static void
make_shown_the_baseline (SiftWindow *self, SiftOverview *next, SiftStackSet *next_stacks)
{
  g_autoptr (SiftSession) earlier = g_object_ref (self->session);
  SiftOverview *overview = sift_session_get_overview (earlier);
  g_autoptr (SiftFilter) filter =
      sift_filter_carry (sift_session_get_filter (earlier), overview->index, next->index);

  sift_window_show_counterpart (self, next);
  if (next_stacks != NULL)
    sift_session_adopt_stacks (self->session, next_stacks);
  sift_baseline_adopt (get_baseline (self), overview, sift_session_get_whole_stacks (earlier));
  if (filter != NULL)
    sift_session_set_filter (self->session, filter);
}

static void
on_swap_sides (GtkWidget *widget, const char *action, GVariant *parameter)
{
  SiftWindow *self = SIFT_WINDOW (widget);
  g_autoptr (SiftFilter) later = g_object_ref (sift_session_get_filter (self->session));
  g_autoptr (SiftFilter) filter = NULL;
  const SiftBasis *basis = sift_baseline_get_basis (get_baseline (self));

  if (basis == NULL)
    return;
  if (basis->filter != NULL)
    {
      filter = sift_basis_dup_filter (basis, later, basis->overview->index);
      sift_baseline_set_selection (get_baseline (self), later, filter);
      sift_session_set_filter (self->session, filter);
      return;
    }
  make_shown_the_baseline (self, basis->overview, basis->stacks);
}

void
sift_window_open_compared (SiftWindow *self, const char *path, const char *baseline_path)
{
  char *copy = g_strdup (baseline_path);

  sift_window_open (self, path);
  g_free (self->next_baseline);
  self->next_baseline = copy;
}

void
sift_window_show_compared (SiftWindow *self, SiftOverview *overview)
{
  g_autofree char *path = g_steal_pointer (&self->next_baseline);

  if (self->session != NULL && strcmp (path, sift_session_get_overview (self->session)->path) == 0)
    {
      make_shown_the_baseline (self, overview, NULL);
      return;
    }
  sift_window_show_recording (self, overview, self->next_filter, NULL);
  sift_baseline_open (get_baseline (self), path);
}

void
sift_window_watch_baseline (SiftWindow *self)
{
  g_signal_connect_object (get_baseline (self), "failed", G_CALLBACK (on_failed), self, G_CONNECT_SWAPPED);
}

void
sift_window_class_init_comparing (GtkWidgetClass *klass)
{
  gtk_widget_class_install_action (klass, "win.compare", NULL, on_compare);
  gtk_widget_class_install_action (klass, "win.swap-sides", NULL, on_swap_sides);
}
