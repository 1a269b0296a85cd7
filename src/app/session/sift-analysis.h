/* Work on a session's current selection and stacks, for the views that need both. */

#pragma once

#include "app/session/sift-session.h"

/* It never changes, and keeps alive all that a result may borrow from. */
typedef struct
{
  SiftOverview *overview;
  const SiftIndex *index;
  SiftSelection *selection;
  SiftStackSet *stacks; /* NULL if the session has none yet */
  guint32 event;        /* the chosen one, which may be a kind of wait */
  SiftBasis *basis;     /* NULL unless there is a baseline */
} SiftAnalysisInput;

/* @session must have a slice. */
SiftAnalysisInput *sift_analysis_input_new (SiftSession *session);
SiftAnalysisInput *sift_analysis_input_ref (SiftAnalysisInput *self);
void sift_analysis_input_unref (SiftAnalysisInput *self);

/* The two sides of an input that has stacks and a baseline. */
typedef struct
{
  SiftComparison comparison;
  SiftScale scale; /* of the input's event */
} SiftSides;

/* For a worker. It fails, saying why, if they cannot be compared. Start with all zeros, and clear it either
 * way. */
gboolean sift_sides_init (SiftSides *self, const SiftAnalysisInput *input, GError **error);
void sift_sides_clear (SiftSides *self);

typedef struct
{
  /* Runs on a worker. It returns NULL if, and only if, it has seen @cancellable cancelled. */
  gpointer (*run) (SiftAnalysisInput *input, gpointer question, GCancellable *cancellable);
  GDestroyNotify free_question; /* NULL if there are none */
  GDestroyNotify free_result;
} SiftAnalyzer;

/* @session must have a slice. It takes @question. */
void sift_analyze_async (SiftSession *session,
                         const SiftAnalyzer *analyzer,
                         gpointer question,
                         GCancellable *cancellable,
                         GAsyncReadyCallback callback,
                         gpointer user_data);
/* NULL if it was cancelled. */
gpointer sift_analyze_finish (GAsyncResult *result);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (SiftAnalysisInput, sift_analysis_input_unref)
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (SiftSides, sift_sides_clear)
