/* One table of all keys, which gives the accelerators and the Keyboard Shortcuts window. */

#pragma once

#include <gtk/gtk.h>

void sift_shortcuts_install (GtkApplication *application);
void sift_show_shortcuts (GtkWindow *parent);
