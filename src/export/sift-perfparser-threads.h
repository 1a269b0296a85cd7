/* The starts, renames and ends of the threads in one .perfparser export, written in step with its samples.
 *
 * A thread is in it if it has a selected sample, or is the main thread of one that has, because hotspot names
 * a process after that. Whatever happened outside the exported time is moved to its edge. */

#pragma once

#include "export/sift-perfparser-tables.h"
#include "model/sift-selection.h"
#include "perfparser/sift-perfparser-event.h"

typedef struct _SiftPerfparserThreads SiftPerfparserThreads;

/* @selection has rows. It appends to @out. */
SiftPerfparserThreads *sift_perfparser_threads_new (const SiftSelection *selection,
                                                    SiftPerfparserTables *tables,
                                                    GString *out);
void sift_perfparser_threads_free (SiftPerfparserThreads *self);

/* Writes what comes before the sample in @row, and returns its stamp. Rows must come in time order. */
SiftPerfparserStamp sift_perfparser_threads_reach_row (SiftPerfparserThreads *self, guint32 row);
/* Writes what comes after the last sample. */
void sift_perfparser_threads_finish (SiftPerfparserThreads *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (SiftPerfparserThreads, sift_perfparser_threads_free)
