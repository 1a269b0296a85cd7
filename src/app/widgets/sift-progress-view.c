#include "config.h"

#include "app/widgets/sift-progress-view.h"

#include <glib/gi18n-lib.h>

#include "app/widgets/sift-widgets.h"

#define POLL_INTERVAL_MS 80

struct _SiftProgressView
{
  GtkBox parent_instance;
  SiftProgress *progress;
  guint poll_id;

  GtkLabel *phase;
  GtkProgressBar *bar;
  GtkActionable *cancel_button;
};

enum
{
  PROP_ACTION_NAME = 1,
};

G_DEFINE_FINAL_TYPE (SiftProgressView, sift_progress_view, GTK_TYPE_BOX)

static gboolean
poll_progress (gpointer user_data)
{
  SiftProgressView *self = user_data;
  const char *phase = sift_progress_get_phase (self->progress);
  double fraction = sift_progress_get_fraction (self->progress);

  gtk_label_set_label (self->phase, phase != NULL ? phase : _ ("Starting"));
  if (fraction < 0)
    gtk_progress_bar_pulse (self->bar);
  else
    gtk_progress_bar_set_fraction (self->bar, fraction);
  return G_SOURCE_CONTINUE;
}

void
sift_progress_view_watch (SiftProgressView *self, SiftProgress *progress)
{
  if (progress == self->progress)
    return;
  g_clear_handle_id (&self->poll_id, g_source_remove);
  g_clear_pointer (&self->progress, sift_progress_unref);
  /* A fraction also ends the pulsing, which would go on asking for frames. */
  gtk_progress_bar_set_fraction (self->bar, 0);
  if (progress == NULL)
    return;
  self->progress = sift_progress_ref (progress);
  self->poll_id = g_timeout_add (POLL_INTERVAL_MS, poll_progress, self);
  poll_progress (self);
}

static void
sift_progress_view_set_property (GObject *object, guint id, const GValue *value, GParamSpec *pspec)
{
  SiftProgressView *self = SIFT_PROGRESS_VIEW (object);

  g_return_if_fail (id == PROP_ACTION_NAME);
  gtk_actionable_set_action_name (self->cancel_button, g_value_get_string (value));
  gtk_widget_set_visible (GTK_WIDGET (self->cancel_button), g_value_get_string (value) != NULL);
}

static void
sift_progress_view_dispose (GObject *object)
{
  SiftProgressView *self = SIFT_PROGRESS_VIEW (object);

  sift_progress_view_watch (self, NULL);
  gtk_widget_dispose_template (GTK_WIDGET (self), SIFT_TYPE_PROGRESS_VIEW);
  G_OBJECT_CLASS (sift_progress_view_parent_class)->dispose (object);
}

static void
sift_progress_view_class_init (SiftProgressViewClass *klass)
{
  GObjectClass *object_class = G_OBJECT_CLASS (klass);
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  object_class->set_property = sift_progress_view_set_property;
  object_class->dispose = sift_progress_view_dispose;
  g_object_class_install_property (
      object_class, PROP_ACTION_NAME,
      g_param_spec_string ("action-name", NULL, NULL, NULL, G_PARAM_WRITABLE | G_PARAM_STATIC_STRINGS));

  gtk_widget_class_set_css_name (widget_class, "progressview");
  gtk_widget_class_set_template_from_resource (widget_class, SIFT_RESOURCE ("widgets/sift-progress-view.ui"));
  gtk_widget_class_bind_template_child (widget_class, SiftProgressView, phase);
  gtk_widget_class_bind_template_child (widget_class, SiftProgressView, bar);
  gtk_widget_class_bind_template_child (widget_class, SiftProgressView, cancel_button);
}

static void
sift_progress_view_init (SiftProgressView *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}
