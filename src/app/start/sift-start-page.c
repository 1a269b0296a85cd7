#include "app/start/sift-start-page.h"

#include "app/preferences/sift-settings.h"
#include "app/start/sift-recent-files.h"
#include "app/widgets/sift-widgets.h"
#include "util/sift-text.h"

#define MOST_ROWS 4

struct _SiftStartPage
{
  GtkBox parent_instance;
  GtkWidget *status;
  GtkWidget *recent_group;
  GtkListBox *recent_list;
};

G_DEFINE_FINAL_TYPE (SiftStartPage, sift_start_page, GTK_TYPE_BOX)

static GtkWidget *
new_row (const char *path)
{
  g_autofree char *name = sift_dup_printable (sift_path_get_name (path));
  g_autofree char *folder = g_path_get_dirname (path);
  g_autofree char *place = sift_dup_folder_label (folder);
  g_autofree char *whole = sift_dup_printable (path);
  GtkWidget *box = gtk_box_new (GTK_ORIENTATION_HORIZONTAL, 18);
  GtkWidget *place_label = g_object_new (GTK_TYPE_LABEL, "label", place, "hexpand", TRUE, "xalign", 1.0,
                                         "ellipsize", PANGO_ELLIPSIZE_START, NULL);
  GtkWidget *row = g_object_new (GTK_TYPE_LIST_BOX_ROW, "child", box, "tooltip-text", whole, NULL);

  gtk_widget_add_css_class (place_label, "dim-label");
  gtk_box_append (GTK_BOX (box),
                  g_object_new (GTK_TYPE_LABEL, "label", name, "ellipsize", PANGO_ELLIPSIZE_MIDDLE, NULL));
  gtk_box_append (GTK_BOX (box), place_label);
  sift_set_accessible_name (row, whole);
  gtk_actionable_set_action_target (GTK_ACTIONABLE (row), "^ay", path);
  gtk_actionable_set_action_name (GTK_ACTIONABLE (row), "win.open-path");
  return row;
}

static void
list_recent_files (SiftStartPage *self)
{
  g_auto (GStrv) paths = sift_settings_dup_paths (SIFT_RECENT_FILES_KEY);

  sift_list_box_remove_all (self->recent_list);
  for (guint i = 0; paths[i] != NULL && i < MOST_ROWS; i++)
    gtk_list_box_append (self->recent_list, new_row (paths[i]));
  gtk_widget_set_visible (self->recent_group, paths[0] != NULL);
  sift_widget_set_css_class (self->status, "has-recent", paths[0] != NULL);
}

static void
sift_start_page_dispose (GObject *object)
{
  gtk_widget_dispose_template (GTK_WIDGET (object), SIFT_TYPE_START_PAGE);
  G_OBJECT_CLASS (sift_start_page_parent_class)->dispose (object);
}

static void
sift_start_page_class_init (SiftStartPageClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = sift_start_page_dispose;

  gtk_widget_class_set_css_name (widget_class, "startpage");
  gtk_widget_class_set_template_from_resource (widget_class, SIFT_RESOURCE ("start/sift-start-page.ui"));
  gtk_widget_class_bind_template_child (widget_class, SiftStartPage, status);
  gtk_widget_class_bind_template_child (widget_class, SiftStartPage, recent_group);
  gtk_widget_class_bind_template_child (widget_class, SiftStartPage, recent_list);
}

static void
sift_start_page_init (SiftStartPage *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
  if (sift_settings_get_shared () != NULL)
    g_signal_connect_object (sift_settings_get_shared (), "changed::" SIFT_RECENT_FILES_KEY,
                             G_CALLBACK (list_recent_files), self, G_CONNECT_SWAPPED);
  list_recent_files (self);
}
