/* Fits printable names into @width cells, at least 1, with "…" where something is left out. */

#pragma once

#include "util/sift-common.h"

/* Keeps both ends, as in "basic_s…:1234", or the end of a path. A library first loses its version. */
char *sift_shorten_name (const char *name, guint width);
/* Gives up what tells least first: nested template arguments, the return type or trait, parameters, the other
 * template arguments, and then the outer scopes. */
char *sift_shorten_function (const char *name, guint width);
/* The same, but a long name has its template arguments folded however much room there is. */
char *sift_fold_function (const char *name, guint width);
