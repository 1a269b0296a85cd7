/* An open recording file, and the two passes over it. Both take as long as the file is large, so the window
 * runs them on a worker. An import never changes, and any number of threads may use it at once. */

#pragma once

#include "model/sift-selection.h"
#include "model/sift-stack-set.h"
#include "perfdata/sift-perf-file.h"
#include "symbols/sift-symbol-paths.h"

typedef struct _SiftImport SiftImport;

/* The first pass: reads the index of a perf.data or .perfparser file ("-" is standard input).
 * It opens no binary. */
SiftImport *sift_import_open (const char *path, guint n_jobs, SiftProgress *progress, GError **error);
SiftImport *sift_import_ref (SiftImport *self);
void sift_import_unref (SiftImport *self);

SiftRecording *sift_import_get_recording (SiftImport *self);
const SiftSource *sift_import_get_source (SiftImport *self);
/* NULL for a .perfparser file. */
const SiftPerfFile *sift_import_get_perf_file (SiftImport *self);

/* The second pass: unwinds and names at least the rows and waits of @selection, and opens only the binaries
 * that they touch. An @n_jobs of 0 means one worker per CPU; it never changes the result. */
SiftStackSet *sift_import_build_stacks (SiftImport *self,
                                        const SiftSelection *selection,
                                        const SiftSymbolPaths *paths,
                                        guint n_jobs,
                                        SiftProgress *progress,
                                        GError **error);

/* For each of @rows, which are distinct, the fields of its tracepoint as facts (sift-facts.h), or NULL if it
 * has none. They are read from the file again. */
GPtrArray *sift_import_read_fields (SiftImport *self,
                                    const guint32 *rows,
                                    guint32 n_rows,
                                    SiftProgress *progress,
                                    GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (SiftImport, sift_import_unref)
