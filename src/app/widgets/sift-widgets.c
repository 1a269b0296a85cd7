#include "config.h"

#include "app/widgets/sift-widgets.h"

#include <glib/gi18n-lib.h>

#include "app/widgets/sift-compat.h"
#include "util/sift-text.h"

#define TOAST_KEY "sift-toast"

GdkRGBA
sift_get_process_color (GtkWidget *widget, guint32 number)
{
  /* From the GNOME palette: on light, and on dark. */
  static const char *const palette[][2] = {
    { "blue_3", "blue_2" },     { "orange_3", "orange_2" }, { "green_5", "green_3" },
    { "purple_3", "purple_1" }, { "yellow_5", "yellow_3" }, { "red_2", "red_1" },
    { "brown_2", "brown_1" },
  };
  gboolean is_dark = adw_style_manager_get_dark (adw_style_manager_get_default ());

  return sift_compat_get_named_color (widget, palette[number % G_N_ELEMENTS (palette)][is_dark]);
}

char *
sift_markup_from_text (const char *text)
{
  g_autofree char *valid = g_utf8_make_valid (text, -1);
  g_autofree char *escaped = g_markup_escape_text (valid, -1);
  g_autoptr (GRegex) flags = g_regex_new ("--[A-Za-z][A-Za-z-]*", 0, 0, NULL);

  return g_regex_replace (flags, escaped, -1, 0, "<span allow_breaks=\"false\">\\0</span>", 0, NULL);
}

void
sift_status_page_set_text (AdwStatusPage *page, const char *text)
{
  g_autofree char *markup = sift_markup_from_text (text);

  adw_status_page_set_description (page, markup);
}

void
sift_label_show_or_hide (GtkLabel *label, const char *text)
{
  gtk_label_set_label (label, text != NULL ? text : "");
  gtk_widget_set_visible (GTK_WIDGET (label), text != NULL);
}

void
sift_set_accessible_name (gpointer widget, const char *name)
{
  gtk_accessible_update_property (GTK_ACCESSIBLE (widget), GTK_ACCESSIBLE_PROPERTY_LABEL, name, -1);
}

void
sift_widget_set_css_class (GtkWidget *widget, const char *name, gboolean has_it)
{
  if (has_it)
    gtk_widget_add_css_class (widget, name);
  else
    gtk_widget_remove_css_class (widget, name);
}

void
sift_snapshot_append_text (GtkSnapshot *snapshot, PangoLayout *layout, GdkRGBA color, int x, int y)
{
  gtk_snapshot_save (snapshot);
  gtk_snapshot_translate (snapshot, &GRAPHENE_POINT_INIT ((float) x, (float) y));
  gtk_snapshot_append_layout (snapshot, layout, &color);
  gtk_snapshot_restore (snapshot);
}

void
sift_box_remove_all (GtkBox *box)
{
  GtkWidget *child;

  while ((child = gtk_widget_get_first_child (GTK_WIDGET (box))) != NULL)
    gtk_box_remove (box, child);
}

void
sift_list_box_remove_all (GtkListBox *list)
{
  GtkListBoxRow *row;

  while ((row = gtk_list_box_get_row_at_index (list, 0)) != NULL)
    gtk_list_box_remove (list, GTK_WIDGET (row));
}

void
sift_copy_command_line (GtkWidget *widget, const char *command)
{
  sift_copy_with_toast (widget, command, _ ("Command line copied"));
}

static void
forget_toast (GObject *overlay)
{
  g_object_set_data (overlay, TOAST_KEY, NULL);
}

/* There is no queue: an export's toast stays for a minute, and libadwaita 1.2 fails an assertion if one that
 * was pushed aside comes back too soon. */
void
sift_toast_offer_folder (AdwToast *toast, const char *path)
{
  /* Translators: keep F as the mnemonic; the list of shortcuts names it. */
  adw_toast_set_button_label (toast, _ ("Show in _Folder"));
  adw_toast_set_action_name (toast, "win.show-in-folder");
  adw_toast_set_action_target (toast, "^ay", path);
}

void
sift_show_toast (GtkWidget *widget, AdwToast *toast)
{
  GObject *overlay = G_OBJECT (gtk_widget_get_ancestor (widget, ADW_TYPE_TOAST_OVERLAY));

  if (g_object_get_data (overlay, TOAST_KEY) != NULL)
    adw_toast_dismiss (g_object_get_data (overlay, TOAST_KEY));
  if (toast == NULL)
    return;
  g_object_set_data (overlay, TOAST_KEY, toast);
  g_signal_connect_object (toast, "dismissed", G_CALLBACK (forget_toast), overlay, G_CONNECT_SWAPPED);
  adw_toast_overlay_add_toast (ADW_TOAST_OVERLAY (overlay), toast);
}

void
sift_copy_with_toast (GtkWidget *widget, const char *text, const char *title)
{
  AdwToast *toast = adw_toast_new (title);

  gdk_clipboard_set_text (gtk_widget_get_clipboard (widget), text);
  adw_toast_set_timeout (toast, 2);
  sift_show_toast (widget, toast);
}

char *
sift_dup_folder_label (const char *folder)
{
  const char *home = g_get_home_dir ();
  const char *rest = g_str_has_prefix (folder, home) ? folder + strlen (home) : NULL;
  g_autofree char *short_path = NULL;

  if (rest != NULL && (*rest == '\0' || *rest == '/'))
    short_path = g_strconcat ("~", rest, NULL);
  return sift_dup_printable (short_path != NULL ? short_path : folder);
}
