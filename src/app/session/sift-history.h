/* The filters that a session has had, for undo and redo. */

#pragma once

#include "model/sift-filter.h"

typedef struct _SiftHistory SiftHistory;

/* If @first has terms, it is a step that can be undone. */
SiftHistory *sift_history_new (SiftFilter *first);
void sift_history_free (SiftHistory *self);

SiftFilter *sift_history_get (const SiftHistory *self);
/* Adds a step, unless @filter is the present one, and forgets what was undone. */
void sift_history_push (SiftHistory *self, SiftFilter *filter);

/* @direction is -1 to undo and 1 to redo. */
gboolean sift_history_can_step (const SiftHistory *self, int direction);
void sift_history_step (SiftHistory *self, int direction);
