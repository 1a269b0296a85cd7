#pragma once

#include "util/sift-common.h"

/* Sorts @indices stably by keys[index]. It is fastest on what recordings hold: long sorted runs. */
void sift_sort_indices (guint32 *indices, gsize n_indices, const guint64 *keys);

/* A new array of 0 to @n_indices - 1. */
guint32 *sift_new_indices (gsize n_indices);
