/* A recording as --anonymize shows it to writers: no host name, no command line, and every path cut to its
 * file name. Doing this before any writer runs means that none can forget it. */

#pragma once

#include "model/sift-stack-set.h"

/* These share the originals' bulk, so those must outlive them. */
typedef struct
{
  SiftIndex index;
  SiftStackSet stacks;
} SiftAnonymous;

SiftAnonymous *sift_anonymous_new (const SiftIndex *index, const SiftStackSet *stacks);
void sift_anonymous_free (SiftAnonymous *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (SiftAnonymous, sift_anonymous_free)
