/* Knows a file by its content. */

#pragma once

#include "util/sift-common.h"

/* How much of a file's start is looked at. */
#define SIFT_SNIFF_SIZE 4096

typedef enum
{
  SIFT_FORMAT_FOREIGN,
  SIFT_FORMAT_PERF_DATA,
  SIFT_FORMAT_PERFPARSER,
  SIFT_FORMAT_PACKED, /* compressed, or an archive */
} SiftSourceFormat;

SiftSourceFormat sift_sniff (const guint8 *start, gsize size);

/* For a foreign file: sets @error to what it is and what to do instead, and returns FALSE. */
gboolean sift_sniff_refuse (const char *name, const guint8 *start, gsize size, GError **error);
