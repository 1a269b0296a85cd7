/* A file that appears whole or not at all. Bytes go to a hidden file beside the target, which takes the
 * target's name when it is committed. Standard output, pipes and devices are written directly. */

#pragma once

#include "source/sift-source.h"

typedef struct _SiftOutput SiftOutput;

typedef enum
{
  SIFT_OUTPUT_TEXT = 1 << 0,   /* it may go to a terminal */
  SIFT_OUTPUT_PACKED = 1 << 1, /* with zstd */
} SiftOutputFlags;

/* It refuses to replace @source, and is as private as that is. */
SiftOutput *sift_output_open (const char *path,
                              const SiftSource *source,
                              SiftOutputFlags flags,
                              GError **error);
/* The same for what is made of two recordings. */
SiftOutput *sift_output_open_for_both (const char *path,
                                       const SiftSource *first,
                                       const SiftSource *second,
                                       SiftOutputFlags flags,
                                       GError **error);
/* A new file in a folder that is itself a draft. Messages call it @name. */
SiftOutput *sift_output_open_draft (const char *path,
                                    const char *name,
                                    const SiftSource *source,
                                    SiftOutputFlags flags,
                                    GError **error);
/* Removes what was not committed. */
void sift_output_free (SiftOutput *self);

/* Append to this, and call sift_output_drain() often. */
GString *sift_output_get_buffer (SiftOutput *self);
/* Writes the buffer out if it is full. */
gboolean sift_output_drain (SiftOutput *self, GCancellable *cancellable, GError **error);
/* The hidden file, for a library that opens it itself; NULL if bytes go directly to a pipe or the like. */
const char *sift_output_get_draft_path (const SiftOutput *self);
/* Overwrites bytes that were appended earlier. It needs a draft path, and an output that is not packed. */
gboolean sift_output_patch (SiftOutput *self,
                            guint64 offset,
                            gconstpointer bytes,
                            gsize size,
                            GError **error);
/* The date that the file gets when it is committed. */
void sift_output_set_modified (SiftOutput *self, struct timespec modified);
/* Sets @error to say that it cannot be written for @reason, and returns FALSE. */
gboolean sift_output_fail (const SiftOutput *self, const char *reason, GError **error);
gboolean sift_output_commit (SiftOutput *self, GCancellable *cancellable, GError **error);
/* Once it is committed, the size of the file. Before, and if it is not packed, the bytes appended so far. */
guint64 sift_output_get_size (const SiftOutput *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (SiftOutput, sift_output_free)
