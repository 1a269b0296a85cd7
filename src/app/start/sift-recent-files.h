/* The recordings that were opened lately, newest first. */

#pragma once

#include <gtk/gtk.h>

#define SIFT_RECENT_FILES_KEY "recent-files"

/* Unless the desktop is set to keep no history. */
void sift_recent_files_add (const char *path);
/* It follows the list. Its items call win.open-path and app.clear-recent. */
GMenuModel *sift_recent_files_menu_new (void);
