/* What all result views share. A view is computed only while it is shown, on a worker, and anew whenever the
 * selection, the stacks or the event change, or it is invalidated. A newer request cancels the older one, and
 * the last result stays up until the next is there.
 *
 * A subclass sets the properties "toolbar", which is optional, and "content". */

#pragma once

#include <adwaita.h>

#include "app/session/sift-analysis.h"

#define SIFT_TYPE_RESULT_VIEW (sift_result_view_get_type ())
G_DECLARE_DERIVABLE_TYPE (SiftResultView, sift_result_view, SIFT, RESULT_VIEW, GtkWidget)

struct _SiftResultViewClass
{
  GtkWidgetClass parent_class;

  SiftAnalyzer analyzer; /* its input always has stacks */
  /* Optional: in place of the analyzer's run() while there is a baseline. */
  gpointer (*compare) (const SiftSides *sides, gpointer question, GCancellable *cancellable);
  gboolean needs_event;   /* it says why it is empty if nothing of the chosen event is selected */
  gboolean wants_callers; /* it has a note if the samples have no call stacks */

  /* Optional, once: from now on it has a session. */
  void (*attach) (SiftResultView *self);
  /* Optional: the question for the analyzer. */
  gpointer (*ask) (SiftResultView *self);
  /* There is a new result. The one before is freed after this, on a worker. */
  void (*show) (SiftResultView *self);
  /* Optional: gives its search the focus. */
  void (*search) (SiftResultView *self);
};

void sift_result_view_attach (SiftResultView *self, SiftSession *session);
SiftSession *sift_result_view_get_session (SiftResultView *self);
SiftSpotlight *sift_result_view_get_spotlight (SiftResultView *self);
/* The question has changed. */
void sift_result_view_invalidate (SiftResultView *self);
/* Whether what it shows is the answer to the latest question. */
gboolean sift_result_view_is_current (SiftResultView *self);

/* These lend the latest result and what it was made from. Both are NULL before the first. */
gpointer sift_result_view_get_result (SiftResultView *self);
SiftAnalysisInput *sift_result_view_get_input (SiftResultView *self);

/* Until the next result: plain text on why there is nothing to show, in place of the content. */
void sift_result_view_excuse (SiftResultView *self, const char *title, const char *text);
/* Until the next result: a line of plain text above the content. */
void sift_result_view_set_note (SiftResultView *self, const char *text);
void sift_result_view_search (SiftResultView *self);
/* Opens @menu at a point of @widget, which is a view or inside one. */
void sift_result_view_show_menu (GtkWidget *widget, GMenuModel *menu, double x, double y);
