/* Pairs context switches into an index's waits. It is told things in time order, with the thread's state
 * then. */

#pragma once

#include "model/sift-index.h"

typedef struct _SiftWaits SiftWaits;

/* With @counts_from_start, a thread that is older than the recording and is first seen coming back has waited
 * since the recording began. */
SiftWaits *sift_waits_new (SiftIndex *index, gboolean counts_from_start);
void sift_waits_free (SiftWaits *self);

/* Every row, once it has its state. */
void sift_waits_note_row (SiftWaits *self, guint32 row);
/* Its last sched:sched_switch sample says that the thread could have gone on. */
void sift_waits_note_preemption (SiftWaits *self, guint32 state);
void sift_waits_switch_out (SiftWaits *self, guint64 time_ns, guint32 state, guint16 cpu, SiftWaitKind kind);
void sift_waits_switch_in (SiftWaits *self, guint64 time_ns, guint32 state);
/* @waker is as in SiftWait. */
void sift_waits_wake (SiftWaits *self, guint64 time_ns, guint32 thread, guint32 waker);
/* Call when the index knows its start and end: closes the waits that are open at either. */
void sift_waits_finish (SiftWaits *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (SiftWaits, sift_waits_free)
