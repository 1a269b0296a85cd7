/* Grouping takes two steps. Samples are first summed by the few ids that the keys depend on, which is cheap.
 * Only those sums are then asked for their values, and sorted, so that equal ones meet. */

#include "config.h"

#include "analysis/sift-report.h"

#include <glib/gi18n-lib.h>

typedef struct
{
  guint32 ids[SIFT_N_SCOPES];
} Subject;

typedef struct
{
  const SiftIndex *index;
  const SiftStackSet *stacks;
  const GArray *keys;
  guint scopes;           /* a bit for each that a key depends on */
  SiftInterner *subjects; /* with 0 for the scopes that none does */
  GArray *sums;           /* a SiftReportRow for each */
  const guint8 *admits_branch;
} Tally;

#define BRANCH_SCOPES (1U << SIFT_SCOPE_BRANCH_FROM | 1U << SIFT_SCOPE_BRANCH_TO)

static const SiftKeyInfo *
get_key (const GArray *keys, guint i)
{
  return sift_key_get_info (g_array_index (keys, SiftKey, i));
}

static guint
collect_scopes (const GArray *keys)
{
  guint scopes = 1U << SIFT_SCOPE_EVENT;

  for (guint i = 0; i < keys->len; i++)
    scopes |= 1U << get_key (keys, i)->scope;
  return scopes;
}

gboolean
sift_report_needs_stacks (const GArray *keys)
{
  return (collect_scopes (keys) & (1U << SIFT_SCOPE_FRAME | BRANCH_SCOPES)) != 0;
}

