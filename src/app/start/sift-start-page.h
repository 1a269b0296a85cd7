/* What an empty window shows: it invites a drop, and offers the example and recent files. */

#pragma once

#include <adwaita.h>

#define SIFT_TYPE_START_PAGE (sift_start_page_get_type ())
G_DECLARE_FINAL_TYPE (SiftStartPage, sift_start_page, SIFT, START_PAGE, GtkBox)
