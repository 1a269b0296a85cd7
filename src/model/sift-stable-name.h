/* Names without what changes from one build or run to the next. */

#pragma once

#include "model/sift-keys.h"

/* The length of "work" in "work.constprop.0.cold", and of "f(int)" in "f(int) [clone .isra.0]". */
gsize sift_measure_origin (const char *name);

/* For a key of @type. A function loses its clone suffixes, the lines of its lambdas, and a script's tier and
 * position. Of binaries' file names, "libz.so.1.2.13" is "libz.so.1", "app (deleted)" is "app" and
 * "perf-4711.map" is "perf-". */
char *sift_stable_name_dup (SiftKeyType type, const char *name);
/* Lends the part of such a name that it is matched by. An inlined template may lack its return type. */
const char *sift_stable_name_get_key (SiftKeyType type, const char *stable_name);

gboolean sift_stable_names_are_equal (SiftKeyType type, const char *a, const char *b);
