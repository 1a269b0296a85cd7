/* Hands out chosen records to several workers at once, a batch at a time. Plain records are read in place.
 * Compressed ones are unpacked by whichever worker needs the next batch, while the others work on theirs. */

#pragma once

#include "perfdata/sift-perf-file.h"

typedef struct _SiftPerfFetch SiftPerfFetch;

/* Gets the record at the position number @i, which is lent for the call. */
typedef void (*SiftPerfFetchFunc) (guint32 i, const SiftPerfRecord *record, gpointer user_data);

/* @positions are of records that a SiftPerfStream gave, strictly rising. They must outlive it. */
SiftPerfFetch *sift_perf_fetch_new (const SiftPerfFile *file,
                                    gboolean is_compressed,
                                    const guint64 *positions,
                                    guint32 n_positions);
void sift_perf_fetch_free (SiftPerfFetch *self);

/* Each worker calls this once. It returns when nothing is left, or the job has failed or is cancelled. */
void sift_perf_fetch_work (SiftPerfFetch *self,
                           SiftPerfFetchFunc func,
                           gpointer user_data,
                           SiftProgress *progress);
/* Call when all workers have returned: whether every record was handed out. */
gboolean sift_perf_fetch_finish (SiftPerfFetch *self, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (SiftPerfFetch, sift_perf_fetch_free)
