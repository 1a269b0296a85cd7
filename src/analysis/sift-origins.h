/* Which file gave each binary its names. */

#pragma once

#include "model/sift-selection.h"
#include "model/sift-stack-set.h"

/* Texts are lent by the index and the stack set. The two files are NULL if there was none. */
typedef struct
{
  const char *path; /* as recorded */
  const char *code_file;
  const char *names_file;
} SiftOrigin;

/* The distinct SiftOrigins of the binaries in the stacks of @selection, by path. */
GArray *sift_origins_collect (const SiftSelection *selection, const SiftStackSet *stacks);
