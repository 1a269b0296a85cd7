/* Opening a source file in the user's editor. */

#pragma once

#include "analysis/sift-function-key.h"

/* The arguments of @command, which is quoted as for a shell but never run by one. In each, "%f" is @path,
 * "%l" is @line and "%%" is "%". Without a "%f", @path comes last. */
GStrv sift_editor_command_expand (const char *command, const char *path, guint32 line, GError **error);

/* The file that has @function's line *@line, or NULL if none is known. If that is 0, it becomes the first. */
const char *sift_editor_find_file (const SiftFunctionKey *function,
                                   const SiftIndex *index,
                                   const SiftStackSet *stacks,
                                   guint32 *line);
