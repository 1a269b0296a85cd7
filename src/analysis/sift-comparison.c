#include "config.h"

#include "analysis/sift-comparison.h"

#include <glib/gi18n-lib.h>

#include "analysis/sift-call-tree.h"
#include "analysis/sift-empty-selection.h"
#include "analysis/sift-missing-stacks.h"
#include "model/sift-event-name.h"
#include "util/sift-text.h"

/* Waits are measured and not sampled, but still vary from run to run. They count as one draw for each of
 * these. */
#define WAIT_GRAIN_NS 1e6

typedef enum
{
  WHOLE_NAME,
  SHORT_NAME,
  BARE_NAME,
  N_SPELLINGS
} Spelling;

static const char *
spell (const SiftIndex *index, guint32 event, Spelling spelling)
{
  const SiftEvent *info = sift_index_get_event (index, event);

  return sift_index_get_text (index, (guint32[]){ info->name, info->short_name, info->bare_name }[spelling]);
}

/* The events with samples that are spelt as @name. */
static GArray *
find_namesakes (const SiftIndex *index, Spelling spelling, const char *name)
{
  GArray *events = sift_array_new (guint32);

  for (guint32 event = 0; event < index->events->len; event++)
    if (sift_index_get_event (index, event)->n_samples > 0 &&
        strcmp (spell (index, event, spelling), name) == 0)
      sift_array_add (events, &event);
  return events;
}

guint32
sift_find_same_event (const SiftIndex *index, guint32 event, const SiftIndex *other)
{
  if (event >= index->events->len)
    return sift_index_get_wait_event (other, event - index->events->len);
  for (Spelling spelling = 0; spelling < N_SPELLINGS; spelling++)
    {
      g_autoptr (GArray) ours = find_namesakes (index, spelling, spell (index, event, spelling));
      g_autoptr (GArray) theirs = find_namesakes (other, spelling, spell (index, event, spelling));

      if (spelling != WHOLE_NAME && (ours->len > 1 || theirs->len > 1))
        return SIFT_NONE;
      for (guint i = 0; i < MIN (ours->len, theirs->len); i++)
        if (g_array_index (ours, guint32, i) == event)
          return g_array_index (theirs, guint32, i);
    }
  return SIFT_NONE;
}

/* Samples of unequal periods count as Kish's effective sample size. */
static guint64
weigh_samples (const SiftSelection *selection, guint32 event, double *n_draws)
{
  const SiftRows *rows = &selection->index->rows;
  guint64 total = 0;
  double squares = 0;

  for (guint32 i = 0; i < selection->n_rows; i++)
    if (rows->event[selection->rows[i]] == event)
      {
        guint64 cost = rows->cost[selection->rows[i]];

        total = sift_add_costs (total, cost);
        squares += (double) cost * (double) cost;
      }
  *n_draws = total > 0 ? (double) total * (double) total / squares : 0;
  return total;
}

static guint64
weigh_waits (const SiftSelection *selection, guint32 event, double *n_draws)
{
  guint64 total = 0;

  for (guint i = 0; i < selection->waits->len; i++)
    {
      const SiftWaitPiece *piece = sift_selection_get_piece (selection, i);

      if (sift_index_is_wait_of (selection->index, sift_index_get_wait (selection->index, piece->wait),
                                 event))
        total = sift_add_costs (total, piece->end_ns - piece->start_ns);
    }
  *n_draws = (double) total / WAIT_GRAIN_NS;
  return total;
}

gboolean
sift_comparison_get_scale (const SiftComparison *self, guint32 event, SiftScale *scale)
{
  const SiftIndex *index = self->selections[SIFT_AFTER]->index;
  guint32 earlier = sift_find_same_event (index, event, self->selections[SIFT_BEFORE]->index);

  *scale = (SiftScale){ index, { earlier, event }, self->is_absolute };
  for (SiftSide side = 0; side < SIFT_N_SIDES && earlier != SIFT_NONE; side++)
    scale->totals[side] = (event < index->events->len ? weigh_samples : weigh_waits) (
        self->selections[side], scale->events[side], &scale->n_draws[side]);
  return scale->totals[SIFT_BEFORE] > 0 && scale->totals[SIFT_AFTER] > 0;
}

const char *
sift_side_get_title (SiftSide side)
{
  return side == SIFT_BEFORE ? _ ("Before") : _ ("After");
}

