/* Turns the maps of a perf.data into an index's binaries. */

#pragma once

#include "model/sift-index.h"
#include "perfdata/sift-perf-side-band.h"

typedef struct _SiftPerfBinaries SiftPerfBinaries;

SiftPerfBinaries *sift_perf_binaries_new (SiftIndex *index);
void sift_perf_binaries_free (SiftPerfBinaries *self);

/* The map that a MAP or KSYMBOL record describes. Its binary is added if it is new. */
SiftMap sift_perf_binaries_make_map (SiftPerfBinaries *self, const SiftPerfSideBand *record);

/* FALSE if the kernel has a map. Otherwise @map becomes one that covers every address from @start on. */
gboolean sift_perf_binaries_make_hidden_kernel (SiftPerfBinaries *self, guint64 start, SiftMap *map);

/* Call after the last map: finds the files that were replaced. */
void sift_perf_binaries_finish (SiftPerfBinaries *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (SiftPerfBinaries, sift_perf_binaries_free)
