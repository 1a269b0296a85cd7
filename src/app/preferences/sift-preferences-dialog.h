#pragma once

#include <gtk/gtk.h>

#include "symbols/sift-symbol-paths.h"

/* There must be shared settings. What @flags sets is shown, and cannot be changed. */
void sift_show_preferences (GtkWindow *parent, const SiftSymbolPaths *flags);
