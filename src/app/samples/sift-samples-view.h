/* The selected samples one by one, beside the chosen one's stack and fields. */

#pragma once

#include "app/results/sift-result-view.h"

#define SIFT_TYPE_SAMPLES_VIEW (sift_samples_view_get_type ())
G_DECLARE_FINAL_TYPE (SiftSamplesView, sift_samples_view, SIFT, SAMPLES_VIEW, SiftResultView)
