/* Writes a selection to a file. It takes two steps, so that what is sure to fail does so before any
 * unwinding. Until the second has succeeded, an earlier file of that name is as it was, and freeing the
 * export leaves nothing behind. Both steps may block, so the window runs them on a worker. */

#pragma once

#include "model/sift-selection.h"
#include "model/sift-stack-set.h"
#include "source/sift-source.h"

typedef struct _SiftExport SiftExport;

typedef struct
{
  guint32 n_samples;
  guint32 n_processes;
  guint64 n_bytes;
  guint32 n_waits;
  guint32 n_omitted_waits; /* that have no stack, and that hotspot would have given a wrong one */
} SiftExportResult;

/* Fails if @selection is empty, or if @path ("-" is standard output) cannot be written or is @source itself.
 */
SiftExport *sift_export_begin (SiftSelection *selection,
                               const SiftSource *source,
                               const char *path,
                               GError **error);
/* @stacks must hold every selected row and wait. */
gboolean sift_export_write (SiftExport *self,
                            const SiftStackSet *stacks,
                            SiftProgress *progress,
                            SiftExportResult *result,
                            GError **error);
void sift_export_free (SiftExport *self);

/* "Wrote 12,345 samples of 1 process to “myApp.perfparser” (420 kB)", with @name as the place. */
char *sift_export_result_describe (const SiftExportResult *self, const char *name);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (SiftExport, sift_export_free)
