/* A report for people: a heading and a table for each event. */

#pragma once

#include "analysis/sift-report.h"
#include "cli/sift-terminal.h"

/* @options are those that @report was made with. */
char *sift_report_to_text (const SiftReport *report,
                           const SiftReportOptions *options,
                           const SiftIndex *index,
                           const SiftTerminal *terminal);
