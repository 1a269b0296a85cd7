/* A button for each level of a hierarchy, to change, move or remove it, and menus of presets and further
 * keys.
 *
 * The property "keys" is a list as for --sort. Keys that the recording has nothing for are passed over. */

#pragma once

#include <gtk/gtk.h>

#include "model/sift-keys.h"

#define SIFT_TYPE_KEY_PICKER (sift_key_picker_get_type ())
G_DECLARE_FINAL_TYPE (SiftKeyPicker, sift_key_picker, SIFT, KEY_PICKER, GtkBox)

/* @index must outlive it. */
SiftKeyPicker *sift_key_picker_new (const SiftIndex *index);
/* At least one SiftKey. */
GArray *sift_key_picker_dup_keys (SiftKeyPicker *self);
