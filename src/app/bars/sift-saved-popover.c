#include "config.h"

#include "app/bars/sift-saved-popover.h"

#include <glib/gi18n-lib.h>

#include "app/bars/sift-saved-filters.h"
#include "app/widgets/sift-compat.h"
#include "app/widgets/sift-widgets.h"
#include "model/sift-filter-flags.h"
#include "util/sift-text.h"

/* In characters. A filter can have thousands of ids, which no label should have to measure. */
#define LONGEST_SUMMARY 200

struct _SiftSavedPopover
{
  GtkPopover parent_instance;
  SiftSession *session;
  char *asked_about;
  gboolean asks_to_delete;

  GtkWidget *form;
  GtkEditable *name;
  GtkLabel *caveat;
  GtkLabel *error;
  GtkWidget *question;
  GtkLabel *question_label;
  GtkWidget *cancel;
  GtkButton *agree;
  GtkWidget *empty;
  GtkWidget *scroller;
  GtkBox *list;
};

G_DEFINE_FINAL_TYPE (SiftSavedPopover, sift_saved_popover, GTK_TYPE_POPOVER)

static void
show_text (GtkLabel *label, const char *text)
{
  g_autofree char *printable = sift_dup_printable (text != NULL ? text : "");

  gtk_label_set_label (label, printable);
  sift_set_accessible_name (label, printable);
  gtk_widget_set_visible (GTK_WIDGET (label), text != NULL);
}

static void
focus_start (SiftSavedPopover *self)
{
  gtk_root_set_focus (gtk_widget_get_root (GTK_WIDGET (self)), NULL);
  gtk_widget_child_focus (gtk_popover_get_child (GTK_POPOVER (self)), GTK_DIR_TAB_FORWARD);
}

static void
hide_messages (SiftSavedPopover *self)
{
  gboolean had_focus = gtk_widget_get_focus_child (self->question) != NULL;

  show_text (self->error, NULL);
  gtk_widget_set_visible (self->question, FALSE);
  if (had_focus)
    focus_start (self);
}

static GtkWidget *
new_label (const char *text, const char *css_class)
{
  GtkWidget *label = g_object_new (GTK_TYPE_LABEL, "label", text, "xalign", 0.0, "ellipsize",
                                   PANGO_ELLIPSIZE_END, "max-width-chars", 1, NULL);

  if (css_class != NULL)
    {
      gtk_widget_add_css_class (label, "caption");
      gtk_widget_add_css_class (label, css_class);
    }
  return label;
}

static GtkWidget *
name_button (GtkWidget *button, const char *format, const char *action, const char *name)
{
  g_autofree char *label = g_strdup_printf (format, name);

  sift_set_accessible_name (button, label);
  gtk_widget_add_css_class (button, "flat");
  gtk_actionable_set_action_target (GTK_ACTIONABLE (button), "s", name);
  gtk_actionable_set_action_name (GTK_ACTIONABLE (button), action);
  return button;
}

static GtkWidget *
new_apply_button (const char *name)
{
  g_autoptr (SiftFilter) filter = sift_saved_filters_load (name, NULL);
  g_autofree char *flags = filter != NULL ? sift_filter_to_string (filter) : g_strdup (_ ("Cannot be read"));
  g_autofree char *printable = sift_dup_printable (flags);
  g_autofree char *summary =
      g_utf8_substring (printable, 0, MIN (g_utf8_strlen (printable, -1), LONGEST_SUMMARY));
  g_autofree char *path = sift_saved_filters_dup_path (name);
  g_autofree char *shown_path = sift_dup_folder_label (path);
  g_autofree char *tooltip = g_strjoin ("\n", summary, shown_path, NULL);
  const char *caveat = filter != NULL ? sift_filter_get_caveat (filter) : NULL;
  GtkWidget *lines = gtk_box_new (GTK_ORIENTATION_VERTICAL, 0);
  GtkWidget *button =
      g_object_new (GTK_TYPE_BUTTON, "child", lines, "hexpand", TRUE, "tooltip-text", tooltip, NULL);

  gtk_box_append (GTK_BOX (lines), new_label (name, NULL));
  gtk_box_append (GTK_BOX (lines), new_label (summary, filter != NULL ? "dim-label" : "error"));
  if (caveat != NULL)
    gtk_box_append (GTK_BOX (lines), new_label (caveat, "warning"));
  gtk_accessible_update_property (GTK_ACCESSIBLE (button), GTK_ACCESSIBLE_PROPERTY_DESCRIPTION,
                                  caveat != NULL ? caveat : summary, -1);
  return name_button (button, _ ("Apply “%s”"), "saved.apply", name);
}

