#pragma once

#include <gtk/gtk.h>

#include "app/session/sift-session.h"

/* Makes @button, which is in a result view, show and change what call trees are grouped by. */
void sift_group_button_attach (GtkMenuButton *button, SiftSession *session);
