/* The text in which the kernel describes a tracepoint's fields, and the values of those. libtraceevent is of
 * no use here: one flipped byte in a declaration crashes it, and so can the "print fmt" that it runs. */

#pragma once

#include "util/sift-cursor.h"

typedef struct _SiftPerfField SiftPerfField;

typedef struct
{
  guint64 id;
  char *name; /* with its system */
  GArray *fields;
  gboolean is_broken; /* a declaration made no sense, and is left out */
} SiftTracepointFormat;

/* NULL if @text has no name or id. */
SiftTracepointFormat *sift_tracepoint_format_parse (const char *system, SiftCursor text, guint long_size);
void sift_tracepoint_format_free (SiftTracepointFormat *self);

/* NULL if it has none of that name. */
const SiftPerfField *sift_tracepoint_format_find_field (const SiftTracepointFormat *self, const char *name);
/* The fields in a sample's @raw data as facts, but for those that all tracepoints have. Floating. */
GVariant *sift_tracepoint_format_describe (const SiftTracepointFormat *self, SiftCursor raw);

/* FALSE if @self is NULL, is no number, or lies outside @raw. */
gboolean sift_perf_field_read_number (const SiftPerfField *self, SiftCursor raw, gint64 *number);
