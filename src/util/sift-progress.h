/* How far a long job has come, and whether it should stop. Workers write it, and whoever shows it polls
 * it from any thread. The functions for workers accept NULL, for a job that nobody watches. */

#pragma once

#include "util/sift-common.h"

typedef struct _SiftProgress SiftProgress;

/* @cancellable may be NULL. */
SiftProgress *sift_progress_new (GCancellable *cancellable);
SiftProgress *sift_progress_ref (SiftProgress *self);
void sift_progress_unref (SiftProgress *self);

/* The current phase as translated text, or NULL before the first. */
const char *sift_progress_get_phase (SiftProgress *self);
/* Of the current phase, from 0 to 1; negative when its length is not known. */
double sift_progress_get_fraction (SiftProgress *self);

/* Starts a phase of @total units, 0 if unknown. @phase must be a static string. */
void sift_progress_begin (SiftProgress *self, const char *phase, guint64 total);
/* Shows what the phase waits for, such as a download, in its place, until @phase is NULL again. */
void sift_progress_set_aside (SiftProgress *self, const char *phase, guint64 done, guint64 total);
/* Adds @amount units. Returns FALSE, with G_IO_ERROR_CANCELLED, once the job is cancelled. */
gboolean sift_progress_advance (SiftProgress *self, guint64 amount, GError **error);
GCancellable *sift_progress_get_cancellable (SiftProgress *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (SiftProgress, sift_progress_unref)
