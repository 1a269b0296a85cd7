/* Times as the window tells them: from the first sample, and negative before it. */

#pragma once

#include <math.h>

#include "util/sift-common.h"

static inline double
sift_time_since (guint64 time_ns, guint64 origin_ns)
{
  return time_ns >= origin_ns ? (double) (time_ns - origin_ns) : -(double) (origin_ns - time_ns);
}

/* With a minus sign, unless it rounds to 0. */
static inline char *
sift_format_offset (double offset, int decimals)
{
  return g_strdup_printf ("%s%.*f", offset * pow (10, decimals) < -0.5 ? "−" : "", decimals, fabs (offset));
}
