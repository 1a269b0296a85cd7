/* The samples of a recording as plain columns. A record that holds several counters gives a row for
 * each, and these rows are neighbours with one position. */

#pragma once

#include "util/sift-common.h"

/* In the `cpu` column: the file does not say. */
#define SIFT_CPU_UNKNOWN G_MAXUINT16
#define SIFT_MAX_EVENTS G_MAXUINT16
#define SIFT_MAX_ROWS (G_MAXUINT32 - 1)

/* Of a number in a file, where all ones is no CPU. */
static inline gboolean
sift_cpu_is_too_high (guint32 cpu)
{
  return cpu >= SIFT_CPU_UNKNOWN && cpu != G_MAXUINT32;
}

typedef enum
{
  SIFT_MODE_USER,
  SIFT_MODE_KERNEL,
  SIFT_MODE_OTHER, /* a hypervisor or a guest, whose maps we do not have */
} SiftMode;

typedef struct
{
  guint32 count;
  guint32 capacity;

  guint64 *time_ns;
  guint64 *cost;     /* the period, in the event's unit */
  guint64 *address;  /* the sampled run-time address */
  guint64 *position; /* where the record is in the file's stream */
  guint32 *state;    /* a SiftTaskState: the thread, and its names at that time */
  guint32 *space;    /* the version of the process's address space at that time */
  guint16 *cpu;
  guint16 *event;
  guint8 *mode; /* a SiftMode */
} SiftRows;

/* Returns a new row that the caller fills, or SIFT_NONE with @error when there are too many. */
guint32 sift_rows_add (SiftRows *self, GError **error);
/* Leaves just the rows in @order, in that order. */
void sift_rows_keep (SiftRows *self, const guint32 *order, guint32 count, guint n_jobs);
/* Sorts them stably by time, and gives spare capacity back. Returns a new array of the place that each had.
 */
guint32 *sift_rows_sort (SiftRows *self, guint n_jobs);
void sift_rows_clear (SiftRows *self);

/* The first row whose time is @time_ns or later, or the count. The rows must be in time order. */
guint32 sift_rows_find_time (const SiftRows *self, guint64 time_ns);
