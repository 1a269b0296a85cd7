/* Work on a session's current selection and stacks, for the views that need both. */

#pragma once

#include "app/session/sift-session.h"

typedef struct
{
  SiftSelection *selection;
  SiftStackSet *stacks; /* NULL if the session has none yet */
  guint32 event;
} SiftAnalysisInput;

/* Runs on a worker, and cannot fail. */
typedef gpointer (*SiftAnalysisFunc) (const SiftAnalysisInput *input);

/* @session must have a slice. */
void sift_analyze_async (SiftSession *session,
                         SiftAnalysisFunc analyze,
                         GDestroyNotify free_result,
                         GCancellable *cancellable,
                         GAsyncReadyCallback callback,
                         gpointer user_data);
/* NULL if it was cancelled. */
gpointer sift_analyze_finish (GAsyncResult *result);
