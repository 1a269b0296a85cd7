/* The views Top Down and Bottom Up. */

#pragma once

#include "app/ledger/sift-book-view.h"

GType sift_top_down_view_get_type (void);
GType sift_bottom_up_view_get_type (void);
