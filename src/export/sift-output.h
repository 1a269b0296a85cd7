/* A file that appears whole or not at all. Bytes go to a hidden file beside the target, which takes the
 * target's name when it is committed. Standard output, pipes and devices are written directly. */

#pragma once

#include "source/sift-source.h"

typedef struct _SiftOutput SiftOutput;

/* It refuses to replace @source, and is as private as that is. */
SiftOutput *sift_output_open (const char *path, const SiftSource *source, GError **error);
/* Removes what was not committed. */
void sift_output_free (SiftOutput *self);

/* Append to this, and call sift_output_drain() often. */
GString *sift_output_get_buffer (SiftOutput *self);
/* Writes the buffer out if it is full. */
gboolean sift_output_drain (SiftOutput *self, GCancellable *cancellable, GError **error);
gboolean sift_output_commit (SiftOutput *self, GCancellable *cancellable, GError **error);
guint64 sift_output_get_size (const SiftOutput *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (SiftOutput, sift_output_free)
