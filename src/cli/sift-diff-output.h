/* A diff for people and for scripts. */

#pragma once

#include "analysis/sift-diff.h"
#include "cli/sift-terminal.h"

typedef struct
{
  const SiftDiff *diff;
  const SiftComparison *comparison;
  gboolean ignores_noise; /* those rows are left out */
} SiftDiffOutput;

char *sift_diff_to_text (const SiftDiffOutput *self, const SiftTerminal *terminal);
/* The members of @facts, at least one, follow the events. */
char *sift_diff_to_json (const SiftDiffOutput *self, GVariant *facts);
/* The values of @row, between spaces. */
char *sift_diff_dup_row_name (const SiftDiff *diff, const SiftDiffRow *row);
