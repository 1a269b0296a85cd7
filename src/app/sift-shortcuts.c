#include "config.h"

#include "app/sift-shortcuts.h"

#include <glib/gi18n-lib.h>

#include "app/widgets/sift-compat.h"
#include "app/widgets/sift-widgets.h"

typedef struct
{
  const char *title;
  const char *keys;   /* alternatives, between spaces; NULL for the heading of a group */
  const char *action; /* NULL if a widget handles the keys itself */
} Shortcut;

static const Shortcut shortcuts[] = {
  { N_ ("Recordings") },
  { N_ ("Open"), "<Control>o", "win.open" },
  { N_ ("Open in a new window"), "<Control><Shift>o", "win.open-beside" },
  { N_ ("Reload"), "F5", "win.reload" },
  { N_ ("Record"), "<Control>r", "win.record" },
  { N_ ("Record again, and compare"), "<Control><Shift>r", "win.record-again" },
  { N_ ("Compare with another recording"), "<Control>k", "win.compare" },
  { N_ ("Use the selection as the baseline"), "<Control><Shift>k", "session.use-as-baseline" },
  { N_ ("Export"), "<Control>e", "win.export" },
  { N_ ("After an export, show it in its folder"), "<Alt>f" },
  { N_ ("After an export, open it in hotspot"), "<Alt>h" },
  { N_ ("Show the notices"), "<Control>m", "win.notices" },

  { N_ ("Filter") },
  { N_ ("Undo"), "<Control>z" },
  { N_ ("Redo"), "<Control><Shift>z" },
  { N_ ("Reset the filter"), "<Control><Shift>a", "session.reset-filter" },
  { N_ ("Save it, or apply a saved one"), "<Control>s" },
  { N_ ("Copy it, or the export, as a command line"), "<Control><Shift>c" },
  { N_ ("Clear the range of time, or cancel opening"), "Escape" },

  { N_ ("Sidebar") },
  { N_ ("Show or hide it"), "F9", "win.show-sidebar" },
  { N_ ("Search"), "<Control>f", "win.search" },
  { N_ ("In a search, make the matches the filter"), "Return" },
  { N_ ("In a search, go to the matches"), "Down" },
  { N_ ("Tick or untick"), "space" },
  { N_ ("Unfold or fold"), "Right Left" },
  { N_ ("Only this"), "Return" },
  { N_ ("Only this, with its children"), "<Shift>Return" },
  { N_ ("Exclude"), "Delete" },
  { N_ ("Remove a range of time"), "BackSpace" },
  { N_ ("Show a line’s menu"), "Menu <Shift>F10" },

  { N_ ("Results") },
  { N_ ("Summary"), "<Control>y", "win.view::summary" },
  { N_ ("Flame Graph"), "<Control>g", "win.view::flame-graph" },
  { N_ ("Top Down"), "<Control>d", "win.view::top-down" },
  { N_ ("Bottom Up"), "<Control>u", "win.view::bottom-up" },
  { N_ ("Callers"), "<Control>l", "win.view::callers" },
  { N_ ("Hierarchy"), "<Control>b", "win.view::hierarchy" },
  { N_ ("Samples"), "<Control>p", "win.view::samples" },
  { N_ ("Source"), "<Control>i", "win.view::source" },
  { N_ ("Search in the view"), "<Control><Shift>f", "win.search-view" },
  { N_ ("Go back or forward"), "<Alt>Left <Alt>Right" },
  { N_ ("Unfold or fold a row"), "Right Left" },
  { N_ ("Unfold the hottest path"), "h asterisk" },
  { N_ ("Copy the name"), "<Control>c" },
  { N_ ("Open the menu"), "Menu <Shift>F10" },

  { N_ ("In the Flame Graph") },
  { N_ ("Choose a neighbouring frame"), "Left Right Up Down" },
  { N_ ("Choose a frame farther away"), "Home End Page_Up Page_Down" },
  { N_ ("Follow the hottest path"), "h asterisk" },
  { N_ ("Widen the chosen frame"), "Return space" },
  { N_ ("Widen its caller instead"), "BackSpace" },
  { N_ ("Show the whole graph"), "Escape" },
  { N_ ("Go to the next or the previous match"), "n <Shift>n" },

  { N_ ("In the Source View") },
  { N_ ("Choose a function"), "f" },
  { N_ ("Go to the hottest line or instruction"), "h" },
  { N_ ("Go to the next hot one, or back"), "n p" },
  { N_ ("Follow the call or jump"), "Return" },
  { N_ ("Find the next match, or the one before"), "F3 <Shift>F3" },
  { N_ ("Open the line in the editor"), "e" },

  { N_ ("Timeline") },
  { N_ ("Go to the timeline"), "<Control>t", "win.focus-timeline" },
  { N_ ("Zoom in, from anywhere"), "<Control>plus", "session.zoom-in" },
  { N_ ("Zoom out, from anywhere"), "<Control>minus", "session.zoom-out" },
  { N_ ("Reset the zoom, from anywhere"), "<Control>0", "session.reset-zoom" },
  { N_ ("Zoom in"), "plus w" },
  { N_ ("Zoom out"), "minus s" },
  { N_ ("Reset the zoom"), "0" },
  { N_ ("Pan back"), "<Control>Left a" },
  { N_ ("Pan forward"), "<Control>Right d" },
  { N_ ("Zoom in on the range"), "z" },
  { N_ ("Start a range, or move it"), "Left Right" },
  { N_ ("Move the range’s end"), "<Shift>Left <Shift>Right" },
  { N_ ("Move its start"), "<Control><Shift>Left <Control><Shift>Right" },
  { N_ ("Choose a row"), "Up Down" },
  { N_ ("Choose one farther away"), "Page_Up Page_Down Home End" },
  { N_ ("Fold or unfold the row"), "Return space" },
  { N_ ("Describe the row"), "i" },
  { N_ ("Step through its samples and waits"), "comma period" },
  { N_ ("Open its menu"), "Menu <Shift>F10" },

  { N_ ("General") },
  { N_ ("Main menu"), "F10" },
  { N_ ("Preferences"), "<Control>comma", "win.preferences" },
  { N_ ("Keyboard shortcuts"), "<Control>question", "win.shortcuts" },
  { N_ ("Close the window"), "<Control>w", "window.close" },
  { N_ ("Quit"), "<Control>q", "app.quit" },
};

