/* The index does not keep what `perf record -d`, `-W` or `perf mem` add to a sample, so this reads it again.
 */

#pragma once

#include "export/sift-writer.h"
#include "perfdata/sift-perf-sample.h"

/* A SiftPerfAccess for each row of the index, set for the selected ones. It is empty if no event records any.
 */
GArray *sift_sql_accesses_read (const SiftWriting *writing, GError **error);
