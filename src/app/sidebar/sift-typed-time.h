/* A range of time as people type it into two entries. */

#pragma once

#include "model/sift-time-range.h"

/* A side is empty, seconds after the first sample, a length like "250 ms", or a percentage. Seconds that are
 * too many for that, and fit perf's own clock, are on that clock. Returns a term's item, or NULL with @error.
 */
char *sift_typed_time_parse (const char *from, const char *to, const SiftIndex *index, GError **error);
/* One such side by itself. It may lie outside the recording. */
gboolean sift_typed_time_parse_instant (const char *text,
                                        const SiftIndex *index,
                                        guint64 *time_ns,
                                        GError **error);
/* Text that parses back to the same time. */
char *sift_typed_time_format (const SiftBound *bound);
