#include "app/session/sift-analysis.h"

#include "app/session/sift-work.h"

typedef struct
{
  SiftAnalysisInput input;
  SiftAnalysisFunc analyze;
} Analysis;

typedef struct
{
  SiftSession *session; /* weak */
  GAsyncReadyCallback callback;
  gpointer user_data;
} Request;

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
  Request *request = g_new (Request, 1);

  *request = (Request){ NULL, callback, user_data };
  g_set_weak_pointer (&request->session, session);
  sift_session_hold (session);
  self->analyze = analyze;
  self->input = (SiftAnalysisInput){
    .selection = sift_selection_ref (sift_session_get_slice (session)->selection),
    .stacks = stacks != NULL ? sift_stack_set_ref (stacks) : NULL,
    .event = sift_session_get_slice (session)->event,
  };
  sift_work_async (&(SiftWork){ run_analysis, free_analysis, free_result }, self, cancellable, on_analyzed,
                   request);
}

gpointer
sift_analyze_finish (GAsyncResult *result)
{
  return sift_work_finish (result, NULL);
}
