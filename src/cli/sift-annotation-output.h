/* An annotated function, for people and for scripts. */

#pragma once

#include "annotate/sift-annotation.h"
#include "cli/sift-terminal.h"

typedef struct
{
  const SiftIndex *index;
  guint32 event;
  guint64 total; /* of the selection */
} SiftAnnotatedEvent;

void sift_annotation_append_text (const SiftAnnotation *self,
                                  const SiftAnnotatedEvent *event,
                                  const SiftTerminal *terminal,
                                  GString *out);
/* Floating facts. */
GVariant *sift_annotation_describe (const SiftAnnotation *self);
