#pragma once

#include "model/sift-index.h"

/* Brings what the header knows into the index's tables: the binaries' build ids, and the CPUs' sockets. */
void sift_index_apply_header (SiftIndex *self);
