#pragma once

#include "util/sift-common.h"

/* Appends a space and @word, quoted for a shell if it has to be. Bytes that could not be shown, or would not
 * survive the clipboard, are written as in $'\351'. */
void sift_shell_add_word (GString *line, const char *word);
