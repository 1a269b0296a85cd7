/* The lines of a list file or a filter file. */

#pragma once

#include "util/sift-common.h"

/* The path of the file @name, as a filter file in @folder or, if that is NULL, the command line means it. */
char *sift_filter_lines_find (const char *folder, const char *name);
/* Every line, without the spaces around it. A byte order mark does not count, nor the kind of line break, and
 * one after a backslash is a character of a name. */
GStrv sift_filter_lines_read (const char *path, GError **error);
/* Says in @error that it is about the line at @position, and returns FALSE. */
gboolean sift_filter_lines_blame (const char *path, guint position, GError **error);
