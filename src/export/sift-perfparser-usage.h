/* What the samples of one .perfparser export have in them. */

#pragma once

#include "model/sift-selection.h"
#include "model/sift-stack-set.h"
#include "util/sift-id-table.h"

typedef struct
{
  guint8 *events;      /* a flag for each */
  SiftIdTable *frames; /* gint32: its location plus one, or 0 until that is written */
  GArray *bringers;    /* guint32, rising: the selected rows with a frame that no earlier one has */
  guint32 largest_depth;
} SiftPerfparserUsage;

SiftPerfparserUsage *sift_perfparser_usage_new (const SiftSelection *selection, const SiftStackSet *stacks);
void sift_perfparser_usage_free (SiftPerfparserUsage *self);

/* Of a frame whose location is written. Other threads may write others meanwhile. */
static inline gint32
sift_perfparser_usage_get_location (const SiftPerfparserUsage *self, guint32 frame)
{
  return ((const gint32 *) self->frames->items)[sift_id_table_find (self->frames, frame)] - 1;
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC (SiftPerfparserUsage, sift_perfparser_usage_free)
