/* Names as filters spell them: `*` and `?` are wildcards, and a backslash makes the next character literal.
 * GPatternSpec has no escapes, and fnmatch() depends on the locale and treats `[` as special. */

#pragma once

#include "util/sift-common.h"

/* An item that starts so is the path of a list. */
#define SIFT_LIST_FILE_PREFIX "file://"

/* Patterns and names are valid UTF-8. */
gboolean sift_pattern_matches (const char *pattern, const char *name);

/* Whether it matches some part of @name. */
gboolean sift_pattern_is_found_in (const char *pattern, const char *name);

/* For people: without its backslashes. */
char *sift_pattern_dup_readable (const char *pattern);
/* Cuts the spaces off @text, but for one after a backslash, and returns its new start. */
char *sift_pattern_strip (char *text);

/* The pattern that matches just @name. */
char *sift_pattern_escape (const char *name);

/* @pattern spelt so that it is one item in any list, and so that equal patterns are equal strings. */
char *sift_pattern_normalize (const char *pattern);

/* The items of a comma-separated @list, without the spaces around them and without empty ones.
 * Commas inside () or <> belong to the item, as do those between two slashes in a list of events. */
GStrv sift_pattern_split_list (const char *list, gboolean is_of_events);
