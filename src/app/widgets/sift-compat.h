/* All that differs between the oldest GTK and libadwaita that we build with and the newest. */

#pragma once

#include <adwaita.h>

/* The colour of @widget's text, and one of the theme's named colours. */
GdkRGBA sift_compat_get_text_color (GtkWidget *widget);
GdkRGBA sift_compat_get_named_color (GtkWidget *widget, const char *name);

/* These callbacks run only if the user agrees while @parent is still open. */
typedef void (*SiftFilesFunc) (GtkWindow *parent, GListModel *files);
typedef void (*SiftAgreeFunc) (GtkWindow *parent);

void sift_compat_choose_recordings (GtkWindow *parent, SiftFilesFunc on_chosen);
/* The chooser asks before it picks a file that exists. @folder may be NULL. */
void sift_compat_choose_target (GtkWindow *parent,
                                const char *folder,
                                const char *name,
                                SiftFilesFunc on_chosen);
void sift_compat_choose_file (GtkWindow *parent, const char *title, SiftFilesFunc on_chosen);
void sift_compat_choose_folder (GtkWindow *parent, const char *title, SiftFilesFunc on_chosen);
/* In the file manager. */
void sift_compat_open_folder (GFile *folder);

/* @heading and @body are plain text. */
void sift_compat_alert (GtkWindow *parent, const char *heading, const char *body);
void sift_compat_ask (GtkWindow *parent,
                      const char *heading,
                      const char *body,
                      const char *safe_label,
                      const char *destructive_label,
                      SiftAgreeFunc on_agreed);
void sift_compat_show_about (GtkWindow *parent);
/* A dialog with nothing but @page, which scrolls. */
void sift_compat_show_page (GtkWindow *parent, const char *title, GtkWidget *page, int width);

/* Key caps for @accelerators, which are alternatives between spaces. */
GtkWidget *sift_compat_keys_new (const char *accelerators);
/* Gives its arrow the name of its tooltip, which libadwaita 1.2 does not, and mends its menu. */
void sift_compat_name_split_button (AdwSplitButton *button);

/* Lets the child of a GtkMenuButton have all its width. */
void sift_compat_fill_menu_button (GtkWidget *button);
/* For every popover that takes the pointer. In GTK 4.8 it can swallow a click after it has closed. */
void sift_compat_mend_popover (GtkPopover *popover);
/* The same for every GtkPopoverMenu, whose items also have no accessible name in GTK 4.22. */
void sift_compat_mend_menu (GtkWidget *menu);
/* Pops up a GtkPopoverMenu with new items, at a place in its parent. */
void sift_compat_show_menu (GtkWidget *menu, GMenuModel *model, GdkRectangle place);
/* Names the button inside a GtkMenuButton too, which is what screen readers reach in GTK 4.8. */
void sift_compat_name_menu_button (GtkWidget *button, const char *name);
/* Lets the pointer through all tooltips. On X11, one that a quick hand lands on swallows the click. */
void sift_compat_mend_tooltips (void);
/* Keeps screen readers out of the pages that @stack is not showing, which GTK 4.8 does not. */
void sift_compat_hide_idle_pages (GtkStack *stack);
