/* Leader sampling: a group's leader samples the running totals of all members, and each increase is a sample
 * of its own. Increases are taken in time order, because an overwritten buffer is saved newest first. */

#pragma once

#include "model/sift-rows.h"

typedef struct _SiftPerfCounters SiftPerfCounters;

SiftPerfCounters *sift_perf_counters_new (void);
void sift_perf_counters_free (SiftPerfCounters *self);

/* Notes that the cost of @row is the total of the counter @id. @tid is 0 unless each thread has its own
 * total. */
void sift_perf_counters_add (SiftPerfCounters *self, guint32 row, guint64 id, gint32 tid);
/* Turns those costs into increases, and removes the rows whose counter did not move. */
void sift_perf_counters_settle (SiftPerfCounters *self, SiftRows *rows);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (SiftPerfCounters, sift_perf_counters_free)
