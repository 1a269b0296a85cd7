/* A small recording whose every sample is known. Sample i is at 1000 + 100 i ns and costs i + 1. It is on
 * CPU i modulo 2, and only sample 5 is in the kernel. Thread 0 is blocked from 1010 to 1200 ns, until grep
 * (20) wakes it, and preempted from 1300 to 1450 ns.
 *
 *   process     thread          samples
 *   0 app (10)  0 app (10)      0, 5
 *               1 worker (11)   1 (while it was called "starting"), 6
 *               2 idle (12)     none
 *   1 grep (20) 3 grep (20)     2, 7
 *   2 grep (30) 4 grep (30)     3
 *   3 ls (40)   5 ls (40)       4 */

#pragma once

#include "model/sift-selection.h"

SiftRecording *sift_test_recording_new (void);
/* From flags such as "pid=10 exclude-comms=worker". */
SiftFilter *sift_test_filter_new (const char *flags);
