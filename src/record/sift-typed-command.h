/* A command as people type it, which no shell will see. */

#pragma once

#include "util/sift-common.h"

/* Splits @text as a shell does, and reads quotes, backslashes and "~". Whatever else a shell would expand or
 * act on is an error, rather than a word that the user did not mean. Blank text has no words. */
GStrv sift_split_command (const char *text, GError **error);
/* How many of the first @words are like "NAME=value". */
guint sift_count_assignments (char **words);
/* The file that @words would run from @folder. */
char *sift_find_program (char **words, const char *folder, GError **error);
/* @text, which may start with "~" or be empty, as a path from the root. */
char *sift_dup_typed_folder (const char *text);