/* For each event of the index. */
static guint8 *
mark_selected_events (const SiftSelection *selection)
{
  guint8 *is_selected = g_new0 (guint8, (gsize) selection->index->events->len + 1);

  for (guint32 i = 0; i < selection->n_rows; i++)
    is_selected[selection->index->rows.event[selection->rows[i]]] = TRUE;
  return is_selected;
}

/* Printable: what @side has selected, between commas. */
static char *
list_events (const SiftComparison *self, SiftSide side)
{
  const SiftSelection *selection = self->selections[side];
  g_autofree guint8 *is_selected = mark_selected_events (selection);
  g_autoptr (GString) list = g_string_new (NULL);

  for (guint32 event = 0; event < selection->index->events->len; event++)
    if (is_selected[event])
      g_string_append_printf (list, "%s%s", list->len > 0 ? ", " : "",
                              sift_index_get_event_name (selection->index, event));
  if (selection->waits->len > 0)
    g_string_append_printf (list, "%s%s", list->len > 0 ? ", " : "", SIFT_OFF_CPU);
  return sift_dup_printable (list->str);
}

static gboolean
fail_for_events (const SiftComparison *self, GError **error)
{
  g_autofree char *before = list_events (self, SIFT_BEFORE);
  g_autofree char *after = list_events (self, SIFT_AFTER);

  return sift_fail (error, SIFT_ERROR_NOTHING_SELECTED,
                    _ ("The two sides have no event in common: before, “%s” has %s, and after, “%s” has %s; "
                       "record both with the same event"),
                    sift_recording_get_name (self->selections[SIFT_BEFORE]->recording), before,
                    sift_recording_get_name (self->selections[SIFT_AFTER]->recording), after);
}

gboolean
sift_comparison_choose_scale (const SiftComparison *self, guint32 event, SiftScale *scale, GError **error)
{
  const SiftIndex *index = self->selections[SIFT_AFTER]->index;
  g_autofree guint8 *is_selected = NULL;

  for (SiftSide side = 0; side < SIFT_N_SIDES; side++)
    if (sift_selection_is_empty (self->selections[side]))
      {
        g_autofree char *reason = sift_empty_selection_explain (self->selections[side], self->stacks[side]);

        return sift_fail (error, SIFT_ERROR_NOTHING_SELECTED, _ ("%s: %s"), sift_side_get_title (side),
                          reason);
      }
  if (event != SIFT_NONE && sift_comparison_get_scale (self, event, scale))
    return TRUE;
  is_selected = mark_selected_events (self->selections[SIFT_AFTER]);
  for (event = 0; event < index->events->len; event++)
    if (is_selected[event] && sift_comparison_get_scale (self, event, scale))
      return TRUE;
  return sift_comparison_get_scale (self, sift_index_get_wait_event (index, SIFT_WAIT_UNTOLD), scale) ||
         fail_for_events (self, error);
}

char *
sift_comparison_explain_missing_stacks (const SiftComparison *self, const SiftScale *scale)
{
  for (SiftSide side = 0; side < SIFT_N_SIDES; side++)
    {
      g_autofree char *reason =
          sift_missing_stacks_explain (self->selections[side], self->stacks[side], scale->events[side]);

      if (reason != NULL)
        return g_strdup_printf (_ ("%s: %s"), sift_side_get_title (side), reason);
    }
  return NULL;
}

/* Whether the event was counted in @mode: 'u' for user code, and 'k' for the kernel's. */
static gboolean
counts_mode (const char *event, char mode)
{
  g_autofree char *bare = NULL;
  g_autofree char *modifiers = NULL;

  sift_event_name_split (event, &bare, &modifiers);
  return strchr (modifiers, mode) != NULL || strpbrk (modifiers, "ukh") == NULL;
}

void
sift_comparison_add_doubts (const SiftComparison *self, const SiftScale *scale, GPtrArray *notices)
{
  const char *before =
      sift_index_get_event_name (self->selections[SIFT_BEFORE]->index, scale->events[SIFT_BEFORE]);
  const char *after = sift_index_get_event_name (scale->index, scale->events[SIFT_AFTER]);

  if (counts_mode (before, 'u') != counts_mode (after, 'u') ||
      counts_mode (before, 'k') != counts_mode (after, 'k'))
    g_ptr_array_add (
        notices, sift_diagnostic_new (SIFT_CAUSE_SIDES_DIFFER, after,
                                      _ ("%s before and %s after do not count the same code, in the kernel "
                                         "or outside it; record both with the same event and rights"),
                                      before, after));
}
