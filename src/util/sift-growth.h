/* How much packed bytes may unpack to. A few kilobytes can stand for terabytes, while the best real case,
 * idle threads with the largest stack dumps, stays well below this. */

#pragma once

#include "util/sift-common.h"

/* Fails, naming the limit, if the first @n_packed bytes of the file @name gave too many. */
gboolean sift_growth_check (const char *name, guint64 n_packed, guint64 n_unpacked, GError **error);
