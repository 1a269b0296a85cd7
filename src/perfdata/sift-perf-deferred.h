/* The user parts of deferred call chains. Such a sample ends its chain with a cookie, and a later record with
 * that cookie has the rest. The first pass collects these, and any thread may then look them up. */

#pragma once

#include "util/sift-cursor.h"

typedef struct _SiftPerfDeferred SiftPerfDeferred;

SiftPerfDeferred *sift_perf_deferred_new (void);
void sift_perf_deferred_free (SiftPerfDeferred *self);

void sift_perf_deferred_add (SiftPerfDeferred *self, gint32 tid, guint64 cookie, SiftCursor chain);
/* Empty if the record never came. */
SiftCursor sift_perf_deferred_find (const SiftPerfDeferred *self, gint32 tid, guint64 cookie);
