#include "config.h"

#include "app/start/sift-recent-files.h"

#include <glib/gi18n-lib.h>

#include "app/preferences/sift-settings.h"
#include "app/widgets/sift-widgets.h"
#include "util/sift-text.h"

#define MOST_FILES 10
#define MOST_CHARACTERS 56

void
sift_recent_files_add (const char *path)
{
  g_autofree char *absolute = sift_dup_absolute_path (path);
  gboolean keeps_history;

  g_object_get (gtk_settings_get_default (), "gtk-recent-files-enabled", &keeps_history, NULL);
  if (keeps_history)
    sift_settings_add_path (SIFT_RECENT_FILES_KEY, absolute, MOST_FILES);
}

/* Most are called perf.data, so it is the folder that tells them apart. */
static GMenuItem *
new_item (const char *path)
{
  g_autofree char *whole = sift_dup_folder_label (path);
  glong n_cut = MAX (0, g_utf8_strlen (whole, -1) - MOST_CHARACTERS);
  g_autoptr (GString) label = g_string_new (n_cut > 0 ? "…" : "");
  GMenuItem *item;

  g_string_replace (g_string_append (label, g_utf8_offset_to_pointer (whole, n_cut)), "_", "__", 0);
  item = g_menu_item_new (label->str, NULL);
  g_menu_item_set_action_and_target (item, "win.open-path", "^ay", path);
  return item;
}

static void
fill_files (GMenuModel *menu)
{
  g_autoptr (GMenu) section = G_MENU (g_menu_model_get_item_link (menu, 0, G_MENU_LINK_SECTION));
  g_auto (GStrv) paths = sift_settings_dup_paths (SIFT_RECENT_FILES_KEY);

  g_menu_remove_all (section);
  for (char **path = paths; *path != NULL; path++)
    {
      g_autoptr (GMenuItem) item = new_item (*path);

      g_menu_append_item (section, item);
    }
}

GMenuModel *
sift_recent_files_menu_new (void)
{
  g_autoptr (GMenu) files = g_menu_new ();
  g_autoptr (GMenu) others = g_menu_new ();
  GMenu *menu = g_menu_new ();

  g_menu_append (others, _ ("Open the _Example"), "win.open-example");
  g_menu_append (others, _ ("_Clear Recent Files"), "app.clear-recent");
  g_menu_append_section (menu, NULL, G_MENU_MODEL (files));
  g_menu_append_section (menu, NULL, G_MENU_MODEL (others));
  /* Only while the menu lives. GTK keeps its sections for good, and fails if they change after that. */
  if (sift_settings_get_shared () != NULL)
    g_signal_connect_object (sift_settings_get_shared (), "changed::" SIFT_RECENT_FILES_KEY,
                             G_CALLBACK (fill_files), menu, G_CONNECT_SWAPPED);
  fill_files (G_MENU_MODEL (menu));
  return G_MENU_MODEL (menu);
}
