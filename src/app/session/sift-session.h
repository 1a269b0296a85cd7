/* One open recording and what the user has chosen of it. Widgets change the filter here and watch the
 * signals; they never call one another. It belongs to the main thread.
 *
 *   "filter-changed"   at once: the filter and the ticks are new, or the event is
 *   "history-changed"  there is more or less to undo or redo
 *   "search-changed"   other tasks match
 *   "slice-changed"    once a worker has applied that filter
 *   "stacks-changed"   after each new slice, whenever unwinding starts or ends, and for a new baseline
 *
 * It unwinds in the background: every sample, or only the tasks that its first filter chose until a later
 * filter asks for more. */

#pragma once

#include "app/session/sift-baseline.h"
#include "app/session/sift-search.h"
#include "app/session/sift-slice.h"
#include "app/session/sift-spotlight.h"
#include "app/session/sift-ticks.h"
#include "app/session/sift-zoom.h"
#include "cli/sift-cli.h"

#define SIFT_TYPE_SESSION (sift_session_get_type ())
G_DECLARE_FINAL_TYPE (SiftSession, sift_session, SIFT, SESSION, GObject)

/* The filter of @options is not used: @filter is. */
SiftSession *sift_session_new (SiftOverview *overview, SiftFilter *filter, const SiftOptions *options);

SiftOverview *sift_session_get_overview (SiftSession *self);
const SiftOptions *sift_session_get_options (SiftSession *self);
SiftZoom *sift_session_get_zoom (SiftSession *self);
SiftSpotlight *sift_session_get_spotlight (SiftSession *self);
SiftBaseline *sift_session_get_baseline (SiftSession *self);

/* Change only a copy of it. */
SiftFilter *sift_session_get_filter (SiftSession *self);
/* Each change is a step to undo. */
void sift_session_set_filter (SiftSession *self, SiftFilter *filter);
const SiftTicks *sift_session_get_ticks (SiftSession *self);
/* Puts @span, which lies in the recording, in place of all that the filter says about time. NULL is all. */
void sift_session_set_time_range (SiftSession *self, const SiftSpan *span);
/* The same with any number of SiftSpans. */
void sift_session_set_ranges (SiftSession *self, const GArray *ranges);
/* The SiftSpans of the recording that the filter lets through, rising. Empty if it says nothing of time, too.
 */
const GArray *sift_session_get_ranges (SiftSession *self);

/* The changes between these two are one step, or none unless it @is_kept. They may come faster than results.
 */
void sift_session_begin_gesture (SiftSession *self);
void sift_session_end_gesture (SiftSession *self, gboolean is_kept);
gboolean sift_session_is_in_gesture (SiftSession *self);
/* @direction is -1 to undo and 1 to redo. */
gboolean sift_session_can_step (SiftSession *self, int direction);
void sift_session_step (SiftSession *self, int direction);
/* Puts the steps of @earlier, and with them its filter, in place of its own. */
void sift_session_inherit_history (SiftSession *self, SiftSession *earlier);

/* The event that is drawn, and that costs are of, which may be a kind of wait. It gives way to a filter that
 * wants only others. Setting one that the recording lacks does nothing. */
guint32 sift_session_get_event (SiftSession *self);
void sift_session_set_event (SiftSession *self, guint32 event);

/* A search hides rows of the sidebar and the timeline, and changes no result. */
void sift_session_search (SiftSession *self, const char *text);
/* A SiftMatch for each thread, or NULL if nothing is searched for. */
const guint8 *sift_session_get_matches (SiftSession *self);

/* The latest, or NULL before the first. */
const SiftSlice *sift_session_get_slice (SiftSession *self);
/* Whether that slice is the current filter's. */
gboolean sift_session_is_settled (SiftSession *self);
/* Work on a slice holds the session. A gesture's next slice waits for that, or no result would ever finish.
 */
void sift_session_hold (SiftSession *self);
void sift_session_release (SiftSession *self);

/* Stacks for every row of the slice, or NULL if there are none yet. */
SiftStackSet *sift_session_get_stacks (SiftSession *self);
/* The same, but NULL unless they are of the whole recording. */
SiftStackSet *sift_session_get_whole_stacks (SiftSession *self);
/* Takes a reference to such stacks, in place of unwinding. */
void sift_session_adopt_stacks (SiftSession *self, SiftStackSet *stacks);
/* NULL unless it is unwinding. */
SiftProgress *sift_session_get_unwinding_progress (SiftSession *self);
/* A sentence on why unwinding ended early, or NULL. It then stays so until it is resumed. */
const char *sift_session_get_unwinding_trouble (SiftSession *self);
void sift_session_stop_unwinding (SiftSession *self);
void sift_session_resume_unwinding (SiftSession *self);
/* Names the frames again with a copy of @paths. */
void sift_session_set_paths (SiftSession *self, const SiftSymbolPaths *paths);
/* Whether unwinding asks debuginfod servers. Forbidding it holds for what starts from then on. */
gboolean sift_session_may_download (SiftSession *self);
void sift_session_forbid_downloads (SiftSession *self);
