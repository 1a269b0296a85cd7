/* A selection's costs for each event, grouped by some keys. The filter has been asked of every sample and
 * branch before, so rows are only ever summed. A report never changes, and any thread may read it. */

#pragma once

#include "analysis/sift-comparison.h"

typedef struct
{
  const GArray *keys;        /* SiftKey: at least one, and none twice */
  gboolean is_hierarchy;     /* a level for each key, in place of one level with all */
  gboolean has_inclusive;    /* this also gives rows to what is only ever a caller */
  gboolean has_inlined;      /* functions are the inlined ones, not those that hold their code */
  gboolean is_absolute;      /* shares are of the whole recording, not of the selection */
  gboolean ranks_inclusive;  /* rows go by that cost first */
  gboolean parts_waits;      /* the kinds of wait are events of their own, whatever the filter */
  gboolean joins_waits;      /* they are one, whatever the filter */
  GCancellable *cancellable; /* or NULL */
} SiftReportOptions;

typedef struct _SiftReportRow SiftReportRow;

struct _SiftReportRow
{
  guint64 n_samples; /* or waits, or branches. These two are self costs, and the sums of the children's */
  guint64 period;    /* a wait's is its length, and a branch's is 1 */
  guint64 inclusive; /* the period of the samples that have these values at any one frame, if asked for */

  const SiftKeyValue *const *values; /* by the place of the key; those before `first_key` are its parent's */
  guint first_key;
  guint end_key;

  const SiftReportRow *const *children; /* by falling period, and then by their values */
  guint n_children;
};

typedef struct
{
  guint32 event;             /* of the index; may be one of its waits' */
  const SiftReportRow *root; /* it has no keys, and the event's rows as its children */
  guint64 total_period;      /* what shares are taken of */
  SiftSide side;             /* in a report of both */
} SiftReportEvent;

typedef struct _SiftReport SiftReport;

/* Whether @keys, an array of SiftKey, need a stack set; and whether they count branches in place of samples.
 */
gboolean sift_report_needs_stacks (const GArray *keys);
gboolean sift_report_counts_branches (const GArray *keys);
gboolean sift_report_groups_by_cpu (const GArray *keys);
/* Fails if @keys ask for what @recording has not recorded. */
gboolean sift_report_check_keys (const GArray *keys, SiftRecording *recording, GError **error);

/* @selection has been refined, with the keys if they count branches. It and @stacks, which may be NULL unless
 * the keys need it, lend the values' strings and must outlive the report. NULL if it is cancelled. */
SiftReport *sift_report_new (const SiftSelection *selection,
                             const SiftStackSet *stacks,
                             const SiftReportOptions *options);
/* The events of both sides, each of its own side's index. Values go by their stable names, and equal ones are
 * the same pointer on both sides. */
SiftReport *sift_report_new_of_both (const SiftComparison *comparison, const SiftReportOptions *options);
void sift_report_free (SiftReport *self);

/* The events that have something selected, in the file's order and then the waits. The two kinds of wait are
 * one event, unless the filter asks for them apart. */
guint sift_report_get_n_events (const SiftReport *self);
const SiftReportEvent *sift_report_get_event (const SiftReport *self, guint position);

static inline const SiftKeyInfo *
sift_report_get_key (const GArray *keys, guint place)
{
  return sift_key_get_info (g_array_index (keys, SiftKey, place));
}

/* From 0 to 1. */
static inline double
sift_report_event_get_share (const SiftReportEvent *self, guint64 period)
{
  return self->total_period > 0 ? (double) period / (double) self->total_period : 0;
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC (SiftReport, sift_report_free)
