/* All functions, and for the spotlight's its callers, callees and source lines. */

#pragma once

#include "app/ledger/sift-book-view.h"

#define SIFT_TYPE_CALLERS_VIEW (sift_callers_view_get_type ())
G_DECLARE_FINAL_TYPE (SiftCallersView, sift_callers_view, SIFT, CALLERS_VIEW, SiftBookView)
