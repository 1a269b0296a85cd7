/* Says what the results are compared with and what came of it, and has the comparison's controls. It is
 * hidden while there is no baseline. */

#pragma once

#include <gtk/gtk.h>

#include "app/session/sift-session.h"

#define SIFT_TYPE_COMPARE_BAR (sift_compare_bar_get_type ())
G_DECLARE_FINAL_TYPE (SiftCompareBar, sift_compare_bar, SIFT, COMPARE_BAR, GtkBox)

SiftCompareBar *sift_compare_bar_new (SiftSession *session);
