/* Survives a mapped file that shrinks. The page that is gone reads as zeros and a counter rises, so the
 * job runs to its end, cleans up as usual, and is then thrown away. A longjmp would skip the clean-up. */

#pragma once

#include "util/sift-common.h"

/* Installs the guard if need be, and returns the number of faults so far. */
guint sift_bus_guard_count_faults (void);
