/* The filter as chips and as a list, with what can be done to all of it: clear, undo, copy and save. */

#pragma once

#include <gtk/gtk.h>

#include "app/session/sift-session.h"

#define SIFT_TYPE_FILTER_BAR (sift_filter_bar_get_type ())
G_DECLARE_FINAL_TYPE (SiftFilterBar, sift_filter_bar, SIFT, FILTER_BAR, GtkBox)

/* Call it once, before the widget is shown. */
void sift_filter_bar_attach (SiftFilterBar *self, SiftSession *session);
