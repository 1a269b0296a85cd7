/* One sample or wait in full: whose it is, its stack and its fields. It belongs inside a result view. */

#pragma once

#include <gtk/gtk.h>

#include "analysis/sift-sample-list.h"
#include "app/session/sift-analysis.h"

#define SIFT_TYPE_SAMPLE_PANE (sift_sample_pane_get_type ())
G_DECLARE_FINAL_TYPE (SiftSamplePane, sift_sample_pane, SIFT, SAMPLE_PANE, GtkBox)

/* @listed is of @input, or NULL for none. */
void sift_sample_pane_show (SiftSamplePane *self, SiftAnalysisInput *input, const SiftListed *listed);
/* What it shows, to copy. */
char *sift_sample_pane_dup_text (SiftSamplePane *self);
void sift_sample_pane_focus_stack (SiftSamplePane *self);
