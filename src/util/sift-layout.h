/* Reads plain binary data into facts (sift-facts.h), by a layout that names its parts:
 *
 *   u  a u32      i  an s32      t  a u64      s  a string      h  bytes, as hexadecimal text
 *   [X]  a u32 count, and that many X          {a:X b:Y}  X and then Y, under these names
 *
 * Strings and bytes follow a u32 length, and a length of all ones is none. A name of "-" is read and dropped.
 * The outermost braces are left out, as in "host:s cpus:[{id:u model:s}]". */

#pragma once

#include "util/sift-cursor.h"

/* Adds the members that are all there. */
void sift_layout_read (GVariantBuilder *facts, const char *layout, SiftCursor *cursor);
/* A floating list of @n_items, for data that has its count elsewhere. */
GVariant *sift_layout_read_items (const char *item_layout, SiftCursor *cursor, guint64 n_items);
/* One "h", as it is. */
SiftCursor sift_layout_read_bytes (SiftCursor *cursor);

/* Steps over the layout of one value. */
const char *sift_layout_skip (const char *layout);
/* Steps over "name:", and returns the name. */
char *sift_layout_take_name (const char **layout);
