/* The program's own files, whether it runs from the build folder or is installed anywhere. */

#pragma once

#include "util/sift-common.h"

/* The path of @name in the first of two folders that has it, or NULL. They count from the program's. */
char *sift_find_nearby (const char *name, const char *in_build, const char *in_installation);
