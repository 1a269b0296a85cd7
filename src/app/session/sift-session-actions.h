/* The commands that change a session's filter or zoom, for any menu, button or key. A window offers them as
 * "session.NAME". Those that have nothing to do are disabled.
 *
 *   undo, redo, reset-filter, zoom-in, zoom-out, reset-zoom, reset-zoom-and-filter
 *   zoom-in-on-selection, filter-in-on-selection
 *   only-process, exclude-process, only-thread, exclude-thread,
 *   zoom-in-on-thread, filter-by-time-of-thread      these take a task's place in the index, as "u"
 *   only-cpu, exclude-cpu                            and these a CPU's number
 *   clear-function                                   of the spotlight
 *   event                                            its state is the chosen event, as "u" */

#pragma once

#include "app/session/sift-session.h"

/* The group keeps @session alive. */
GSimpleActionGroup *sift_session_actions_new (SiftSession *session);
