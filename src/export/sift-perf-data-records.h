/* Appends the recording's records, with what an export must change in them. */

#pragma once

#include "export/sift-perf-data-pen.h"
#include "export/sift-perf-data-plan.h"
#include "perfdata/sift-perf-sample.h"

/* As one of @type, and in whole words, on which newer perfs insist. */
void sift_put_padded (SiftPen pen, guint32 type, const SiftPerfRecord *record);
/* With the time that @parsed has, and with nothing but zeros after its name. */
void sift_put_side_band (SiftPen pen, const SiftPerfRecord *record, const SiftPerfSideBand *parsed);
/* For any step but a sample's. */
void sift_put_step (SiftPen pen, const SiftLog *log, const SiftStep *step);

/* Without the unused end of its stack dump. @steps are the kept rows of the record; with none, its counters
 * stay as they are. */
void sift_put_sample (SiftPen pen,
                      const SiftLog *log,
                      const SiftPerfRecord *record,
                      const SiftPerfSample *sample,
                      const SiftStep *steps,
                      guint n_steps);