static void
show_list (SiftSavedPopover *self)
{
  g_auto (GStrv) names = sift_saved_filters_list ();

  sift_box_remove_all (self->list);
  for (char **name = names; *name != NULL; name++)
    {
      GtkWidget *row = gtk_box_new (GTK_ORIENTATION_HORIZONTAL, 0);
      GtkWidget *delete = g_object_new (GTK_TYPE_BUTTON, "icon-name", "user-trash-symbolic", "valign",
                                        GTK_ALIGN_CENTER, "tooltip-text", _ ("Delete"), NULL);

      gtk_box_append (GTK_BOX (row), new_apply_button (*name));
      gtk_box_append (GTK_BOX (row), name_button (delete, _ ("Delete “%s”"), "saved.delete", *name));
      gtk_box_append (self->list, row);
    }
  gtk_widget_set_visible (self->scroller, names[0] != NULL);
  gtk_widget_set_visible (self->empty, names[0] == NULL);
}

static void
ask (SiftSavedPopover *self, const char *name, gboolean asks_to_delete)
{
  g_autofree char *text = g_strdup_printf (asks_to_delete ? _ ("Delete “%s”?") : _ ("Replace “%s”?"), name);

  g_free (self->asked_about);
  self->asked_about = g_strdup (name);
  self->asks_to_delete = asks_to_delete;
  show_text (self->error, NULL);
  show_text (self->question_label, text);
  gtk_button_set_label (self->agree, asks_to_delete ? _ ("_Delete") : _ ("_Replace"));
  gtk_widget_set_visible (self->question, TRUE);
  gtk_widget_grab_focus (self->cancel);
}

static void
save (SiftSavedPopover *self, const char *name)
{
  g_autoptr (SiftFilter) filter = sift_ticks_prefer_names (sift_session_get_ticks (self->session));
  g_autoptr (GError) error = NULL;

  if (sift_saved_filters_save (name, filter, &error))
    gtk_editable_set_text (self->name, "");
  else
    show_text (self->error, error->message);
  show_list (self);
}

static void
on_save (SiftSavedPopover *self)
{
  g_autofree char *name = g_strstrip (g_strdup (gtk_editable_get_text (self->name)));

  if (sift_saved_filters_has (name))
    ask (self, name, FALSE);
  else
    save (self, name);
}

static void
on_agreed (SiftSavedPopover *self)
{
  g_autoptr (GError) error = NULL;

  hide_messages (self);
  if (!self->asks_to_delete)
    {
      save (self, self->asked_about);
      return;
    }
  if (!sift_saved_filters_delete (self->asked_about, &error))
    show_text (self->error, error->message);
  show_list (self);
  focus_start (self);
}

static void
on_delete (GtkWidget *widget, const char *action, GVariant *name)
{
  ask (SIFT_SAVED_POPOVER (widget), g_variant_get_string (name, NULL), TRUE);
}

