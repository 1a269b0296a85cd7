/* A comparison in a few lines of printable text, for the bar above the results. */

#pragma once

#include "app/session/sift-analysis.h"

typedef struct
{
  char *totals;  /* NULL if the sides cannot be compared */
  char *finding; /* the largest change, or why there is none */
  char *warning; /* what most calls the result into doubt, or NULL */
  char *notices; /* all of the baseline's, one a line, or NULL */
} SiftVerdict;

/* For sift_analyze_async(), on a session that has stacks and a baseline. It takes no question. */
extern const SiftAnalyzer sift_verdict_analyzer;

void sift_verdict_free (SiftVerdict *self);
/* The title of @basis while the session, which shows @overview, has @filter. */
char *sift_basis_dup_title (const SiftBasis *basis, SiftFilter *filter, const SiftOverview *overview);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (SiftVerdict, sift_verdict_free)
