/* The tabs of the result views, or in their place the reason why there are no results.
 *
 * The property "view" is the name of the shown one. A view is made when it is first shown. */

#pragma once

#include "app/results/sift-result-view.h"

#define SIFT_TYPE_RESULTS (sift_results_get_type ())
G_DECLARE_FINAL_TYPE (SiftResults, sift_results, SIFT, RESULTS, GtkBox)

void sift_results_attach (SiftResults *self, SiftSession *session);
/* NULL until there are results. */
SiftResultView *sift_results_get_view (SiftResults *self);
/* Shows that view, and gives it the focus. */
void sift_results_go_to (SiftResults *self, const char *name);
void sift_results_search (SiftResults *self);
