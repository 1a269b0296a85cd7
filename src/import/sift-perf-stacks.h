/* The second pass over a perf.data: the chosen rows' records, in file order and in parallel. */

#pragma once

#include "model/sift-selection.h"
#include "model/sift-stack-set.h"
#include "perfdata/sift-perf-file.h"
#include "symbols/sift-symbol-paths.h"

SiftStackSet *sift_perf_stacks_build (const SiftPerfFile *file,
                                      gboolean is_compressed,
                                      const SiftSelection *selection,
                                      const SiftSymbolPaths *paths,
                                      guint n_jobs,
                                      SiftProgress *progress,
                                      GError **error);
