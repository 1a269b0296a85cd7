/* The symbols of the recorded kernel and its modules. Once loaded, any thread may use them. */

#pragma once

#include "symbols/sift-locator.h"
#include "symbols/sift-names.h"

typedef struct _SiftKallsyms SiftKallsyms;

typedef struct
{
  SiftBuildId build_id;
  const char *reference_name; /* a symbol, and the address that it had; 0 if that was hidden */
  guint64 reference_addr;
} SiftWantedKernel;

/* From --kallsyms, the recording's own copy, the running kernel if it is the recorded one, or perf's build-id
 * cache. Otherwise it returns NULL and a new @trouble. */
SiftKallsyms *sift_kallsyms_load (const SiftLocator *locator,
                                  const SiftWantedKernel *wanted,
                                  SiftDiagnostic **trouble);
void sift_kallsyms_free (SiftKallsyms *self);

/* Answers @names, which are run-time addresses in the kernel proper or, with its path, in a @module.
 * FALSE if the list does not have that module where it was then. */
gboolean sift_kallsyms_name (const SiftKallsyms *self, const char *module, SiftNames *names);
