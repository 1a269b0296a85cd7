/* A row with a button that removes each term of a session's filter, as far as they fit. */

#pragma once

#include <gtk/gtk.h>

#include "app/session/sift-session.h"

#define SIFT_TYPE_CHIPS (sift_chips_get_type ())
G_DECLARE_FINAL_TYPE (SiftChips, sift_chips, SIFT, CHIPS, GtkWidget)

/* Call it once, before the widget is shown. */
void sift_chips_attach (SiftChips *self, SiftSession *session);
