#pragma once

#include "model/sift-stack-set.h"
#include "perfparser/sift-perfparser-decoder.h"

/* What a .perfparser file gives besides its index. */
typedef struct
{
  SiftStackSet *stacks; /* of all rows */
  GArray *strings;      /* for each string of the file, its guint32 text in those */
} SiftPerfparserNames;

/* The caller owns what it puts in @names. */
SiftIndex *sift_perfparser_import (const SiftSource *source,
                                   SiftPerfparserNames *names,
                                   SiftProgress *progress,
                                   GError **error);

/* The fields of the tracepoint's sample at @position as floating facts. NULL without @error if it has none.
 */
GVariant *sift_perfparser_read_fields (SiftPerfparserDecoder *decoder,
                                       const SiftPerfparserNames *names,
                                       guint64 position,
                                       GError **error);
