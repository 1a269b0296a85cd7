/* The selection at a glance: its figures, what costs the most, and the file's header. */

#pragma once

#include "app/results/sift-result-view.h"

#define SIFT_TYPE_SUMMARY_VIEW (sift_summary_view_get_type ())
G_DECLARE_FINAL_TYPE (SiftSummaryView, sift_summary_view, SIFT, SUMMARY_VIEW, SiftResultView)
