#include "config.h"

#include "app/preferences/sift-folder-group.h"

#include <glib/gi18n-lib.h>

#include "app/preferences/sift-preferences.h"
#include "app/preferences/sift-settings.h"
#include "app/widgets/sift-compat.h"
#include "app/widgets/sift-widgets.h"

#define ADDING_KEY "sift-adding"

struct _SiftFolderGroup
{
  AdwPreferencesGroup parent_instance;
  const SiftFolderPreference *preference;
  GtkListBox *list;
  GtkWidget *add_button;
};

G_DEFINE_FINAL_TYPE (SiftFolderGroup, sift_folder_group, ADW_TYPE_PREFERENCES_GROUP)

static AdwActionRow *
add_row (SiftFolderGroup *self, const char *title, const char *subtitle)
{
  AdwActionRow *row = g_object_new (ADW_TYPE_ACTION_ROW, "use-markup", FALSE, "title-lines", 2, NULL);

  adw_preferences_row_set_title (ADW_PREFERENCES_ROW (row), title);
  adw_action_row_set_subtitle (row, subtitle);
  gtk_list_box_append (self->list, GTK_WIDGET (row));
  return row;
}

static GtkWidget *
new_button (const char *icon, const char *name, const char *action)
{
  GtkWidget *button = g_object_new (GTK_TYPE_BUTTON, "icon-name", icon, "has-frame", FALSE, "valign",
                                    GTK_ALIGN_CENTER, "tooltip-text", name, "action-name", action, NULL);

  sift_set_accessible_name (button, name);
  return button;
}

static void
list_stored (SiftFolderGroup *self)
{
  g_auto (GStrv) folders = sift_settings_dup_paths (self->preference->key);

  sift_list_box_remove_all (self->list);
  for (char **folder = folders; *folder != NULL; folder++)
    {
      g_autofree char *label = sift_dup_folder_label (*folder);
      g_autofree char *name = g_strdup_printf (_ ("Remove %s"), label);
      GtkWidget *button = new_button ("window-close-symbolic", name, NULL);

      gtk_actionable_set_action_target (GTK_ACTIONABLE (button), "^ay", *folder);
      gtk_actionable_set_action_name (GTK_ACTIONABLE (button), "folders.remove");
      adw_action_row_add_suffix (
          add_row (self, label, g_file_test (*folder, G_FILE_TEST_IS_DIR) ? "" : _ ("Not there now")),
          button);
    }
  if (folders[0] == NULL)
    gtk_widget_set_sensitive (GTK_WIDGET (add_row (self, C_ ("folders", "None"), "")), FALSE);
}

static void
list_given (SiftFolderGroup *self, char *const *folders)
{
  /* Translators: a flag, such as --sysroot */
  g_autofree char *reason = g_strdup_printf (_ ("Set by %s for this run"), self->preference->flag);

  for (; *folders != NULL; folders++)
    {
      g_autofree char *label = sift_dup_folder_label (*folders);

      add_row (self, label, reason);
    }
  gtk_widget_action_set_enabled (GTK_WIDGET (self), "folders.add", FALSE);
}

static void
on_folder_chosen (GtkWindow *window, GListModel *files)
{
  const SiftFolderPreference *preference = g_object_get_data (G_OBJECT (window), ADDING_KEY);
  g_autoptr (GFile) folder = g_list_model_get_item (files, 0);
  const char *path = g_file_peek_path (folder);
  g_autoptr (GError) error = NULL;

  if (path != NULL && (preference->most == 1 || sift_check_listable (path, &error)))
    sift_settings_add_path (preference->key, path, preference->most);
  else
    sift_compat_alert (window, _ ("Cannot Use That Folder"),
                       error != NULL ? error->message
                                     : _ ("That place is not on this computer; choose a local folder"));
}

static void
on_add (GtkWidget *widget, const char *action, GVariant *parameter)
{
  const SiftFolderPreference *preference = SIFT_FOLDER_GROUP (widget)->preference;
  GtkWindow *window = GTK_WINDOW (gtk_widget_get_root (widget));

  g_object_set_data (G_OBJECT (window), ADDING_KEY, (gpointer) preference);
  sift_compat_choose_folder (window, _ (preference->add_label), on_folder_chosen);
}

static void
on_remove (GtkWidget *widget, const char *action, GVariant *folder)
{
  SiftFolderGroup *self = SIFT_FOLDER_GROUP (widget);
  g_autofree char *path = g_variant_dup_bytestring (folder, NULL);

  gtk_widget_grab_focus (self->add_button);
  sift_settings_remove_path (self->preference->key, path);
}

static void
sift_folder_group_class_init (SiftFolderGroupClass *klass)
{
  gtk_widget_class_install_action (GTK_WIDGET_CLASS (klass), "folders.add", NULL, on_add);
  gtk_widget_class_install_action (GTK_WIDGET_CLASS (klass), "folders.remove", "ay", on_remove);
}

static void
sift_folder_group_init (SiftFolderGroup *self)
{
  self->list = g_object_new (GTK_TYPE_LIST_BOX, "selection-mode", GTK_SELECTION_NONE, NULL);
  gtk_widget_add_css_class (GTK_WIDGET (self->list), "boxed-list");
  adw_preferences_group_add (ADW_PREFERENCES_GROUP (self), GTK_WIDGET (self->list));
}

AdwPreferencesGroup *
sift_folder_group_new (const SiftFolderPreference *preference, char *const *given)
{
  SiftFolderGroup *self = g_object_new (SIFT_TYPE_FOLDER_GROUP, "title", _ (preference->title), "description",
                                        _ (preference->description), NULL);
  g_autofree char *signal = g_strconcat ("changed::", preference->key, NULL);

  self->preference = preference;
  self->add_button = new_button (preference->most == 1 ? "folder-open-symbolic" : "list-add-symbolic",
                                 _ (preference->add_label), "folders.add");
  adw_preferences_group_set_header_suffix (ADW_PREFERENCES_GROUP (self), self->add_button);
  sift_set_accessible_name (self->list, _ (preference->title));
  if (given != NULL)
    {
      list_given (self, given);
      return ADW_PREFERENCES_GROUP (self);
    }
  g_signal_connect_object (sift_settings_get_shared (), signal, G_CALLBACK (list_stored), self,
                           G_CONNECT_SWAPPED);
  list_stored (self);
  return ADW_PREFERENCES_GROUP (self);
}
