/* Writes the starts, renames and ends of threads, and keeps track of what hotspot will make of them. */

#pragma once

#include "export/sift-perfparser-tables.h"
#include "perfparser/sift-perfparser-event.h"

typedef struct _SiftPerfparserThreads SiftPerfparserThreads;

/* It appends to @out. */
SiftPerfparserThreads *sift_perfparser_threads_new (const SiftIndex *index,
                                                    SiftPerfparserTables *tables,
                                                    GString *out);
void sift_perfparser_threads_free (SiftPerfparserThreads *self);

/* Each does nothing if it is so already. The last two also do nothing for a thread that is not running. */
void sift_perfparser_threads_start (SiftPerfparserThreads *self,
                                    guint32 thread,
                                    guint64 time_ns,
                                    guint32 name);
void sift_perfparser_threads_rename (SiftPerfparserThreads *self,
                                     guint32 thread,
                                     guint64 time_ns,
                                     guint32 name);
void sift_perfparser_threads_end (SiftPerfparserThreads *self, guint32 thread, guint64 time_ns);
gboolean sift_perfparser_threads_is_running (const SiftPerfparserThreads *self, guint32 thread);

/* For a record of @thread that the caller writes. */
SiftPerfparserStamp sift_perfparser_threads_stamp (const SiftPerfparserThreads *self,
                                                   guint32 thread,
                                                   guint64 time_ns,
                                                   guint16 cpu);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (SiftPerfparserThreads, sift_perfparser_threads_free)
