/* The feature sections of an export: the recording's, cut down to what its plan needs. */

#pragma once

#include "export/sift-perf-data-packer.h"
#include "export/sift-perf-data-plan.h"

typedef struct
{
  const SiftLog *log;
  const SiftPlan *plan;
  const SiftPacker *packer; /* NULL unless it is compressed */
} SiftContents;

/* Appends the content of @feature, or returns FALSE if the export has no such section. */
gboolean sift_put_feature (SiftPen pen, const SiftContents *contents, guint feature);
