/* The feature sections on the BPF programs that were loaded, as facts. */

#pragma once

#include "perfdata/sift-perf-file.h"

void sift_perf_bpf_read_programs (GVariantBuilder *facts, SiftCursor *cursor, const SiftPerfFile *file);
void sift_perf_bpf_read_btf_ids (GVariantBuilder *facts, SiftCursor *cursor, const SiftPerfFile *file);
