#include "config.h"

#include "app/session/sift-slice.h"

#include <glib/gi18n-lib.h>

#include "analysis/sift-empty-selection.h"
#include "app/session/sift-ticks.h"
#include "app/session/sift-work.h"
#include "util/sift-text.h"

typedef struct
{
  SiftOverview *overview;
  SiftFilter *filter;
  guint32 event;
  SiftStackSet *stacks;
  SiftLayer *earlier_whole;
  SiftLayer *earlier_timeless;
} Slicing;

SiftSelection *
sift_slice_select (SiftOverview *overview, SiftFilter *filter, const SiftStackSet *stacks)
{
  g_autoptr (SiftSelection) chosen = sift_filter_get_n_terms (filter) > 0
                                         ? sift_selection_new (overview->everything->recording, filter)
                                         : sift_selection_ref (overview->everything);

  if (chosen->awaits_stacks && stacks != NULL && sift_selection_is_covered (chosen, stacks))
    return sift_selection_refine (chosen, stacks, NULL);
  return g_steal_pointer (&chosen);
}

static SiftLayer *
dup_whole (const Slicing *slicing)
{
  if (slicing->overview->whole->event == slicing->event)
    return sift_layer_ref (slicing->overview->whole);
  if (slicing->earlier_whole->event == slicing->event)
    return sift_layer_ref (slicing->earlier_whole);
  return sift_layer_new (slicing->overview->everything, slicing->event);
}

static SiftLayer *
dup_timeless (const Slicing *slicing, const SiftSlice *slice)
{
  SiftLayer *earlier = slicing->earlier_timeless;
  g_autoptr (SiftFilter) filter = sift_filter_copy (slicing->filter);
  g_autoptr (SiftSelection) selection = NULL;

  sift_filter_remove_key (filter, SIFT_KEY_TIME);
  if (sift_filter_get_n_terms (filter) == 0)
    return sift_layer_ref (slice->whole);
  if (earlier->event == slicing->event && !earlier->selection->awaits_stacks &&
      sift_filter_equal (earlier->selection->filter, filter))
    return sift_layer_ref (earlier);
  selection = sift_filter_equal (filter, slicing->filter)
                  ? sift_selection_ref (slice->selection)
                  : sift_slice_select (slicing->overview, filter, slicing->stacks);
  return sift_layer_new (selection, slicing->event);
}

static SiftTaskCosts *
dup_costs (const SiftSlice *slice, const SiftSelection *selection)
{
  if (selection == slice->whole->selection)
    return sift_task_costs_ref (slice->whole->costs);
  if (selection == slice->timeless->selection)
    return sift_task_costs_ref (slice->timeless->costs);
  return sift_task_costs_new (selection, slice->event);
}

static char *
explain_lack_of_event (const SiftSelection *selection, guint32 event, const SiftTaskCosts *costs)
{
  static const char *const lacking_waits[SIFT_N_WAIT_KINDS] = {
    [SIFT_WAIT_BLOCKED] = N_ ("No blocked time is selected. Choose another event in the timeline"),
    [SIFT_WAIT_PREEMPTED] = N_ ("No preempted time is selected. Choose another event in the timeline"),
    [SIFT_WAIT_UNTOLD] = N_ ("No time off the CPU is selected. Choose another event in the timeline"),
  };
  g_autofree char *name = sift_index_dup_event_title (selection->index, event);

  if (event >= selection->index->events->len)
    return costs->total.cost > 0 ? NULL : g_strdup (_ (lacking_waits[event - selection->index->events->len]));
  for (guint32 i = 0; i < selection->n_rows; i++)
    if (selection->index->rows.event[selection->rows[i]] == event)
      return NULL;
  if (selection->n_rows == 0)
    return g_strdup (_ ("Only waits are selected. Choose “Off CPU” as the event in the timeline"));
  return g_strdup_printf (_ ("No sample of “%s” is selected. Choose another event in the timeline"), name);
}

static gpointer
cut_slice (gpointer input, GError **error)
{
  Slicing *slicing = input;
  g_autoptr (SiftFilter) without_tasks = sift_filter_copy_without_tasks (slicing->filter);
  g_autoptr (SiftSelection) offered = sift_slice_select (slicing->overview, without_tasks, slicing->stacks);
  SiftSlice *self = g_new0 (SiftSlice, 1);

  self->selection = sift_filter_equal (without_tasks, slicing->filter)
                        ? sift_selection_ref (offered)
                        : sift_slice_select (slicing->overview, slicing->filter, slicing->stacks);
  self->event = slicing->event;
  self->whole = dup_whole (slicing);
  self->timeless = dup_timeless (slicing, self);
  self->costs = dup_costs (self, self->selection);
  self->offered_costs =
      offered == self->selection ? sift_task_costs_ref (self->costs) : dup_costs (self, offered);
  if (sift_selection_is_empty (self->selection))
    self->why_empty = sift_empty_selection_explain (self->selection,
                                                    self->selection->awaits_stacks ? NULL : slicing->stacks);
  else
    self->why_no_costs = explain_lack_of_event (self->selection, self->event, self->costs);
  return self;
}

static void
free_slicing (gpointer input)
{
  Slicing *slicing = input;

  sift_layer_unref (slicing->earlier_timeless);
  sift_layer_unref (slicing->earlier_whole);
  g_clear_pointer (&slicing->stacks, sift_stack_set_unref);
  g_object_unref (slicing->filter);
  sift_overview_unref (slicing->overview);
  g_free (slicing);
}

void
sift_slice_new_async (SiftOverview *overview,
                      SiftFilter *filter,
                      guint32 event,
                      SiftStackSet *stacks,
                      const SiftSlice *earlier,
                      GCancellable *cancellable,
                      GAsyncReadyCallback callback,
                      gpointer user_data)
{
  static const SiftWork work = { cut_slice, free_slicing, (GDestroyNotify) sift_slice_free };
  Slicing *slicing = g_new (Slicing, 1);

  *slicing = (Slicing){
    .overview = sift_overview_ref (overview),
    .filter = g_object_ref (filter),
    .event = event,
    .stacks = stacks != NULL ? sift_stack_set_ref (stacks) : NULL,
    .earlier_whole = sift_layer_ref (earlier != NULL ? earlier->whole : overview->whole),
    .earlier_timeless = sift_layer_ref (earlier != NULL ? earlier->timeless : overview->whole),
  };
  sift_work_async (&work, slicing, cancellable, callback, user_data);
}

SiftSlice *
sift_slice_new_finish (GAsyncResult *result, GError **error)
{
  return sift_work_finish (result, error);
}

void
sift_slice_free (SiftSlice *self)
{
  sift_selection_unref (self->selection);
  sift_task_costs_unref (self->costs);
  sift_task_costs_unref (self->offered_costs);
  sift_layer_unref (self->whole);
  sift_layer_unref (self->timeless);
  g_free (self->why_empty);
  g_free (self->why_no_costs);
  g_free (self);
}
