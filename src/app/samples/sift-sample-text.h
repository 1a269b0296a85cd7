/* What the Samples view says about a sample or a wait, and about its stack. All text is printable. */

#pragma once

#include "analysis/sift-function-key.h"
#include "analysis/sift-sample-list.h"
#include "app/table/sift-table-cell.h"

typedef enum
{
  SIFT_SAMPLE_TIME,
  SIFT_SAMPLE_THREAD,
  SIFT_SAMPLE_FUNCTION,
  SIFT_SAMPLE_EVENT,
  SIFT_SAMPLE_COST,
  SIFT_SAMPLE_PROCESS,
  SIFT_SAMPLE_CPU,
  SIFT_N_SAMPLE_COLUMNS
} SiftSampleColumn;

typedef enum
{
  SIFT_FRAME_FUNCTION,
  SIFT_FRAME_PLACE,
  SIFT_N_FRAME_COLUMNS
} SiftFrameColumn;

/* Its title is NULL if @index has not recorded it. */
SiftTableColumn sift_sample_column_describe (SiftSampleColumn column, const SiftIndex *index);
SiftTableCell sift_listed_dup_cell (const SiftListed *self,
                                    SiftSampleColumn column,
                                    const SiftIndex *index,
                                    const SiftStackSet *stacks);
/* Two lines: what it is and when, and whose and where. */
char *sift_listed_describe (const SiftListed *self, const SiftIndex *index);
/* Names and values in turn: a tracepoint's @fields, which may be NULL, or who ended a wait. */
GPtrArray *sift_listed_dup_fields (const SiftListed *self, GVariant *fields, const SiftIndex *index);
/* Why its stack is missing or cut short, or NULL. */
char *sift_listed_explain_stack (const SiftListed *self, const SiftStackSet *stacks);
/* All of it, to copy. @fields are as above, or NULL. */
char *sift_listed_to_text (const SiftListed *self,
                           const GPtrArray *fields,
                           const SiftIndex *index,
                           const SiftStackSet *stacks);

SiftFunctionKey sift_stack_line_get_function (SiftStackLine self,
                                              const SiftIndex *index,
                                              const SiftStackSet *stacks);
SiftTableCell sift_stack_line_dup_cell (SiftStackLine self,
                                        SiftFrameColumn column,
                                        const SiftIndex *index,
                                        const SiftStackSet *stacks);
/* For a tooltip. */
char *sift_stack_line_describe (SiftStackLine self, const SiftIndex *index, const SiftStackSet *stacks);
/* One line, to copy. */
char *sift_stack_line_to_text (SiftStackLine self, const SiftIndex *index, const SiftStackSet *stacks);