gboolean
sift_report_counts_branches (const GArray *keys)
{
  return (collect_scopes (keys) & BRANCH_SCOPES) != 0;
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
count (Tally *tally, Subject subject, guint64 period)
{
  SiftReportRow *sum;
  guint32 id;

  for (SiftScope scope = 0; scope < SIFT_N_SCOPES; scope++)
    if (!(tally->scopes >> scope & 1))
      subject.ids[scope] = 0;
  if ((id = sift_interner_add (tally->subjects, &subject, sizeof subject)) == tally->sums->len)
    g_array_set_size (tally->sums, id + 1);
  sum = sift_array_at (tally->sums, SiftReportRow, id);
  sum->n_samples++;
  sum->period += period;
}

static guint32
get_leaf (const Tally *tally, guint32 row)
{
  SiftStack stack;

  if (row == SIFT_NONE || !(tally->scopes >> SIFT_SCOPE_FRAME & 1))
    return SIFT_NONE;
  stack = sift_stack_set_get_stack (tally->stacks, tally->stacks->stack_of_row[row]);
  return stack.depth > 0 ? stack.frames[0] : SIFT_NONE;
}

static void
count_row (Tally *tally, guint32 row)
{
  const SiftRows *rows = &tally->index->rows;
  Subject subject = { {
      [SIFT_SCOPE_STATE] = rows->state[row],
      [SIFT_SCOPE_EVENT] = rows->event[row],
      [SIFT_SCOPE_CPU] = rows->cpu[row],
      [SIFT_SCOPE_FRAME] = get_leaf (tally, row),
  } };
  SiftBranchRun run;

  if (!(tally->scopes & BRANCH_SCOPES))
    {
      count (tally, subject, rows->cost[row]);
      return;
    }
  run = sift_index_get_branches_of (tally->index, row);
  for (gsize i = run.first; i < run.first + run.count; i++)
    {
      subject.ids[SIFT_SCOPE_BRANCH_FROM] = tally->stacks->branch_frames[2 * i];
      subject.ids[SIFT_SCOPE_BRANCH_TO] = tally->stacks->branch_frames[2 * i + 1];
      if (tally->admits_branch == NULL || tally->admits_branch[i])
        count (tally, subject, 1);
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
count_waits (Tally *tally, const SiftSelection *selection)
{
  gboolean are_one_event = asks_for_all_waits (selection->filter);

  for (guint i = 0; i < selection->waits->len && !(tally->scopes & BRANCH_SCOPES); i++)
    {
      const SiftWaitPiece *piece = sift_selection_get_piece (selection, i);
      const SiftWait *wait = sift_index_get_wait (tally->index, piece->wait);
      Subject subject = { {
          [SIFT_SCOPE_STATE] = wait->state,
          [SIFT_SCOPE_EVENT] =
              sift_index_get_wait_event (tally->index, are_one_event ? SIFT_WAIT_UNTOLD : wait->kind),
          [SIFT_SCOPE_CPU] = wait->cpu,
          [SIFT_SCOPE_FRAME] = get_leaf (tally, wait->stack_row),
      } };

      count (tally, subject, piece->end_ns - piece->start_ns);
    }
}

static int
compare_values (gconstpointer a, gconstpointer b, gpointer keys)
{
  int order = 0;

  for (guint i = 0; i < ((const GArray *) keys)->len && order == 0; i++)
    order = sift_key_value_compare (&((const SiftReportRow *) a)->values[i],
                                    &((const SiftReportRow *) b)->values[i]);
  return order;
}

static int
compare_periods (gconstpointer a, gconstpointer b)
{
  return SIFT_COMPARE (((const SiftReportRow *) b)->period, ((const SiftReportRow *) a)->period);
}

static void
merge_equal_rows (SiftReportEvent *event, const GArray *keys)
{
  SiftReportRow *rows = (SiftReportRow *) event->rows->data;
  guint n_merged = 0;

  g_array_sort_with_data (event->rows, compare_values, (gpointer) keys);
  for (guint i = 0; i < event->rows->len; i++)
    {
      event->n_samples += rows[i].n_samples;
      event->period += rows[i].period;
      if (n_merged > 0 && compare_values (&rows[n_merged - 1], &rows[i], (gpointer) keys) == 0)
        {
          rows[n_merged - 1].n_samples += rows[i].n_samples;
          rows[n_merged - 1].period += rows[i].period;
          g_free (rows[i].values);
        }
      else
        rows[n_merged++] = rows[i];
    }
  g_array_set_size (event->rows, n_merged);
  /* The sort is stable, so equal periods stay in the order of their values. */
  g_array_sort (event->rows, compare_periods);
}

static void
clear_event (gpointer data)
{
  SiftReportEvent *event = data;

  for (guint i = 0; i < event->rows->len; i++)
    g_free (g_array_index (event->rows, SiftReportRow, i).values);
  g_array_unref (event->rows);
}

static GArray *
make_events (const Tally *tally)
{
  guint32 n_events = sift_index_get_wait_event (tally->index, SIFT_N_WAIT_KINDS);
  GArray *events = sift_array_new (SiftReportEvent);

  g_array_set_clear_func (events, clear_event);
  for (guint32 event = 0; event < n_events; event++)
    sift_array_add (events, &(SiftReportEvent){ event, .rows = sift_array_new (SiftReportRow) });

  for (guint32 id = 0; id < tally->sums->len; id++)
    {
      const Subject *subject = sift_interner_get (tally->subjects, id, NULL);
      SiftReportRow row = g_array_index (tally->sums, SiftReportRow, id);

      row.values = g_new (SiftKeyValue, tally->keys->len);
      for (guint i = 0; i < tally->keys->len; i++)
        row.values[i] =
            get_key (tally->keys, i)
                ->get (tally->index, tally->stacks, subject->ids[get_key (tally->keys, i)->scope]);
      sift_array_add (g_array_index (events, SiftReportEvent, subject->ids[SIFT_SCOPE_EVENT]).rows, &row);
    }

  for (guint32 event = n_events; event-- > 0;)
    if (g_array_index (events, SiftReportEvent, event).rows->len > 0)
      merge_equal_rows (sift_array_at (events, SiftReportEvent, event), tally->keys);
    else
      g_array_remove_index (events, event);
  return events;
}

GArray *
sift_report_new (const SiftSelection *selection, const SiftStackSet *stacks, const GArray *keys)
{
  g_autoptr (SiftInterner) subjects = sift_interner_new ();
  g_autoptr (GArray) sums = sift_array_new (SiftReportRow);
  Tally tally = { selection->index,        stacks, keys, collect_scopes (keys), subjects, sums,
                  selection->admits_branch };

  for (guint32 i = 0; i < selection->n_rows; i++)
    count_row (&tally, selection->rows[i]);
  count_waits (&tally, selection);
  return make_events (&tally);
}
