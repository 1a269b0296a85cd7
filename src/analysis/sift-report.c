/* Each sample, wait or branch is turned into the path of its row and added there. For inclusive costs, those
 * with the same row and stack are summed first, so that a stack is walked once for them all. */

#include "config.h"

#include "analysis/sift-report.h"

#include <glib/gi18n-lib.h>

#include "analysis/sift-report-tree.h"
#include "analysis/sift-report-values.h"
#include "util/sift-sort.h"

#define STEPS_BETWEEN_CHECKS 4096
#define FRAME_SCOPE (1U << SIFT_SCOPE_FRAME)
#define BRANCH_SCOPES (1U << SIFT_SCOPE_BRANCH_FROM | 1U << SIFT_SCOPE_BRANCH_TO)

struct _SiftReport
{
  SiftReportValues values[SIFT_N_KEYS]; /* by the place of the key */
  guint n_keys;
  SiftSide side; /* that is being counted */
  SiftReportTree *tree;
  GArray *events;
};

/* What is counted. */
typedef struct
{
  guint32 ids[SIFT_N_SCOPES];
  guint32 stack; /* SIFT_NONE if it has none, or no key is about frames */
} Subject;

/* The subjects that have one row and one stack. */
typedef struct
{
  Subject first;
  guint32 row;
  guint64 period;
} Bundle;

/* The row that a site last led to. It holds for all subjects that agree in the keys that are not about
 * frames, which is to have one context. */
typedef struct
{
  guint32 context; /* from 1 */
  guint32 row;
} Shortcut;

typedef struct
{
  SiftReport *report;
  const SiftSelection *selection;
  const SiftIndex *index;
  const SiftStackSet *stacks;
  const SiftReportOptions *options;
  guint scopes;             /* a bit for each that a key depends on */
  SiftInterner *bundle_ids; /* (row, stack) */
  GArray *bundles;
} Tally;

static guint
collect_scopes (const GArray *keys)
{
  guint scopes = 0;

  for (guint i = 0; i < keys->len; i++)
    scopes |= 1U << sift_report_get_key (keys, i)->scope;
  return scopes;
}

gboolean
sift_report_needs_stacks (const GArray *keys)
{
  return (collect_scopes (keys) & (FRAME_SCOPE | BRANCH_SCOPES)) != 0;
}

gboolean
sift_report_counts_branches (const GArray *keys)
{
  return (collect_scopes (keys) & BRANCH_SCOPES) != 0;
}

gboolean
sift_report_groups_by_cpu (const GArray *keys)
{
  return (collect_scopes (keys) & 1U << SIFT_SCOPE_CPU) != 0;
}

gboolean
sift_report_check_keys (const GArray *keys, SiftRecording *recording, GError **error)
{
  if (sift_report_counts_branches (keys) && sift_recording_get_index (recording)->branches->len == 0)
    return sift_fail (error, SIFT_ERROR_NOTHING_SELECTED,
                      _ ("“%s” has no branches to sort by; record with “perf record -b”"),
                      sift_recording_get_name (recording));
  return TRUE;
}

static void
make_path (SiftReport *self, const Subject *subject, SiftReportPath *path)
{
  path->event = subject->ids[SIFT_SCOPE_EVENT];
  path->side = self->side;
  for (guint i = 0; i < self->n_keys; i++)
    path->values[i] = sift_report_values_get (&self->values[i], subject->ids[self->values[i].scope]);
}

static guint32
find_row (SiftReport *self, const Subject *subject)
{
  SiftReportPath path;

  make_path (self, subject, &path);
  return sift_report_tree_find (self->tree, &path);
}

static void
count (Tally *tally, const Subject *subject, guint64 period)
{
  guint32 row = find_row (tally->report, subject);
  guint32 identity[] = { row, subject->stack };
  guint32 bundle;

  sift_report_tree_add_self (tally->report->tree, row, 1, period);
  if (!tally->options->has_inclusive)
    return;
  if ((bundle = sift_interner_add (tally->bundle_ids, identity, sizeof identity)) == tally->bundles->len)
    sift_array_add (tally->bundles, &(Bundle){ *subject, row });
  g_array_index (tally->bundles, Bundle, bundle).period += period;
}

static guint32
get_site (const Tally *tally, guint32 frame)
{
  return sift_stack_set_get_frame (tally->stacks, frame)->site;
}

/* @stack_row may be SIFT_NONE. */
static Subject
make_subject (const Tally *tally, guint32 event, guint32 state, guint32 cpu, guint32 stack_row)
{
  Subject subject = {
    .ids = { [SIFT_SCOPE_EVENT] = event,
             [SIFT_SCOPE_STATE] = state,
             [SIFT_SCOPE_CPU] = cpu,
             [SIFT_SCOPE_FRAME] = SIFT_NONE },
    .stack = SIFT_NONE,
  };
  SiftStack stack;

  if (stack_row == SIFT_NONE || !(tally->scopes & FRAME_SCOPE))
    return subject;
  subject.stack = tally->stacks->stack_of_row[stack_row];
  stack = sift_stack_set_get_stack (tally->stacks, subject.stack);
  if (stack.depth > 0)
    subject.ids[SIFT_SCOPE_FRAME] = get_site (tally, stack.frames[0]);
  return subject;
}

