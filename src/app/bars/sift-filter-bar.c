#include "config.h"

#include "app/bars/sift-filter-bar.h"

#include <glib/gi18n-lib.h>

#include "app/bars/sift-chips.h"
#include "app/bars/sift-saved-popover.h"
#include "app/bars/sift-term-list.h"
#include "app/export/sift-export-order.h"
#include "app/sidebar/sift-checklist-view.h"
#include "app/widgets/sift-compat.h"
#include "app/widgets/sift-widgets.h"
#include "util/sift-text.h"

struct _SiftFilterBar
{
  GtkBox parent_instance;
  SiftSession *session;
  SiftTermList *terms;
  guint n_terms;

  GtkWidget *hint;
  SiftChips *chips;
  GtkMenuButton *terms_button;
  GtkEditable *term_search;
  SiftChecklistView *term_view;
  GtkWidget *clear_button;
  GtkWidget *undo_button;
  GtkMenuButton *saved_button;
};

G_DEFINE_FINAL_TYPE (SiftFilterBar, sift_filter_bar, GTK_TYPE_BOX)

static void
show_filter (SiftFilterBar *self)
{
  guint n_terms = sift_filter_get_n_terms (sift_session_get_filter (self->session));
  g_autofree char *count = sift_format_count (n_terms);
  g_autofree char *label = g_strdup_printf (ngettext ("%s Filter", "%s Filters", n_terms), count);
  GtkWidget *focus = gtk_widget_get_focus_child (GTK_WIDGET (self));

  if (n_terms == self->n_terms)
    return;
  self->n_terms = n_terms;
  gtk_menu_button_set_label (self->terms_button, label);
  sift_compat_name_menu_button (GTK_WIDGET (self->terms_button), label);
  if (n_terms < 2)
    gtk_menu_button_popdown (self->terms_button);
  /* What has the focus is about to go. */
  if (focus != NULL && (n_terms == 0 || (n_terms == 1 && focus == GTK_WIDGET (self->terms_button))))
    gtk_widget_grab_focus (gtk_widget_get_sensitive (self->undo_button) ? self->undo_button
                                                                        : GTK_WIDGET (self->saved_button));
  gtk_widget_set_visible (self->hint, n_terms == 0);
  gtk_widget_set_visible (GTK_WIDGET (self->terms_button), n_terms > 1);
  gtk_widget_set_visible (self->clear_button, n_terms > 0);
}

static void
on_term_search_changed (SiftFilterBar *self)
{
  sift_term_list_search (self->terms, gtk_editable_get_text (self->term_search));
}

static void
on_terms_changed (SiftFilterBar *self, SiftChecklist *terms)
{
  if (gtk_widget_get_focus_child (GTK_WIDGET (self->term_view)) != NULL &&
      sift_checklist_get_length (terms) == 0)
    gtk_widget_grab_focus (GTK_WIDGET (self->term_search));
}

static void
on_terms_closed (SiftFilterBar *self)
{
  if (self->term_search != NULL)
    gtk_editable_set_text (self->term_search, "");
}

static void
on_copy (GtkWidget *widget, const char *action, GVariant *parameter)
{
  SiftFilterBar *self = SIFT_FILTER_BAR (widget);
  g_autofree char *command = sift_dup_command_line ("report", sift_session_get_overview (self->session),
                                                    sift_session_get_filter (self->session),
                                                    sift_session_get_options (self->session)->paths);

  sift_copy_command_line (widget, command);
  gtk_menu_button_popdown (self->saved_button);
}

static void
on_show_saved (GtkWidget *widget, const char *action, GVariant *parameter)
{
  gtk_menu_button_popup (SIFT_FILTER_BAR (widget)->saved_button);
}

static void
make_saved_popover (GtkMenuButton *button, gpointer self)
{
  if (gtk_menu_button_get_popover (button) == NULL)
    gtk_menu_button_set_popover (button, sift_saved_popover_new (SIFT_FILTER_BAR (self)->session));
}

static void
sift_filter_bar_dispose (GObject *object)
{
  gtk_widget_dispose_template (GTK_WIDGET (object), SIFT_TYPE_FILTER_BAR);
  g_clear_object (&SIFT_FILTER_BAR (object)->terms);
  g_clear_object (&SIFT_FILTER_BAR (object)->session);
  G_OBJECT_CLASS (sift_filter_bar_parent_class)->dispose (object);
}

static void
sift_filter_bar_class_init (SiftFilterBarClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = sift_filter_bar_dispose;

  g_type_ensure (SIFT_TYPE_CHIPS);
  g_type_ensure (SIFT_TYPE_CHECKLIST_VIEW);
  gtk_widget_class_set_css_name (widget_class, "filterbar");
  gtk_widget_class_set_accessible_role (widget_class, GTK_ACCESSIBLE_ROLE_GROUP);
  gtk_widget_class_set_template_from_resource (widget_class, SIFT_RESOURCE ("bars/sift-filter-bar.ui"));
  gtk_widget_class_bind_template_child (widget_class, SiftFilterBar, hint);
  gtk_widget_class_bind_template_child (widget_class, SiftFilterBar, chips);
  gtk_widget_class_bind_template_child (widget_class, SiftFilterBar, terms_button);
  gtk_widget_class_bind_template_child (widget_class, SiftFilterBar, term_search);
  gtk_widget_class_bind_template_child (widget_class, SiftFilterBar, term_view);
  gtk_widget_class_bind_template_child (widget_class, SiftFilterBar, clear_button);
  gtk_widget_class_bind_template_child (widget_class, SiftFilterBar, undo_button);
  gtk_widget_class_bind_template_child (widget_class, SiftFilterBar, saved_button);
  gtk_widget_class_bind_template_callback (widget_class, on_term_search_changed);
  gtk_widget_class_bind_template_callback (widget_class, on_terms_closed);
  gtk_widget_class_bind_template_callback (widget_class, gtk_menu_button_popdown);
  gtk_widget_class_install_action (widget_class, "filter.copy", NULL, on_copy);
  gtk_widget_class_install_action (widget_class, "filter.show-saved", NULL, on_show_saved);
}

static void
sift_filter_bar_init (SiftFilterBar *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
  sift_compat_mend_popover (gtk_menu_button_get_popover (GTK_MENU_BUTTON (self->terms_button)));
  gtk_menu_button_set_create_popup_func (self->saved_button, make_saved_popover, self, NULL);
  sift_compat_name_menu_button (GTK_WIDGET (self->saved_button), _ ("Saved Filters"));
  sift_checklist_view_follow (self->term_view, GTK_WIDGET (self->term_search));
}

void
sift_filter_bar_attach (SiftFilterBar *self, SiftSession *session)
{
  self->session = g_object_ref (session);
  self->terms = sift_term_list_new (session);
  sift_checklist_view_attach (self->term_view, SIFT_CHECKLIST (self->terms), _ ("All active filters"));
  g_signal_connect_object (session, "filter-changed", G_CALLBACK (show_filter), self, G_CONNECT_SWAPPED);
  g_signal_connect_object (self->terms, "changed", G_CALLBACK (on_terms_changed), self, G_CONNECT_SWAPPED);
  sift_chips_attach (self->chips, session);
  show_filter (self);
}
