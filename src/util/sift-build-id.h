#pragma once

#include <string.h>

#include "util/sift-text.h"

/* perf keeps no more of a build id than this. */
#define SIFT_BUILD_ID_SIZE 20

/* Zero-filled after `size` bytes. A size of 0 means that there is none. */
typedef struct
{
  guint8 bytes[SIFT_BUILD_ID_SIZE];
  guint32 size;
} SiftBuildId;

static inline SiftBuildId
sift_build_id_make (gconstpointer bytes, gsize size)
{
  SiftBuildId id = { .size = bytes != NULL ? (guint32) MIN (size, SIFT_BUILD_ID_SIZE) : 0 };

  if (id.size > 0)
    memcpy (id.bytes, bytes, id.size);
  return id;
}

/* Sizes are left out, because old recordings pad a short id with zeros. */
static inline gboolean
sift_build_id_equal (const SiftBuildId *a, const SiftBuildId *b)
{
  return memcmp (a->bytes, b->bytes, SIFT_BUILD_ID_SIZE) == 0;
}

static inline char *
sift_build_id_to_string (const SiftBuildId *self)
{
  return sift_format_hex (self->bytes, self->size);
}
