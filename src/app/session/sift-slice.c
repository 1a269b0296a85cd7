#include "app/session/sift-slice.h"

#include "analysis/sift-empty-selection.h"
#include "app/session/sift-ticks.h"
#include "app/session/sift-work.h"

typedef struct
{
  SiftOverview *overview;
  SiftFilter *filter;
  SiftStackSet *stacks;
} Slicing;

static SiftSelection *
select_rows (const Slicing *slicing, SiftFilter *filter)
{
  SiftSelection *everything = slicing->overview->everything;
  g_autoptr (SiftSelection) chosen = sift_filter_get_n_terms (filter) > 0
                                         ? sift_selection_new (everything->recording, filter)
                                         : sift_selection_ref (everything);

  if (chosen->awaits_stacks && slicing->stacks != NULL && sift_selection_is_covered (chosen, slicing->stacks))
    return sift_selection_refine (chosen, slicing->stacks, NULL);
  return g_steal_pointer (&chosen);
}

static gpointer
cut_slice (gpointer input, GError **error)
{
  Slicing *slicing = input;
  SiftOverview *overview = slicing->overview;
  g_autoptr (SiftFilter) without_tasks = sift_filter_copy_without_tasks (slicing->filter);
  g_autoptr (SiftSelection) offered = select_rows (slicing, without_tasks);
  SiftSlice *self = g_new0 (SiftSlice, 1);

  self->selection = select_rows (slicing, slicing->filter);
  self->costs = sift_task_costs_new (self->selection, overview->event);
  self->offered_costs = sift_task_costs_new (offered, overview->event);
  if (self->selection == overview->everything)
    self->activity = sift_activity_ref (overview->activity);
  else
    self->activity = sift_activity_new (self->selection, overview->event);
  if (sift_selection_is_empty (self->selection))
    self->why_empty = sift_empty_selection_explain (self->selection,
                                                    self->selection->awaits_stacks ? NULL : slicing->stacks);
  return self;
}

static void
free_slicing (gpointer input)
{
  Slicing *slicing = input;

  sift_overview_unref (slicing->overview);
  g_object_unref (slicing->filter);
  g_clear_pointer (&slicing->stacks, sift_stack_set_unref);
  g_free (slicing);
}

void
sift_slice_new_async (SiftOverview *overview,
                      SiftFilter *filter,
                      SiftStackSet *stacks,
                      GCancellable *cancellable,
                      GAsyncReadyCallback callback,
                      gpointer user_data)
{
  static const SiftWork work = { cut_slice, free_slicing, (GDestroyNotify) sift_slice_free };
  Slicing *slicing = g_new (Slicing, 1);

  *slicing = (Slicing){ sift_overview_ref (overview), g_object_ref (filter),
                        stacks != NULL ? sift_stack_set_ref (stacks) : NULL };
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
  sift_task_costs_free (self->costs);
  sift_task_costs_free (self->offered_costs);
  sift_activity_unref (self->activity);
  g_free (self->why_empty);
  g_free (self);
}
