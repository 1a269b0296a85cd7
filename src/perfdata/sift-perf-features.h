#pragma once

#include "perfdata/sift-perf-file.h"

/* The header of a finished @file, with all its feature sections, as floating facts (sift-facts.h). */
GVariant *sift_perf_features_describe (const SiftPerfFile *file);
