#pragma once

#include "export/sift-export-options.h"

/* The path of the hotspot that is installed, if it opens what was written to @path with @options; else NULL.
 * It runs the program to learn its version, which can take seconds. */
char *sift_hotspot_find_reader (const SiftExportOptions *options, const char *path);
