/* A piece of a .perfparser export. What comes between its samples is made in order, but the samples are only
 * noted then: they are most of the bytes, and any worker can encode them. */

#pragma once

#include "export/sift-perfparser-tables.h"
#include "perfparser/sift-perfparser-encoder.h"

/* Start it with all zeros. */
typedef struct
{
  GString *between;
  GArray *samples; /* these two may have spare items */
  GArray *costs;
  guint n_samples;
  guint n_costs;
  GString *bytes;
} SiftPerfparserBatch;

void sift_perfparser_batch_begin (SiftPerfparserBatch *self);
void sift_perfparser_batch_clear (SiftPerfparserBatch *self);

/* Costs belong to the next sample. That goes before the byte @offset of `between`, and its frames must have
 * their locations by then. */
void sift_perfparser_batch_add_cost (SiftPerfparserBatch *self, SiftPerfparserCost cost);
void sift_perfparser_batch_add_sample (SiftPerfparserBatch *self,
                                       gsize offset,
                                       const SiftPerfparserStamp *stamp,
                                       guint32 stack);
/* Fills `bytes`. */
void sift_perfparser_batch_encode (SiftPerfparserBatch *self,
                                   const SiftStackSet *stacks,
                                   const SiftPerfparserUsage *usage);
