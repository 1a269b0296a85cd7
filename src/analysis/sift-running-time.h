/* Time on the CPU in a recording that has context switches but no clock. */

#pragma once

#include "model/sift-selection.h"

/* How much of @span lies in the time that @selection lets through. */
guint64 sift_selection_measure (const SiftSelection *selection, SiftSpan span);

/* What is left of the selected threads' lives without their waits, between the recording's first sample and
 * its last activity. Only the filter's terms about tasks and time count. The idle task does not run. */
guint64 sift_running_time_sum (const SiftSelection *selection);
