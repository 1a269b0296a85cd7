/* Writes a selection to a file, or its parts to a folder. It takes two steps, so that what is sure to fail
 * does so before any unwinding. Until the second has succeeded, an earlier file of that name is as it was,
 * and freeing the export leaves nothing behind. Both steps may block, so the window runs them on a worker. */

#pragma once

#include "export/sift-export-options.h"
#include "export/sift-export-result.h"
#include "model/sift-selection.h"
#include "model/sift-stack-set.h"
#include "perfdata/sift-perf-file.h"

typedef struct _SiftExport SiftExport;

/* Fails if @selection is empty, if @options do not fit the recording, or if @path ("-" is standard output)
 * cannot be written or is @source itself. @perf_file is NULL for a .perfparser file. With a NULL @path, the
 * bytes are only counted. */
SiftExport *sift_export_begin (const SiftSelection *selection,
                               const SiftSource *source,
                               const SiftPerfFile *perf_file,
                               const SiftExportOptions *options,
                               const char *path,
                               GError **error);
/* Whether the second step needs the stacks of the selection's rows and waits. */
gboolean sift_export_needs_stacks (const SiftExport *self);
/* @selection is the first step's, refined if it awaited stacks. */
gboolean sift_export_write (SiftExport *self,
                            SiftSelection *selection,
                            const SiftStackSet *stacks,
                            SiftProgress *progress,
                            SiftExportResult *result,
                            GError **error);
void sift_export_free (SiftExport *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (SiftExport, sift_export_free)
