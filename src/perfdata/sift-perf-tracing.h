/* The formats of a recording's tracepoints, and the fields of their samples. Once read, any thread may use
 * them. */

#pragma once

#include "perfdata/sift-tracepoint-format.h"

typedef struct _SiftPerfTracing SiftPerfTracing;

SiftPerfTracing *sift_perf_tracing_new (void);
void sift_perf_tracing_free (SiftPerfTracing *self);

/* Adds the formats in perf's tracing data. FALSE if it is damaged; those before the damage stay. */
gboolean sift_perf_tracing_add (SiftPerfTracing *self, SiftCursor data);

/* Appends @data without the kernel's symbols and the names of tasks, which follow the formats. The kernel's
 * constant strings stay if it is @for_samples, and a field could point to one. */
void sift_perf_tracing_append_formats (GString *out, SiftCursor data, gboolean for_samples);

/* A tracepoint's id is its attr's config. These give NULL for what has no format. */
const char *sift_perf_tracing_get_name (const SiftPerfTracing *self, guint64 id); /* "sched:sched_switch" */
const SiftPerfField *sift_perf_tracing_find_field (const SiftPerfTracing *self, guint64 id, const char *name);
/* The fields of a sample's @raw data as floating facts, without the common ones. Integers are numbers,
 * pointers and other bytes are hexadecimal text, and arrays are text or lists of numbers. */
GVariant *sift_perf_tracing_describe (const SiftPerfTracing *self, guint64 id, SiftCursor raw);
