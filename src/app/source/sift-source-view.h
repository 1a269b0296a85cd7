/* The spotlight's function: its source beside its instructions, each highlighting the other. */

#pragma once

#include "app/results/sift-result-view.h"

#define SIFT_TYPE_SOURCE_VIEW (sift_source_view_get_type ())
G_DECLARE_FINAL_TYPE (SiftSourceView, sift_source_view, SIFT, SOURCE_VIEW, SiftResultView)