static void
count_branches (Tally *tally, Subject *subject, SiftBranchRun run)
{
  const guint8 *admits_branch = tally->selection->admits_branch;

  for (gsize i = run.first; i < run.first + run.count; i++)
    {
      subject->ids[SIFT_SCOPE_BRANCH_FROM] = get_site (tally, tally->stacks->branch_frames[2 * i]);
      subject->ids[SIFT_SCOPE_BRANCH_TO] = get_site (tally, tally->stacks->branch_frames[2 * i + 1]);
      if (admits_branch == NULL || admits_branch[i])
        count (tally, subject, 1);
    }
}

static gboolean
goes_on (const Tally *tally, guint32 step)
{
  return step % STEPS_BETWEEN_CHECKS != 0 || !g_cancellable_is_cancelled (tally->options->cancellable);
}

static void
count_samples (Tally *tally)
{
  const SiftRows *rows = &tally->index->rows;

  for (guint32 i = 0; i < tally->selection->n_rows && goes_on (tally, i); i++)
    {
      guint32 row = tally->selection->rows[i];
      Subject subject = make_subject (tally, rows->event[row], rows->state[row], rows->cpu[row], row);

      if (tally->scopes & BRANCH_SCOPES)
        count_branches (tally, &subject, sift_index_get_branches_of (tally->index, row));
      else
        count (tally, &subject, rows->cost[row]);
    }
}

static gboolean
asks_for_all_waits (SiftFilter *filter)
{
  for (guint i = 0; i < sift_filter_get_n_terms (filter); i++)
    {
      const SiftTerm *term = sift_filter_get_term (filter, i);

      if (term->key == SIFT_KEY_EVENT && term->sense == SIFT_KEEP &&
          sift_term_matches (term, &(SiftKeyValue){ TRUE, SIFT_OFF_CPU }))
        return TRUE;
    }
  return FALSE;
}

static void
count_waits (Tally *tally)
{
  gboolean are_one_event = tally->options->joins_waits ||
                           (!tally->options->parts_waits && asks_for_all_waits (tally->selection->filter));

  for (guint i = 0; i < tally->selection->waits->len; i++)
    {
      const SiftWaitPiece *piece = sift_selection_get_piece (tally->selection, i);
      const SiftWait *wait = sift_index_get_wait (tally->index, piece->wait);
      guint32 event = sift_index_get_wait_event (tally->index, are_one_event ? SIFT_WAIT_UNTOLD : wait->kind);
      Subject subject = make_subject (tally, event, wait->state, wait->cpu, wait->stack_row);

      count (tally, &subject, piece->end_ns - piece->start_ns);
    }
}

/* The mark of a cut stack is no function, and would pass for an unknown binary or line. */
static guint32
count_real_frames (const Tally *tally, SiftStack stack)
{
  const SiftFunction *root;

  if (stack.depth == 0)
    return 0;
  root = sift_stack_set_get_real_function (tally->stacks, get_site (tally, stack.frames[stack.depth - 1]));
  return stack.depth - (sift_stack_set_is_cut_mark (tally->stacks, root) ? 1 : 0);
}

static void
spread_over_stack (Tally *tally, const Bundle *bundle, guint32 turn, guint32 context, Shortcut *shortcuts)
{
  SiftReportTree *tree = tally->report->tree;
  Subject subject = bundle->first;
  guint32 *site = &subject.ids[SIFT_SCOPE_FRAME];
  SiftStack stack;

  sift_report_tree_add_inclusive (tree, bundle->row, bundle->period, turn);
  if (subject.stack == SIFT_NONE)
    return;
  stack = sift_stack_set_get_stack (tally->stacks, subject.stack);
  for (guint32 i = 0, depth = count_real_frames (tally, stack); i < depth; i++)
    for (*site = get_site (tally, stack.frames[i]); *site != SIFT_NONE;)
      {
        if (shortcuts[*site].context != context)
          shortcuts[*site] = (Shortcut){ context, find_row (tally->report, &subject) };
        sift_report_tree_add_inclusive (tree, shortcuts[*site].row, bundle->period, turn);
        *site = tally->options->has_inlined ? sift_stack_set_get_site (tally->stacks, *site)->inlined_at
                                            : SIFT_NONE;
      }
}

/* For each bundle. */
static guint64 *
number_contexts (const Tally *tally)
{
  g_autoptr (SiftInterner) paths = sift_interner_new ();
  guint64 *contexts = g_new (guint64, (gsize) tally->bundles->len + 1);

  for (guint32 i = 0; i < tally->bundles->len; i++)
    {
      Subject subject = g_array_index (tally->bundles, Bundle, i).first;
      SiftReportPath path;

      subject.ids[SIFT_SCOPE_FRAME] = SIFT_NONE;
      make_path (tally->report, &subject, &path);
      contexts[i] = sift_interner_add (paths, &path, sift_report_path_get_size (tally->report->n_keys)) + 1;
    }
  return contexts;
}