void
sift_shortcuts_install (GtkApplication *application)
{
  for (gsize i = 0; i < G_N_ELEMENTS (shortcuts); i++)
    if (shortcuts[i].action != NULL)
      gtk_application_set_accels_for_action (application, shortcuts[i].action,
                                             (const char *[]){ shortcuts[i].keys, NULL });
}

static GtkWidget *
new_row (const Shortcut *shortcut)
{
  GtkWidget *box = gtk_box_new (GTK_ORIENTATION_HORIZONTAL, 12);
  GtkWidget *row = g_object_new (ADW_TYPE_PREFERENCES_ROW, "child", box, "activatable", FALSE, NULL);
  g_auto (GStrv) keys = g_strsplit (shortcut->keys, " ", -1);
  g_autoptr (GString) name = g_string_new (_ (shortcut->title));

  for (char **key = keys; *key != NULL; key++)
    {
      GdkModifierType modifiers;
      guint keyval;
      g_autofree char *label = gtk_accelerator_parse (*key, &keyval, &modifiers)
                                   ? gtk_accelerator_get_label (keyval, modifiers)
                                   : g_strdup (*key);

      g_string_append_printf (name, key == keys ? ": %s" : " / %s", label);
    }
  sift_set_accessible_name (row, name->str);
  gtk_widget_add_css_class (row, "shortcut");
  gtk_box_append (GTK_BOX (box), g_object_new (GTK_TYPE_LABEL, "label", _ (shortcut->title), "hexpand", TRUE,
                                               "xalign", 0.0, "wrap", TRUE, NULL));
  gtk_box_append (GTK_BOX (box), sift_compat_keys_new (shortcut->keys));
  return row;
}

void
sift_show_shortcuts (GtkWindow *parent)
{
  AdwPreferencesPage *page = ADW_PREFERENCES_PAGE (adw_preferences_page_new ());
  AdwPreferencesGroup *group = NULL;

  for (gsize i = 0; i < G_N_ELEMENTS (shortcuts); i++)
    if (shortcuts[i].keys == NULL)
      adw_preferences_page_add (
          page, group = g_object_new (ADW_TYPE_PREFERENCES_GROUP, "title", _ (shortcuts[i].title), NULL));
    else
      adw_preferences_group_add (group, new_row (&shortcuts[i]));
  sift_compat_show_page (parent, _ ("Keyboard Shortcuts"), GTK_WIDGET (page), 620);
}
