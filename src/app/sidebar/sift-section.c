#include "config.h"

#include "app/sidebar/sift-section.h"

#include <glib/gi18n-lib.h>

#include "app/widgets/sift-widgets.h"
#include "util/sift-text.h"

struct _SiftSection
{
  GtkBox parent_instance;
  guint n_terms;

  GtkWidget *heading;
  GtkWidget *arrow;
  GtkLabel *title;
  GtkLabel *badge;
  GtkWidget *all;
  GtkWidget *none;
  GtkWidget *body;
  GtkLabel *excuse;
  SiftChecklistView *view;
};

G_DEFINE_FINAL_TYPE (SiftSection, sift_section, GTK_TYPE_BOX)

static void
on_heading_clicked (SiftSection *self)
{
  sift_section_set_expanded (self, !sift_section_is_expanded (self));
}

static void
on_all_clicked (SiftSection *self)
{
  g_signal_emit_by_name (self, "all");
}

static void
on_none_clicked (SiftSection *self)
{
  g_signal_emit_by_name (self, "none");
}

static void
on_list_changed (SiftSection *self, SiftChecklist *list)
{
  gboolean has_lines = sift_checklist_get_length (list) > 0;

  if (!has_lines && gtk_widget_get_focus_child (GTK_WIDGET (self->view)) != NULL)
    gtk_widget_grab_focus (self->heading);
  gtk_widget_set_visible (GTK_WIDGET (self->view), has_lines);
}

static void
sift_section_dispose (GObject *object)
{
  gtk_widget_dispose_template (GTK_WIDGET (object), SIFT_TYPE_SECTION);
  G_OBJECT_CLASS (sift_section_parent_class)->dispose (object);
}

static void
sift_section_class_init (SiftSectionClass *klass)
{
  static const char *const signals[] = { "toggled", "all", "none" };
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = sift_section_dispose;
  for (gsize i = 0; i < G_N_ELEMENTS (signals); i++)
    g_signal_new (signals[i], SIFT_TYPE_SECTION, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 0);

  g_type_ensure (SIFT_TYPE_CHECKLIST_VIEW);
  gtk_widget_class_set_css_name (widget_class, "section");
  gtk_widget_class_set_template_from_resource (widget_class, SIFT_RESOURCE ("sidebar/sift-section.ui"));
  gtk_widget_class_bind_template_child (widget_class, SiftSection, heading);
  gtk_widget_class_bind_template_child (widget_class, SiftSection, arrow);
  gtk_widget_class_bind_template_child (widget_class, SiftSection, title);
  gtk_widget_class_bind_template_child (widget_class, SiftSection, badge);
  gtk_widget_class_bind_template_child (widget_class, SiftSection, all);
  gtk_widget_class_bind_template_child (widget_class, SiftSection, none);
  gtk_widget_class_bind_template_child (widget_class, SiftSection, body);
  gtk_widget_class_bind_template_child (widget_class, SiftSection, excuse);
  gtk_widget_class_bind_template_child (widget_class, SiftSection, view);
  gtk_widget_class_bind_template_callback (widget_class, on_heading_clicked);
  gtk_widget_class_bind_template_callback (widget_class, on_all_clicked);
  gtk_widget_class_bind_template_callback (widget_class, on_none_clicked);
}

static void
sift_section_init (SiftSection *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}

static void
name_button (GtkWidget *button, const char *format, const char *title)
{
  g_autofree char *name = g_strdup_printf (format, title);

  gtk_accessible_reset_relation (GTK_ACCESSIBLE (button), GTK_ACCESSIBLE_RELATION_LABELLED_BY);
  sift_set_accessible_name (button, name);
}

SiftSection *
sift_section_new (const char *title, SiftChecklist *list, GtkWidget *form, gboolean offers_all)
{
  SiftSection *self = g_object_new (SIFT_TYPE_SECTION, NULL);

  gtk_label_set_label (self->title, title);
  sift_set_accessible_name (self->heading, title);
  /* Translators: for screen readers, with the title of a part of the sidebar */
  name_button (self->all, _ ("All: %s"), title);
  name_button (self->none, _ ("None: %s"), title);
  gtk_accessible_update_state (GTK_ACCESSIBLE (self->heading), GTK_ACCESSIBLE_STATE_EXPANDED, FALSE, -1);
  gtk_widget_set_visible (self->all, offers_all);
  gtk_widget_set_visible (self->none, offers_all);
  gtk_widget_set_sensitive (self->none, FALSE);
  if (form != NULL)
    gtk_box_prepend (GTK_BOX (self->body), form);
  sift_checklist_view_attach (self->view, list, title);
  g_signal_connect_object (list, "changed", G_CALLBACK (on_list_changed), self, G_CONNECT_SWAPPED);
  on_list_changed (self, list);
  return self;
}

SiftChecklistView *
sift_section_get_view (SiftSection *self)
{
  return self->view;
}

gboolean
sift_section_is_expanded (SiftSection *self)
{
  return gtk_widget_get_visible (self->body);
}

void
sift_section_set_expanded (SiftSection *self, gboolean is_expanded)
{
  if (is_expanded == sift_section_is_expanded (self))
    return;
  gtk_widget_set_visible (self->body, is_expanded);
  sift_widget_set_css_class (self->arrow, "expanded", is_expanded);
  gtk_accessible_update_state (GTK_ACCESSIBLE (self->heading), GTK_ACCESSIBLE_STATE_EXPANDED, is_expanded,
                               -1);
  g_signal_emit_by_name (self, "toggled");
}

void
sift_section_set_greedy (SiftSection *self, gboolean is_greedy)
{
  gtk_widget_set_vexpand (GTK_WIDGET (self->view), is_greedy);
}

void
sift_section_set_n_terms (SiftSection *self, guint n_terms)
{
  g_autofree char *count = sift_format_count (n_terms);
  g_autofree char *description = g_strdup_printf (ngettext ("%s filter", "%s filters", n_terms), count);

  if (n_terms == self->n_terms)
    return;
  self->n_terms = n_terms;
  gtk_label_set_label (self->badge, count);
  gtk_widget_set_visible (GTK_WIDGET (self->badge), n_terms > 0);
  gtk_widget_set_tooltip_text (GTK_WIDGET (self->badge), description);
  gtk_accessible_update_property (GTK_ACCESSIBLE (self->heading), GTK_ACCESSIBLE_PROPERTY_DESCRIPTION,
                                  description, -1);
  if (n_terms == 0 && gtk_widget_has_focus (self->none))
    gtk_widget_grab_focus (self->heading);
  gtk_widget_set_sensitive (self->none, n_terms > 0);
  gtk_widget_set_visible (self->none, n_terms > 0 || gtk_widget_get_visible (self->all));
}

void
sift_section_set_excuse (SiftSection *self, const char *excuse)
{
  sift_label_show_or_hide (self->excuse, excuse);
}
