/* Saves a session's filter, and lists, applies and deletes saved ones. Questions and errors stay in the
 * popover. */

#pragma once

#include <gtk/gtk.h>

#include "app/session/sift-session.h"

#define SIFT_TYPE_SAVED_POPOVER (sift_saved_popover_get_type ())
G_DECLARE_FINAL_TYPE (SiftSavedPopover, sift_saved_popover, SIFT, SAVED_POPOVER, GtkPopover)

GtkWidget *sift_saved_popover_new (SiftSession *session);
