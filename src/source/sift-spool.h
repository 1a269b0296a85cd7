#pragma once

#include "util/sift-progress.h"

/* Copies the stream @fd to a private temporary file that has no name, and returns that, or -1.
 * It stops early if the stream does not start like a recording, so that an endless one cannot fill the disk.
 */
int sift_spool (int fd, const char *name, SiftProgress *progress, GError **error);
