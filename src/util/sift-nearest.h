#pragma once

#include "util/sift-common.h"

/* Up to @n_wanted of @candidates that @typed may have been meant for, likeliest first. Both lists end in
 * NULL. Free the result with g_free(); its strings are lent. */
const char **sift_find_nearest (const char *typed, const char *const *candidates, guint n_wanted);
