#pragma once

#include "util/sift-cursor.h"

/* Lends the text of the String event @id, or gives NULL if there is none. */
typedef const char *(*SiftPerfparserTextFunc) (gint32 id, gconstpointer data);

/* The fields in @bytes, which follow the sample in a tracepoint's event, as floating facts like those of
 * sift_perf_tracing_describe(), but by name: the file has them in no order. NULL if they make no sense. */
GVariant *sift_perfparser_describe_fields (SiftCursor bytes,
                                           SiftPerfparserTextFunc get_text,
                                           gconstpointer data);
