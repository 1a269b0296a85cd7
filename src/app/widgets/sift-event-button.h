/* The chooser of the event that costs are of, which may be a kind of wait. It uses the action
 * "session.event". */

#pragma once

#include <gtk/gtk.h>

#include "app/session/sift-session.h"

/* Makes @button show and choose the event of @session. The menu goes on with the sections of @more, unless
 * that is NULL. Its accessible name is @name_format, which has a %s for the event; NULL stands for "Event:
 * %s". Its label gives way where room is short, and fills the button if that expands. */
void sift_event_button_attach (GtkMenuButton *button,
                               SiftSession *session,
                               GMenuModel *more,
                               const char *name_format);
