/* The one parallel loop. It uses plain pthreads and joins them, which ThreadSanitizer can follow. */

#pragma once

#include "util/sift-common.h"

typedef void (*SiftParallelFunc) (guint item, gpointer user_data);

/* The number of workers that @n_jobs stands for: itself, or one per CPU if it is 0. It is fewer if the
 * address space is capped. */
guint sift_parallel_count_workers (guint n_jobs);

/* Calls @func once for each item, starting them in rising order, and returns when all are done.
 * The calling thread is one of the workers. */
void sift_parallel_for (guint n_items, guint n_jobs, SiftParallelFunc func, gpointer user_data);
