/* The rows of a report while they are summed. A row is known by its path; a part of that is its parent's.
 *
 *   hierarchy   event ─► event, comm ─► event, comm, dso
 *   flat        event ────────────────► event, comm, dso */

#pragma once

#include "analysis/sift-report.h"

typedef struct
{
  guint32 event;
  guint32 side;
  const SiftKeyValue *values[SIFT_N_KEYS]; /* equal ones are the same pointer */
} SiftReportPath;

/* Of the part that holds its event and its first @n_keys values. */
static inline gsize
sift_report_path_get_size (guint n_keys)
{
  return offsetof (SiftReportPath, values) + n_keys * sizeof (gpointer);
}

typedef struct _SiftReportTree SiftReportTree;

SiftReportTree *sift_report_tree_new (const SiftReportOptions *options);
void sift_report_tree_free (SiftReportTree *self);

/* The row with a value for every key, made if need be. */
guint32 sift_report_tree_find (SiftReportTree *self, const SiftReportPath *path);
/* These two add to @row and to those above it. An inclusive cost is added just once for each @turn, which is
 * not 0, so that recursion counts once. */
void sift_report_tree_add_self (SiftReportTree *self, guint32 row, guint64 n_samples, guint64 period);
void sift_report_tree_add_inclusive (SiftReportTree *self, guint32 row, guint64 period, guint32 turn);

/* Orders the rows, after which none may be added. Gives SiftReportEvents, whose rows it lends. */
GArray *sift_report_tree_finish (SiftReportTree *self);
