/* The values that one key of a report takes. Each is kept once, so that equal values are equal pointers. */

#pragma once

#include "model/sift-keys.h"

typedef struct
{
  SiftKey key;
  SiftScope scope;
  gboolean has_inlined;
  GStringChunk *stable_names; /* NULL unless values are equal if their stable names are */
  const SiftIndex *index;
  const SiftStackSet *stacks;
  GHashTable *distinct;
  const SiftKeyValue **of_id; /* by the id plus one, which puts SIFT_NONE first; NULL until it is asked for */
} SiftReportValues;

void sift_report_values_init (SiftReportValues *self, SiftKey key, gboolean has_inlined, gboolean is_stable);
/* From now on, ids are of these. The values that it has stay. */
void sift_report_values_bind (SiftReportValues *self, const SiftIndex *index, const SiftStackSet *stacks);
void sift_report_values_clear (SiftReportValues *self);

/* The slow half of sift_report_values_get(). */
const SiftKeyValue *sift_report_values_find (SiftReportValues *self, guint32 id);

/* @id is of the key's scope. */
static inline const SiftKeyValue *
sift_report_values_get (SiftReportValues *self, guint32 id)
{
  const SiftKeyValue **value = &self->of_id[(guint32) (id + 1)];

  if (G_UNLIKELY (*value == NULL))
    *value = sift_report_values_find (self, id);
  return *value;
}
