/* A job's phase, its progress bar, and a Cancel button if it has an "action-name" for one. */

#pragma once

#include <gtk/gtk.h>

#include "util/sift-progress.h"

#define SIFT_TYPE_PROGRESS_VIEW (sift_progress_view_get_type ())
G_DECLARE_FINAL_TYPE (SiftProgressView, sift_progress_view, SIFT, PROGRESS_VIEW, GtkBox)

/* Follows @progress until it is given another, or NULL. */
void sift_progress_view_watch (SiftProgressView *self, SiftProgress *progress);
