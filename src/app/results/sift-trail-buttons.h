/* Back and Forward. */

#pragma once

#include <gtk/gtk.h>

#include "app/session/sift-trail.h"

/* @direction is -1 or 1. */
typedef void (*SiftStepFunc) (gpointer view, int direction);

/* Two buttons to put into @view. Alt+Left, Alt+Right and the mouse's side buttons press them from anywhere in
 * it. */
GtkWidget *sift_trail_buttons_new (GtkWidget *view, SiftStepFunc step);
void sift_trail_buttons_update (GtkWidget *buttons, const SiftTrail *trail);
