/* Places to go back and forward in, such as the filters that a session has had. */

#pragma once

#include "util/sift-common.h"

typedef struct _SiftTrail SiftTrail;

SiftTrail *sift_trail_new (GDestroyNotify free_place);
/* @copy_place makes what the copy frees. */
SiftTrail *sift_trail_copy (const SiftTrail *self, GCopyFunc copy_place);
void sift_trail_free (SiftTrail *self);

/* Takes @place, which comes after the current one, and forgets what lay ahead. */
void sift_trail_push (SiftTrail *self, gpointer place);
/* Lends the current place; NULL before the first. */
gpointer sift_trail_get (const SiftTrail *self);
/* @direction is -1 for back and 1 for forward. */
gboolean sift_trail_can_step (const SiftTrail *self, int direction);
void sift_trail_step (SiftTrail *self, int direction);
