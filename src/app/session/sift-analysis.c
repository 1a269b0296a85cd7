#include "app/session/sift-analysis.h"

#include "app/session/sift-work.h"

typedef struct
{
  SiftAnalysisInput input;
  SiftAnalysisFunc analyze;
} Analysis;

static gpointer
run_analysis (gpointer input, GError **error)
{
  Analysis *self = input;

  return self->analyze (&self->input);
}

static void
free_analysis (gpointer input)
{
  Analysis *self = input;

  sift_selection_unref (self->input.selection);
  g_clear_pointer (&self->input.stacks, sift_stack_set_unref);
  g_free (self);
}

void
sift_analyze_async (SiftSession *session,
                    SiftAnalysisFunc analyze,
                    GDestroyNotify free_result,
                    GCancellable *cancellable,
                    GAsyncReadyCallback callback,
                    gpointer user_data)
{
  SiftStackSet *stacks = sift_session_get_stacks (session);
  Analysis *self = g_new (Analysis, 1);

  self->analyze = analyze;
  self->input = (SiftAnalysisInput){
    .selection = sift_selection_ref (sift_session_get_slice (session)->selection),
    .stacks = stacks != NULL ? sift_stack_set_ref (stacks) : NULL,
    .event = sift_session_get_overview (session)->event,
  };
  sift_work_async (&(SiftWork){ run_analysis, free_analysis, free_result }, self, cancellable, callback,
                   user_data);
}

gpointer
sift_analyze_finish (GAsyncResult *result)
{
  return sift_work_finish (result, NULL);
}
