/* A filter's terms in a few printable words. */

#pragma once

#include "app/session/sift-overview.h"

/* "myApp (4711)", "not grep", "stack has malloc". */
char *sift_term_dup_label (const SiftTerm *term, const SiftOverview *overview);
/* "1.50 – 3.00 s", or as it was written if it lies outside the recording. */
char *sift_time_range_dup_label (const SiftTimeRange *range, const SiftOverview *overview);
