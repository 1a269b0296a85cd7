#include "config.h"

#include "analysis/sift-diff.h"

#include <glib/gi18n-lib.h>

#include "util/sift-text.h"

static int
compare_rows (gconstpointer pointer_a, gconstpointer pointer_b, gpointer keys)
{
  const SiftDiffRow *a = pointer_a;
  const SiftDiffRow *b = pointer_b;
  int order = sift_change_compare (&a->change, &b->change);

  for (guint i = 0; order == 0 && i < ((const GArray *) keys)->len; i++)
    order = sift_key_value_compare (a->values[i], b->values[i]);
  return order;
}

/* The report keeps each value once for both sides, so equal rows have equal pointers. */
static GArray *
pair_rows (const SiftReportEvent *const *sides, const SiftReportOptions *options)
{
  g_autoptr (SiftInterner) places = sift_interner_new ();
  GArray *rows = sift_array_new (SiftDiffRow);

  for (SiftSide side = 0; side < SIFT_N_SIDES; side++)
    for (guint i = 0; i < sides[side]->root->n_children; i++)
      {
        const SiftReportRow *own = sides[side]->root->children[i];
        guint32 place = sift_interner_add (places, own->values, options->keys->len * sizeof (gpointer));
        SiftDiffRow *row;

        if (place == rows->len)
          sift_array_add (rows, &(SiftDiffRow){ own->values });
        row = sift_array_at (rows, SiftDiffRow, place);
        row->change.costs[side] = options->has_inclusive ? own->inclusive : own->period;
        row->n_samples[side] = own->n_samples;
      }
  return rows;
}

static void
rank_rows (SiftDiffEvent *event, const GArray *keys)
{
  SiftDiffRow *rows = (SiftDiffRow *) event->rows->data;

  for (guint i = 0; i < event->rows->len; i++)
    rows[i].change = sift_change_measure (&event->scale, rows[i].change.costs[SIFT_BEFORE],
                                          rows[i].change.costs[SIFT_AFTER]);
  g_array_sort_with_data (event->rows, compare_rows, (gpointer) keys);
  if (event->rows->len > 1 && sift_change_is_echo (&rows[0].change, &rows[1].change, &event->scale))
    {
      SiftDiffRow echo = rows[0];

      rows[0] = rows[1];
      rows[1] = echo;
    }
}

/* The name of the costliest program of @side, or NULL if it has one that the other side has too. */
static const char *
find_lone_program (const SiftDiffEvent *event, guint place, SiftSide side)
{
  g_autoptr (GHashTable) of_other = g_hash_table_new (NULL, NULL);
  const SiftDiffRow *costliest = NULL;

  for (guint i = 0; i < event->rows->len; i++)
    if (sift_diff_event_get_row (event, i)->change.costs[!side] > 0)
      g_hash_table_add (of_other, (gpointer) sift_diff_event_get_row (event, i)->values[place]);
  for (guint i = 0; i < event->rows->len; i++)
    {
      const SiftDiffRow *row = sift_diff_event_get_row (event, i);
      const SiftKeyValue *binary = row->values[place];

      if (row->change.costs[side] == 0 || !binary->is_known || *binary->name == '[' ||
          sift_is_library_name (binary->name))
        continue;
      if (g_hash_table_contains (of_other, binary))
        return NULL;
      if (costliest == NULL || row->change.costs[side] > costliest->change.costs[side])
        costliest = row;
    }
  return costliest != NULL ? costliest->values[place]->name : NULL;
}

/* People keep the old build under another name, and would then see all of it as gone and new. */
static void
doubt_programs (SiftDiff *self, const SiftDiffEvent *event)
{
  for (guint place = 0; place < self->keys->len; place++)
    if (g_array_index (self->keys, SiftKey, place) == SIFT_KEY_DSO)
      {
        const char *before = find_lone_program (event, place, SIFT_BEFORE);
        const char *after = find_lone_program (event, place, SIFT_AFTER);

        if (before != NULL && after != NULL)
          g_ptr_array_add (
              self->notices,
              sift_diagnostic_new (SIFT_CAUSE_SIDES_DIFFER, after,
                                   _ ("The program is “%s” before and “%s” after, so its functions are not "
                                      "matched; use --sort symbol, or “Match by Name Alone” in the window"),
                                   before, after));
      }
}

