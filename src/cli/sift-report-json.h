/* A report for scripts. */

#pragma once

#include "analysis/sift-report.h"

/* @options are those that @report was made with. The members of @facts, at least one, follow the events. */
char *sift_report_to_json (const SiftReport *report,
                           const SiftReportOptions *options,
                           const SiftIndex *index,
                           GVariant *facts);
