/* The search entry, the processes, and a section for each facet that the recording supports. Its property
 * "grouping" is "name", "parent" or "none". */

#pragma once

#include <gtk/gtk.h>

#include "app/session/sift-session.h"

#define SIFT_TYPE_SIDEBAR (sift_sidebar_get_type ())
G_DECLARE_FINAL_TYPE (SiftSidebar, sift_sidebar, SIFT, SIDEBAR, GtkBox)

/* Call it once, before the widget is shown. */
void sift_sidebar_attach (SiftSidebar *self, SiftSession *session);
void sift_sidebar_focus_search (SiftSidebar *self);
