/* The view Flame Graph. */

#pragma once

#include "app/results/sift-result-view.h"

#define SIFT_TYPE_FLAME_VIEW (sift_flame_view_get_type ())
G_DECLARE_FINAL_TYPE (SiftFlameView, sift_flame_view, SIFT, FLAME_VIEW, SiftResultView)