static void
on_apply (GtkWidget *widget, const char *action, GVariant *name)
{
  SiftSavedPopover *self = SIFT_SAVED_POPOVER (widget);
  g_autoptr (GError) error = NULL;
  g_autoptr (SiftFilter) filter = sift_saved_filters_load (g_variant_get_string (name, NULL), &error);

  hide_messages (self);
  if (filter == NULL || !sift_filter_check (filter, sift_session_get_overview (self->session)->index, &error))
    {
      show_text (self->error, error->message);
      return;
    }
  gtk_popover_popdown (GTK_POPOVER (self));
  sift_session_set_filter (self->session, filter);
}

static void
show_filter (SiftSavedPopover *self)
{
  g_autoptr (SiftFilter) filter = sift_ticks_prefer_names (sift_session_get_ticks (self->session));

  gtk_widget_set_sensitive (self->form, sift_filter_get_n_terms (filter) > 0);
  show_text (self->caveat, sift_filter_get_caveat (filter));
  hide_messages (self);
}

static void
on_filter_changed (SiftSavedPopover *self)
{
  if (gtk_widget_get_visible (GTK_WIDGET (self)))
    show_filter (self);
}

static void
sift_saved_popover_show (GtkWidget *widget)
{
  SiftSavedPopover *self = SIFT_SAVED_POPOVER (widget);

  show_list (self);
  show_filter (self);
  GTK_WIDGET_CLASS (sift_saved_popover_parent_class)->show (widget);
}

static void
sift_saved_popover_dispose (GObject *object)
{
  gtk_widget_dispose_template (GTK_WIDGET (object), SIFT_TYPE_SAVED_POPOVER);
  g_clear_object (&SIFT_SAVED_POPOVER (object)->session);
  g_clear_pointer (&SIFT_SAVED_POPOVER (object)->asked_about, g_free);
  G_OBJECT_CLASS (sift_saved_popover_parent_class)->dispose (object);
}

static void
sift_saved_popover_class_init (SiftSavedPopoverClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = sift_saved_popover_dispose;
  widget_class->show = sift_saved_popover_show;

  gtk_widget_class_set_template_from_resource (widget_class, SIFT_RESOURCE ("bars/sift-saved-popover.ui"));
  gtk_widget_class_bind_template_child (widget_class, SiftSavedPopover, form);
  gtk_widget_class_bind_template_child (widget_class, SiftSavedPopover, name);
  gtk_widget_class_bind_template_child (widget_class, SiftSavedPopover, caveat);
  gtk_widget_class_bind_template_child (widget_class, SiftSavedPopover, error);
  gtk_widget_class_bind_template_child (widget_class, SiftSavedPopover, question);
  gtk_widget_class_bind_template_child (widget_class, SiftSavedPopover, question_label);
  gtk_widget_class_bind_template_child (widget_class, SiftSavedPopover, cancel);
  gtk_widget_class_bind_template_child (widget_class, SiftSavedPopover, agree);
  gtk_widget_class_bind_template_child (widget_class, SiftSavedPopover, empty);
  gtk_widget_class_bind_template_child (widget_class, SiftSavedPopover, scroller);
  gtk_widget_class_bind_template_child (widget_class, SiftSavedPopover, list);
  gtk_widget_class_bind_template_callback (widget_class, on_save);
  gtk_widget_class_bind_template_callback (widget_class, on_agreed);
  gtk_widget_class_bind_template_callback (widget_class, hide_messages);
  gtk_widget_class_install_action (widget_class, "saved.apply", "s", on_apply);
  gtk_widget_class_install_action (widget_class, "saved.delete", "s", on_delete);
}

static void
sift_saved_popover_init (SiftSavedPopover *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
  sift_compat_mend_popover (GTK_POPOVER (self));
}

GtkWidget *
sift_saved_popover_new (SiftSession *session)
{
  SiftSavedPopover *self = g_object_new (SIFT_TYPE_SAVED_POPOVER, NULL);

  self->session = g_object_ref (session);
  g_signal_connect_object (session, "filter-changed", G_CALLBACK (on_filter_changed), self,
                           G_CONNECT_SWAPPED);
  return GTK_WIDGET (self);
}
