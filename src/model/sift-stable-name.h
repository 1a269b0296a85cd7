/* Names without the ends that change from one build or run to the next. Each function gives the length of
 * what is left. */

#pragma once

#include "model/sift-keys.h"

/* "work" of "work.constprop.0.cold", and "f(int)" of "f(int) [clone .isra.0]". */
gsize sift_stable_function_length (const char *name);
/* Of a file name: "libz.so.1" of "libz.so.1.2.13", "app" of "app (deleted)", "perf-" of "perf-4711.map". */
gsize sift_stable_binary_length (const char *name);
/* Of any name of a key of @type. */
gsize sift_stable_name_length (SiftKeyType type, const char *name);

gboolean sift_stable_names_are_equal (SiftKeyType type, const char *a, const char *b);
