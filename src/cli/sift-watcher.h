/* A thread beside a job that shows its progress, if standard error is a terminal, and cancels it on a signal.
 */

#pragma once

#include "util/sift-progress.h"

typedef struct _SiftWatcher SiftWatcher;

/* There can be one at a time. */
SiftWatcher *sift_watcher_start (SiftProgress *progress);
/* Frees it, and returns the signal that came, or 0. */
int sift_watcher_stop (SiftWatcher *self);
