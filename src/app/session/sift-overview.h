/* An open file, and what the window knows of it whatever the filter. It never changes. */

#pragma once

#include "app/session/sift-layer.h"
#include "import/sift-import.h"

typedef struct
{
  char *path;
  SiftImport *import;
  const SiftIndex *index;

  SiftSelection *everything;
  SiftLayer *whole;           /* of the event that it was opened with */
  const SiftTaskCosts *costs; /* that layer's */

  gboolean has_waits[SIFT_N_WAIT_KINDS];
  guint8 *state_is_sampled;  /* of a thread that only waits, the states in which it does */
  guint32 *n_active_threads; /* by process: those with a sample or a wait */
  guint32 *colors;           /* by process: the rank of its name, so that equal names look alike */
  GPtrArray *keywords;       /* by thread: its names and ids, case-folded, one a line */
} SiftOverview;

/* Its event is the first that @filter lets through. It is cancelled through @progress. */
void sift_overview_open_async (const char *path,
                               SiftFilter *filter,
                               guint n_jobs,
                               SiftProgress *progress,
                               GAsyncReadyCallback callback,
                               gpointer user_data);
SiftOverview *sift_overview_open_finish (GAsyncResult *result, GError **error);
SiftOverview *sift_overview_ref (SiftOverview *self);
void sift_overview_unref (SiftOverview *self);

/* Whether @event can be chosen: it has samples, or is a kind of wait that the file has, or that of all its
 * waits. */
gboolean sift_overview_has_event (const SiftOverview *self, guint32 event);
/* @preferred, unless @filter lets through only other events that can be chosen: then the first of those, or
 * all waits if it keeps both kinds. */
guint32 sift_overview_choose_event (const SiftOverview *self, SiftFilter *filter, guint32 preferred);
/* From the first sample or wait to the end of the last. Times are told from the first sample, as --time
 * counts them, so those of earlier waits are negative. */
SiftSpan sift_get_active_span (const SiftIndex *index);
SiftSpan sift_overview_get_span (const SiftOverview *self);
/* The part of @span that lies in the recording, as "1.5 – 3.25 s" after its first sample. */
char *sift_overview_format_span (const SiftOverview *self, SiftSpan span);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (SiftOverview, sift_overview_unref)
