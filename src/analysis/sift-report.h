/* A selection's self costs for each event, grouped by some keys. */

#pragma once

#include "model/sift-selection.h"

typedef struct
{
  guint64 n_samples;    /* or waits, or branches */
  guint64 period;       /* a wait's is its length, and a branch's is 1 */
  SiftKeyValue *values; /* one for each key */
} SiftReportRow;

typedef struct
{
  guint32 event; /* of the index; may be one of its waits' */
  guint64 n_samples;
  guint64 period;
  GArray *rows; /* SiftReportRow, by falling period and then by their values */
} SiftReportEvent;

/* Whether @keys, an array of SiftKey, need a stack set; and whether they count branches in place of samples.
 */
gboolean sift_report_needs_stacks (const GArray *keys);
gboolean sift_report_counts_branches (const GArray *keys);
/* Fails if @keys ask for what @recording has not recorded. */
gboolean sift_report_check_keys (const GArray *keys, SiftRecording *recording, GError **error);

/* The SiftReportEvents that have something selected, in the file's order and then the waits. The two kinds of
 * wait are one event, unless the filter asks for them apart. The values are lent by @selection and @stacks.
 */
GArray *sift_report_new (const SiftSelection *selection, const SiftStackSet *stacks, const GArray *keys);
