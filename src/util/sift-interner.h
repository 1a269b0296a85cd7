/* Gives equal runs of bytes one id, counted from 0 in order of first sight. Strings, frames and stacks
 * are all kept this way. Keys never move and are aligned for any struct; a struct used as a key must
 * have no padding. Any number of threads may read while none adds. */

#pragma once

#include "util/sift-common.h"

/* A longer text is cut, and ends in an ellipsis. */
#define SIFT_MAX_NAME_SIZE (1 << 20)

typedef struct _SiftInterner SiftInterner;

SiftInterner *sift_interner_new (void);
void sift_interner_free (SiftInterner *self);

/* A key is new when its id equals the count from before the call. */
guint32 sift_interner_add (SiftInterner *self, gconstpointer key, gsize size);
/* The same for many keys, whose misses of the CPU's cache then overlap. It copies @key, and sets *@id by
 * the time that sift_interner_flush() returns. Nothing else may be added before that. */
void sift_interner_queue (SiftInterner *self, gconstpointer key, gsize size, guint32 *id);
void sift_interner_flush (SiftInterner *self);
/* SIFT_NONE if @key was never added. */
guint32 sift_interner_find (const SiftInterner *self, gconstpointer key, gsize size);
guint32 sift_interner_get_count (const SiftInterner *self);
/* The key is followed by a NUL that @size (optional) does not count. */
gconstpointer sift_interner_get (const SiftInterner *self, guint32 id, gsize *size);
/* A hint that these two ids are to be read. Each should come first as @later, and then as @soon. */
void sift_interner_prefetch (const SiftInterner *self, guint32 soon, guint32 later);

/* An interner of strings, in which id 0 is the empty one. */
SiftInterner *sift_interner_new_for_text (void);
/* Adds @text as valid UTF-8. NULL counts as empty, and a negative @length means "up to the NUL". */
guint32 sift_interner_add_text (SiftInterner *self, const char *text, gssize length);

static inline const char *
sift_interner_get_text (const SiftInterner *self, guint32 id)
{
  return sift_interner_get (self, id, NULL);
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC (SiftInterner, sift_interner_free)
