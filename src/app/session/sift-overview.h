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

  guint8 *state_is_sampled;
  guint32 *n_sampled_threads; /* by process */
  guint32 *colors;            /* by process: the rank of its name, so that equal names look alike */
  GPtrArray *keywords;        /* by thread: its names and ids, case-folded, one a line */
} SiftOverview;

/* Its event is the first that @filter lets through. It is cancelled through @progress. */
void sift_overview_open_async (const char *path,
                               SiftFilter *filter,
                               SiftProgress *progress,
                               GAsyncReadyCallback callback,
                               gpointer user_data);
SiftOverview *sift_overview_open_finish (GAsyncResult *result, GError **error);
SiftOverview *sift_overview_ref (SiftOverview *self);
void sift_overview_unref (SiftOverview *self);

/* @preferred, unless @filter lets through only other events that have samples: then the first of those. */
guint32 sift_overview_choose_event (const SiftOverview *self, SiftFilter *filter, guint32 preferred);
/* From the first sample to the last, or to the end of the last wait. */
SiftSpan sift_overview_get_span (const SiftOverview *self);
/* The part of @span that lies in the recording, as "1.5 – 3.25 s" after its first sample. */
char *sift_overview_format_span (const SiftOverview *self, SiftSpan span);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (SiftOverview, sift_overview_unref)
