#pragma once

#include "model/sift-selection.h"
#include "model/sift-stack-set.h"

/* The SiftDiagnostics that concern @selection, with equal ones merged: first those about the file as a whole,
 * then the others by the number of selected samples that they touch. @stacks may be NULL; otherwise it must
 * hold every selected row. */
GPtrArray *sift_notices_collect (const SiftSelection *selection, const SiftStackSet *stacks);
/* For what goes by CPUs or sockets: adds a notice if the file's CPUs may be made up. The above does so if the
 * filter asks about them. */
void sift_notices_add_cpu_doubt (GPtrArray *notices, const SiftSelection *selection);
/* Whether @index says CPU 0 for every sample, in a format that also says so where none was recorded. */
gboolean sift_notices_doubt_cpus (const SiftIndex *index);
