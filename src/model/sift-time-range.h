/* A range of time as a filter holds it. Some bounds only get their meaning from a recording. */

#pragma once

#include "model/sift-index.h"

typedef enum
{
  SIFT_BOUND_OPEN,
  SIFT_BOUND_ABSOLUTE, /* nanoseconds on perf's clock */
  SIFT_BOUND_RELATIVE, /* nanoseconds after the first sample */
  SIFT_BOUND_PERCENT,  /* billionths of a percent of the way from the first sample to the last */
} SiftBoundKind;

typedef struct
{
  SiftBoundKind kind;
  guint64 value;
} SiftBound;

typedef struct
{
  SiftBound start;
  SiftBound end;
} SiftTimeRange;

/* Both ends belong to it. */
typedef struct
{
  guint64 start_ns;
  guint64 end_ns;
} SiftSpan;

static inline guint64
sift_span_get_length (SiftSpan self)
{
  return self.end_ns - self.start_ns;
}

/* Its part in @bounds, or else the instant of @bounds that is nearest to it. */
static inline SiftSpan
sift_span_clamp (SiftSpan self, SiftSpan bounds)
{
  guint64 start_ns = CLAMP (self.start_ns, bounds.start_ns, bounds.end_ns);

  return (SiftSpan){ start_ns, CLAMP (self.end_ns, start_ns, bounds.end_ns) };
}

/* Reads "A,B", "+A,+B" or "A%-B%" exactly. Either side may be empty. */
gboolean sift_time_range_parse (SiftTimeRange *self, const char *text, GError **error);
char *sift_time_range_to_string (const SiftTimeRange *self);
/* It may end before it starts, and then holds nothing. */
SiftSpan sift_time_range_resolve (const SiftTimeRange *self, const SiftIndex *index);
/* "the recording’s samples run from…", to end a message with. */
char *sift_time_range_describe_whole (const SiftIndex *index);

/* Reads a length like "500ms" or "1.5s" that is above 0. */
gboolean sift_duration_parse (const char *text, guint64 *ns);
