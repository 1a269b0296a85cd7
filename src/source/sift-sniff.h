#pragma once

#include "source/sift-source.h"

/* How much of a file's start is looked at. */
#define SIFT_SNIFF_SIZE 4096

/* Tells the format of the file that begins with @start, or says what it is instead. */
gboolean sift_sniff (const char *name,
                     const guint8 *start,
                     gsize size,
                     SiftSourceFormat *format,
                     GError **error);
