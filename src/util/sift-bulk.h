/* Memory for the tables that grow with the recording. Where the kernel has huge pages, they save most of the
 * page faults and TLB misses, which are dear in virtual machines. It is freed with g_free(). */

#pragma once

#include "util/sift-common.h"

/* Returns @memory, which has @size bytes and is not touched yet. */
gpointer sift_bulk_advise (gpointer memory, gsize size);

#define sift_bulk_new(Type, count) ((Type *) sift_bulk_advise (g_new (Type, count), sizeof (Type) * (count)))
#define sift_bulk_new0(Type, count)                                                                          \
  ((Type *) sift_bulk_advise (g_new0 (Type, count), sizeof (Type) * (count)))
#define sift_bulk_renew(Type, memory, count)                                                                 \
  ((Type *) sift_bulk_advise (g_renew (Type, memory, count), sizeof (Type) * (count)))
