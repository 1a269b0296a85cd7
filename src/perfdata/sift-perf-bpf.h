/* The feature sections on the BPF programs that were loaded, as facts or one by one. */

#pragma once

#include "perfdata/sift-perf-file.h"

void sift_perf_bpf_read_programs (GVariantBuilder *facts, SiftCursor *cursor, const SiftPerfFile *file);
void sift_perf_bpf_read_btf_ids (GVariantBuilder *facts, SiftCursor *cursor, const SiftPerfFile *file);

typedef struct
{
  guint32 id;
  guint32 btf_id;
  SiftCursor addresses; /* a u64 for each of its functions */
  SiftCursor bytes;     /* all that the feature has on it */
} SiftPerfBpfProgram;

/* Steps through SIFT_FEATURE_BPF_PROG_INFO, after its count. */
gboolean sift_perf_bpf_program_next (SiftPerfBpfProgram *self, SiftCursor *feature);
