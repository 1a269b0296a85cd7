/* What an index knows that helps to find its files, in the terms of src/symbols. The results borrow from it.
 */

#pragma once

#include "model/sift-index.h"
#include "source/sift-source.h"
#include "symbols/sift-identity.h"

SiftRecorded sift_wanted_describe_recording (const SiftIndex *index, const SiftSource *source);
SiftWanted sift_wanted_describe_binary (const SiftIndex *index, const SiftBinary *binary);
/* The gint32 ids of the processes that did not end during the recording. */
GArray *sift_wanted_list_survivors (const SiftIndex *index);
/* A process id → the path of the jitdump that it announced. */
GHashTable *sift_wanted_list_jitdumps (const SiftIndex *index);