static void
add_inclusive_costs (Tally *tally)
{
  gsize n_sites = (tally->scopes & FRAME_SCOPE) != 0 ? sift_interner_get_count (tally->stacks->sites) : 0;
  g_autofree Shortcut *shortcuts = g_new0 (Shortcut, n_sites + 1);
  g_autofree guint64 *contexts = number_contexts (tally);
  g_autofree guint32 *order = sift_new_indices (tally->bundles->len);

  sift_sort_indices (order, tally->bundles->len, contexts);
  for (guint32 i = 0; i < tally->bundles->len && goes_on (tally, i); i++)
    spread_over_stack (tally, sift_array_at (tally->bundles, Bundle, order[i]), i + 1,
                       (guint32) contexts[order[i]], shortcuts);
}

/* For each event, whatever the filter. */
static guint64 *
sum_recording (const SiftIndex *index, gboolean counts_branches)
{
  guint64 *periods = g_new0 (guint64, sift_scope_count_ids (SIFT_SCOPE_EVENT, index));

  for (guint32 row = 0; row < index->rows.count; row++)
    periods[index->rows.event[row]] +=
        counts_branches ? sift_index_get_branches_of (index, row).count : index->rows.cost[row];
  for (guint32 i = 0; i < index->waits->len; i++)
    {
      const SiftWait *wait = sift_index_get_wait (index, i);

      periods[sift_index_get_wait_event (index, SIFT_WAIT_UNTOLD)] += wait->end_ns - wait->start_ns;
      if (wait->kind != SIFT_WAIT_UNTOLD)
        periods[sift_index_get_wait_event (index, wait->kind)] += wait->end_ns - wait->start_ns;
    }
  return periods;
}

static void
make_totals_absolute (SiftReport *self, const SiftIndex *index, const GArray *keys)
{
  g_autofree guint64 *periods = sum_recording (index, sift_report_counts_branches (keys));

  for (guint i = 0; i < self->events->len; i++)
    {
      SiftReportEvent *event = sift_array_at (self->events, SiftReportEvent, i);

      event->total_period = periods[event->event];
    }
}

static SiftReport *
begin (const SiftReportOptions *options, gboolean is_stable)
{
  SiftReport *self = g_new0 (SiftReport, 1);

  self->n_keys = options->keys->len;
  self->tree = sift_report_tree_new (options);
  for (guint i = 0; i < self->n_keys; i++)
    sift_report_values_init (&self->values[i], g_array_index (options->keys, SiftKey, i),
                             options->has_inlined, is_stable);
  return self;
}

static void
add_selection (SiftReport *self,
               const SiftSelection *selection,
               const SiftStackSet *stacks,
               const SiftReportOptions *options)
{
  g_autoptr (SiftInterner) bundle_ids = sift_interner_new ();
  g_autoptr (GArray) bundles = sift_array_new (Bundle);
  Tally tally = { self,       selection, selection->index, stacks, options, collect_scopes (options->keys),
                  bundle_ids, bundles };

  for (guint i = 0; i < self->n_keys; i++)
    sift_report_values_bind (&self->values[i], selection->index, stacks);
  count_samples (&tally);
  if (!(tally.scopes & BRANCH_SCOPES))
    count_waits (&tally);
  if (options->has_inclusive)
    add_inclusive_costs (&tally);
}

static SiftReport *
finish (SiftReport *self, const SiftReportOptions *options)
{
  self->events = sift_report_tree_finish (self->tree);
  if (g_cancellable_is_cancelled (options->cancellable))
    g_clear_pointer (&self, sift_report_free);
  return self;
}

SiftReport *
sift_report_new (const SiftSelection *selection, const SiftStackSet *stacks, const SiftReportOptions *options)
{
  SiftReport *self = begin (options, FALSE);

  add_selection (self, selection, stacks, options);
  if ((self = finish (self, options)) != NULL && options->is_absolute)
    make_totals_absolute (self, selection->index, options->keys);
  return self;
}

SiftReport *
sift_report_new_of_both (const SiftComparison *comparison, const SiftReportOptions *options)
{
  SiftReport *self = begin (options, TRUE);

  /* The later side goes first, so that the values have its paths. */
  for (guint side = SIFT_N_SIDES; side-- > 0;)
    {
      self->side = side;
      add_selection (self, comparison->selections[side], comparison->stacks[side], options);
    }
  return finish (self, options);
}

void
sift_report_free (SiftReport *self)
{
  for (guint i = 0; i < self->n_keys; i++)
    sift_report_values_clear (&self->values[i]);
  sift_report_tree_free (self->tree);
  g_array_unref (self->events);
  g_free (self);
}

guint
sift_report_get_n_events (const SiftReport *self)
{
  return self->events->len;
}

const SiftReportEvent *
sift_report_get_event (const SiftReport *self, guint position)
{
  return sift_array_at (self->events, SiftReportEvent, position);
}
