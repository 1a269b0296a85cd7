#include "config.h"

#include "app/bars/sift-filter-bar.h"

#include <glib/gi18n-lib.h>

#include "app/bars/sift-term-label.h"
#include "app/widgets/sift-widgets.h"

/* A list from a file can have thousands of terms. Those about time get a chip in any case. */
#define MAX_TASK_CHIPS 12

struct _SiftFilterBar
{
  GtkBox parent_instance;
  SiftSession *session;

  GtkWidget *hint;
  GtkWidget *scroller;
  GtkBox *chips;
  GtkWidget *clear_button;
};

G_DEFINE_FINAL_TYPE (SiftFilterBar, sift_filter_bar, GTK_TYPE_BOX)

static GtkWidget *
new_chip (const char *text, guint position)
{
  g_autofree char *name = g_strdup_printf (_ ("Remove Filter: %s"), text);
  GtkWidget *content = gtk_box_new (GTK_ORIENTATION_HORIZONTAL, 4);
  GtkWidget *chip = g_object_new (GTK_TYPE_BUTTON, "child", content, "tooltip-text", name, NULL);

  gtk_box_append (GTK_BOX (content), gtk_label_new (text));
  gtk_box_append (GTK_BOX (content), gtk_image_new_from_icon_name ("window-close-symbolic"));
  gtk_widget_add_css_class (chip, "chip");
  gtk_actionable_set_action_target (GTK_ACTIONABLE (chip), "u", position);
  gtk_actionable_set_action_name (GTK_ACTIONABLE (chip), "filter.remove-term");
  sift_set_accessible_name (chip, name);
  return chip;
}

static void
show_filter (SiftFilterBar *self)
{
  SiftFilter *filter = sift_session_get_filter (self->session);
  guint n_terms = sift_filter_get_n_terms (filter);
  guint n_task_terms = 0;

  sift_box_remove_all (self->chips);
  for (guint i = 0; i < n_terms; i++)
    {
      const SiftTerm *term = sift_filter_get_term (filter, i);
      g_autofree char *text = NULL;

      if (sift_term_is_about_tasks (term) && ++n_task_terms > MAX_TASK_CHIPS)
        continue;
      text = sift_term_dup_label (term, sift_session_get_overview (self->session));
      gtk_box_append (self->chips, new_chip (text, i));
    }
  if (n_task_terms > MAX_TASK_CHIPS)
    {
      guint n_more = n_task_terms - MAX_TASK_CHIPS;
      g_autofree char *text = g_strdup_printf (ngettext ("and %u more", "and %u more", n_more), n_more);

      gtk_box_append (self->chips, gtk_label_new (text));
    }

  gtk_widget_set_visible (self->hint, n_terms == 0);
  gtk_widget_set_visible (self->scroller, n_terms > 0);
  gtk_widget_set_visible (self->clear_button, n_terms > 0);
}

static void
on_remove_term (GtkWidget *widget, const char *action, GVariant *parameter)
{
  SiftFilterBar *self = SIFT_FILTER_BAR (widget);
  g_autoptr (SiftFilter) filter = sift_filter_copy (sift_session_get_filter (self->session));

  sift_filter_remove_term (filter, g_variant_get_uint32 (parameter));
  sift_session_set_filter (self->session, filter);
}

static void
sift_filter_bar_dispose (GObject *object)
{
  gtk_widget_dispose_template (GTK_WIDGET (object), SIFT_TYPE_FILTER_BAR);
  g_clear_object (&SIFT_FILTER_BAR (object)->session);
  G_OBJECT_CLASS (sift_filter_bar_parent_class)->dispose (object);
}

static void
sift_filter_bar_class_init (SiftFilterBarClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = sift_filter_bar_dispose;

  gtk_widget_class_set_css_name (widget_class, "filterbar");
  gtk_widget_class_set_template_from_resource (widget_class, SIFT_RESOURCE ("bars/sift-filter-bar.ui"));
  gtk_widget_class_bind_template_child (widget_class, SiftFilterBar, hint);
  gtk_widget_class_bind_template_child (widget_class, SiftFilterBar, scroller);
  gtk_widget_class_bind_template_child (widget_class, SiftFilterBar, chips);
  gtk_widget_class_bind_template_child (widget_class, SiftFilterBar, clear_button);
  gtk_widget_class_install_action (widget_class, "filter.remove-term", "u", on_remove_term);
}

static void
sift_filter_bar_init (SiftFilterBar *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}

void
sift_filter_bar_attach (SiftFilterBar *self, SiftSession *session)
{
  self->session = g_object_ref (session);
  g_signal_connect_object (session, "filter-changed", G_CALLBACK (show_filter), self, G_CONNECT_SWAPPED);
  show_filter (self);
}
