/* The report's hierarchy, by keys that the user picks. */

#pragma once

#include "app/ledger/sift-book-view.h"

#define SIFT_TYPE_HIERARCHY_VIEW (sift_hierarchy_view_get_type ())
G_DECLARE_FINAL_TYPE (SiftHierarchyView, sift_hierarchy_view, SIFT, HIERARCHY_VIEW, SiftBookView)
