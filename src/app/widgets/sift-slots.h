/* A list model whose items are mere places, for a list whose rows look up by position what they show.
 *
 * GTK rebuilds some 200 row widgets when their items change. Here only the length ever changes, and "changed"
 * tells the rows to look again. So they stay, and with them the scroll position and the focus. */

#pragma once

#include <gio/gio.h>

#define SIFT_TYPE_SLOTS (sift_slots_get_type ())
G_DECLARE_FINAL_TYPE (SiftSlots, sift_slots, SIFT, SLOTS, GObject)

/* Call it once the new content can be looked up. */
void sift_slots_refill (SiftSlots *self, guint length);