static const SiftReportEvent *
find_event (const SiftReport *report, SiftSide side, guint32 event)
{
  for (guint i = 0; i < sift_report_get_n_events (report); i++)
    if (sift_report_get_event (report, i)->side == side && sift_report_get_event (report, i)->event == event)
      return sift_report_get_event (report, i);
  return NULL;
}

static void
add_event (SiftDiff *self, const SiftComparison *comparison, const SiftReportOptions *options, guint32 later)
{
  SiftDiffEvent event = { 0 };
  const SiftReportEvent *sides[SIFT_N_SIDES];

  if (!sift_comparison_get_scale (comparison, later, &event.scale))
    return;
  event.scale.counts_branches = sift_report_counts_branches (self->keys);
  for (SiftSide side = 0; side < SIFT_N_SIDES; side++)
    {
      if ((sides[side] = find_event (self->report, side, event.scale.events[side])) == NULL)
        return;
      event.scale.totals[side] = sides[side]->root->period;
      event.n_samples[side] = sides[side]->root->n_samples;
    }
  event.rows = pair_rows (sides, options);
  rank_rows (&event, self->keys);
  sift_comparison_add_doubts (comparison, &event.scale, self->notices);
  if (later >= event.scale.index->events->len && !options->has_inclusive &&
      sift_report_needs_stacks (self->keys))
    g_ptr_array_add (self->notices,
                     sift_diagnostic_new (SIFT_CAUSE_WAITS_BY_SELF,
                                          sift_index_get_event_name (event.scale.index, later),
                                          _ ("All waits end in the scheduler, so self costs do not tell who "
                                             "waits; add --children")));
  if (self->events->len == 0)
    doubt_programs (self, &event);
  sift_array_add (self->events, &event);
}

static void
note_if_left_out (SiftDiff *self, const SiftComparison *comparison, const SiftReportEvent *own)
{
  const char *name = sift_index_get_event_name (comparison->selections[own->side]->index, own->event);

  for (guint i = 0; i < self->events->len; i++)
    if (sift_diff_get_event (self, i)->scale.events[own->side] == own->event)
      return;
  g_ptr_array_add (self->notices, sift_diagnostic_new (SIFT_CAUSE_EVENT_NOT_COMPARED, name,
                                                       own->side == SIFT_BEFORE
                                                           ? _ ("%s is not compared, being only there before")
                                                           : _ ("%s is not compared, being only there after"),
                                                       name));
}

SiftDiff *
sift_diff_new (const SiftComparison *comparison, const SiftReportOptions *options)
{
  SiftReport *report = sift_report_new_of_both (comparison, options);
  SiftDiff *self;

  if (report == NULL)
    return NULL;
  self = g_new (SiftDiff, 1);
  *self = (SiftDiff){ options->keys, sift_array_new (SiftDiffEvent), sift_diagnostics_new (), report };
  for (guint i = 0; i < sift_report_get_n_events (report); i++)
    if (sift_report_get_event (report, i)->side == SIFT_AFTER)
      add_event (self, comparison, options, sift_report_get_event (report, i)->event);
  for (guint i = 0; i < sift_report_get_n_events (report); i++)
    note_if_left_out (self, comparison, sift_report_get_event (report, i));
  return self;
}

void
sift_diff_free (SiftDiff *self)
{
  for (guint i = 0; i < self->events->len; i++)
    g_array_unref (sift_diff_get_event (self, i)->rows);
  g_array_unref (self->events);
  g_ptr_array_unref (self->notices);
  sift_report_free (self->report);
  g_free (self);
}
