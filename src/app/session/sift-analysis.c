#include "config.h"

#include "app/session/sift-analysis.h"

#include <glib/gi18n-lib.h>

#include "app/session/sift-work.h"

typedef struct
{
  const SiftAnalyzer *analyzer;
  SiftAnalysisInput *input;
  gpointer question;
  GCancellable *cancellable;
} Analysis;

typedef struct
{
  SiftSession *session; /* weak */
  GAsyncReadyCallback callback;
  gpointer user_data;
} Request;

SiftAnalysisInput *
sift_analysis_input_new (SiftSession *session)
{
  const SiftSlice *slice = sift_session_get_slice (session);
  SiftStackSet *stacks = sift_session_get_stacks (session);
  SiftBasis *basis = sift_baseline_get_basis (sift_session_get_baseline (session));
  SiftAnalysisInput *self = g_atomic_rc_box_new (SiftAnalysisInput);

  *self = (SiftAnalysisInput){
    .overview = sift_overview_ref (sift_session_get_overview (session)),
    .index = slice->selection->index,
    .selection = sift_selection_ref (slice->selection),
    .stacks = stacks != NULL ? sift_stack_set_ref (stacks) : NULL,
    .event = slice->event,
    .basis = basis != NULL ? sift_basis_ref (basis) : NULL,
  };
  return self;
}

SiftAnalysisInput *
sift_analysis_input_ref (SiftAnalysisInput *self)
{
  return g_atomic_rc_box_acquire (self);
}

static void
clear_input (gpointer data)
{
  SiftAnalysisInput *self = data;

  g_clear_pointer (&self->stacks, sift_stack_set_unref);
  g_clear_pointer (&self->basis, sift_basis_unref);
  sift_selection_unref (self->selection);
  sift_overview_unref (self->overview);
}

void
sift_analysis_input_unref (SiftAnalysisInput *self)
{
  g_atomic_rc_box_release_full (self, clear_input);
}

gboolean
sift_sides_init (SiftSides *self, const SiftAnalysisInput *input, GError **error)
{
  const SiftBasis *basis = input->basis;
  const SiftStackSet *stacks = basis->stacks != NULL ? basis->stacks : input->stacks;
  g_autoptr (SiftFilter) filter = sift_basis_dup_filter (basis, input->selection->filter, input->index);
  g_autofree char *chosen = NULL;
  g_autofree char *common = NULL;

  if (filter == NULL)
    return sift_fail (error, SIFT_ERROR_NOTHING_SELECTED,
                      _ ("The baseline has no process or thread with the name of a chosen one"));
  self->comparison =
      (SiftComparison){ { sift_slice_select (basis->overview, filter, stacks), input->selection },
                        { stacks, input->stacks },
                        basis->is_absolute,
                        basis->ignores_binaries };
  if (!sift_comparison_choose_scale (&self->comparison, input->event, &self->scale, error))
    return FALSE;
  if (self->scale.events[SIFT_AFTER] == input->event)
    return TRUE;
  chosen = sift_index_dup_event_title (input->index, input->event);
  common = sift_index_dup_event_title (input->index, self->scale.events[SIFT_AFTER]);
  return sift_fail (error, SIFT_ERROR_NOTHING_SELECTED,
                    _ ("“%s” is not on both sides. Choose another event in the timeline, such as “%s”"),
                    chosen, common);
}

void
sift_sides_clear (SiftSides *self)
{
  g_clear_pointer (&self->comparison.selections[SIFT_BEFORE], sift_selection_unref);
}

static void
on_analyzed (GObject *source, GAsyncResult *result, gpointer user_data)
{
  g_autofree Request *request = user_data;

  request->callback (source, result, request->user_data);
  if (request->session != NULL)
    sift_session_release (request->session);
  g_clear_weak_pointer (&request->session);
}

static gpointer
run_analysis (gpointer input, GError **error)
{
  Analysis *self = input;
  gpointer result = self->analyzer->run (self->input, self->question, self->cancellable);

  if (result == NULL)
    g_cancellable_set_error_if_cancelled (self->cancellable, error);
  return result;
}

static void
free_analysis (gpointer input)
{
  Analysis *self = input;

  if (self->question != NULL)
    self->analyzer->free_question (self->question);
  sift_analysis_input_unref (self->input);
  g_object_unref (self->cancellable);
  g_free (self);
}

void
sift_analyze_async (SiftSession *session,
                    const SiftAnalyzer *analyzer,
                    gpointer question,
                    GCancellable *cancellable,
                    GAsyncReadyCallback callback,
                    gpointer user_data)
{
  Analysis *self = g_new (Analysis, 1);
  Request *request = g_new (Request, 1);

  *request = (Request){ NULL, callback, user_data };
  g_set_weak_pointer (&request->session, session);
  sift_session_hold (session);
  *self = (Analysis){ analyzer, sift_analysis_input_new (session), question, g_object_ref (cancellable) };
  sift_work_async (&(SiftWork){ run_analysis, free_analysis, analyzer->free_result }, self, cancellable,
                   on_analyzed, request);
}

gpointer
sift_analyze_finish (GAsyncResult *result)
{
  return sift_work_finish (result, NULL);
}
