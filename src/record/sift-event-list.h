/* Events as perf's -e takes them: "cycles:u,{a,b}:S,cpu/event=0x3c,umask=0/,sched:sched_switch". */

#pragma once

#include "util/sift-common.h"

/* The events and groups of @list, without the commas or spaces between them. */
GStrv sift_event_list_split (const char *list);
/* @list with @event if it lacked it, and else without. */
char *sift_event_list_toggle (const char *list, const char *event);
gboolean sift_event_list_has_tracepoint (const char *list);
/* @list with @rate_hz as a term of each event that is no tracepoint and has no rate or period yet. */
char *sift_event_list_dup_with_rate (const char *list, guint rate_hz);
