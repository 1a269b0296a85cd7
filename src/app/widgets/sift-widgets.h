/* Small things that several parts of the window need. */

#pragma once

#include <adwaita.h>

#define SIFT_RESOURCE(path) "/io/github/perfsift/Perfsift/" path

/* The colour for a process whose number in SiftOverview.colors is @number. */
GdkRGBA sift_get_process_color (GtkWidget *widget, guint32 number);

static inline GdkRGBA
sift_fade (GdkRGBA color, float opacity)
{
  color.alpha *= opacity;
  return color;
}

/* Plain @text as new markup, in which no line ends amid a flag. */
char *sift_markup_from_text (const char *text);
/* Sets the description, which libadwaita reads as markup, to plain @text. */
void sift_status_page_set_text (AdwStatusPage *page, const char *text);
/* Shows @label with @text, or hides it if that is NULL. */
void sift_label_show_or_hide (GtkLabel *label, const char *text);
void sift_set_accessible_name (gpointer widget, const char *name);
void sift_widget_set_css_class (GtkWidget *widget, const char *name, gboolean has_it);
void sift_snapshot_append_text (GtkSnapshot *snapshot, PangoLayout *layout, GdkRGBA color, int x, int y);
void sift_box_remove_all (GtkBox *box);
void sift_list_box_remove_all (GtkListBox *list);
/* These say so in a toast, so @widget must be inside an AdwToastOverlay. */
void sift_copy_with_toast (GtkWidget *widget, const char *text, const char *title);
void sift_copy_command_line (GtkWidget *widget, const char *command);
/* @folder as printable text, with "~" for the home folder. */
char *sift_dup_folder_label (const char *folder);
/* Gives @toast a button that shows @path in its folder. */
void sift_toast_offer_folder (AdwToast *toast, const char *path);
/* Takes @toast, or NULL, and shows it in place of the last one in the AdwToastOverlay at or above @widget. */
void sift_show_toast (GtkWidget *widget, AdwToast *toast);
