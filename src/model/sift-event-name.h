#pragma once

#include "util/sift-common.h"

/* Takes an event's name apart. "cpu_core/cycles/u", "cpu_core/cycles:u/" and "cycles/freq=99/u" all give
 * the new strings "cycles" and "u". */
void sift_event_name_split (const char *name, char **bare, char **modifiers);
