/* A filter as flags, on a command line or in a file. */

#pragma once

#include "model/sift-filter.h"

#define SIFT_FILTER_FILE_FLAG "filter-file"

/* The flag without its dashes, as a string that lasts, or NULL if there is no such flag. */
const char *sift_filter_get_flag (SiftKey key, SiftSense sense);
/* Adds what --@flag says with @value, which is NULL if it has none. On failure it may have added a part. */
gboolean sift_filter_add_flag (SiftFilter *self, const char *flag, const char *value, GError **error);

/* As arguments like "--pid=7,9" that parse back to an equal filter. One a line, they are a filter file. */
GStrv sift_filter_to_arguments (SiftFilter *self);
/* The same as one line, quoted for a shell. Empty if there are no terms. */
char *sift_filter_to_string (SiftFilter *self);
