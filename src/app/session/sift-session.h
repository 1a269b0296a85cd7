/* One open recording and what the user has chosen of it. Widgets change the filter here and watch the
 * signals; they never call one another. It belongs to the main thread.
 *
 *   "filter-changed"   at once: the filter and the ticks are new
 *   "slice-changed"    once a worker has applied that filter
 *   "stacks-changed"   after each new slice, and whenever unwinding starts or ends
 *
 * It unwinds in the background: every sample, or only the tasks that its first filter chose until a later
 * filter asks for more. */

#pragma once

#include "app/session/sift-slice.h"
#include "app/session/sift-ticks.h"
#include "cli/sift-cli.h"

#define SIFT_TYPE_SESSION (sift_session_get_type ())
G_DECLARE_FINAL_TYPE (SiftSession, sift_session, SIFT, SESSION, GObject)

/* @options must outlive it. Its filter is not used: @filter is. */
SiftSession *sift_session_new (SiftOverview *overview, SiftFilter *filter, const SiftOptions *options);

SiftOverview *sift_session_get_overview (SiftSession *self);
const SiftOptions *sift_session_get_options (SiftSession *self);

/* Change only a copy of it. */
SiftFilter *sift_session_get_filter (SiftSession *self);
void sift_session_set_filter (SiftSession *self, SiftFilter *filter);
const SiftTicks *sift_session_get_ticks (SiftSession *self);
void sift_session_toggle_task (SiftSession *self, SiftTask task);
/* Puts @span, which lies in the recording, in place of all that the filter says about time. NULL is all. */
void sift_session_set_time_range (SiftSession *self, const SiftSpan *span);

/* The latest, or NULL before the first. */
const SiftSlice *sift_session_get_slice (SiftSession *self);
/* Whether that slice is the current filter's. */
gboolean sift_session_is_settled (SiftSession *self);

/* Stacks for every row of the slice, or NULL if there are none yet. */
SiftStackSet *sift_session_get_stacks (SiftSession *self);
/* NULL unless it is unwinding. */
SiftProgress *sift_session_get_unwinding_progress (SiftSession *self);
/* A sentence on why unwinding ended early, or NULL. It then stays so until it is resumed. */
const char *sift_session_get_unwinding_trouble (SiftSession *self);
void sift_session_stop_unwinding (SiftSession *self);
void sift_session_resume_unwinding (SiftSession *self);
/* Whether unwinding asks debuginfod servers. Forbidding it holds for what starts from then on. */
gboolean sift_session_may_download (SiftSession *self);
void sift_session_forbid_downloads (SiftSession *self);
