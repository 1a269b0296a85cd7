/* Finds the symbols of the recorded kernel, and of no other. */

#pragma once

#include "symbols/sift-kallsyms.h"

/* The outcome of the search for a list of symbols. */
typedef struct
{
  SiftKallsyms *list;
  gboolean is_running;     /* it is this machine's */
  gboolean is_vouched_for; /* it is the user's, or came with the recording */
  SiftDiagnostic *trouble; /* why there is no list, or what is doubtful about it */
} SiftFoundKallsyms;

/* From --kallsyms, the recording's own copy, the running kernel or perf's build-id cache. */
SiftFoundKallsyms sift_find_kallsyms (const SiftLocator *locator, const SiftWantedKernel *wanted);
void sift_found_kallsyms_clear (SiftFoundKallsyms *self);

/* One with symbols, and with DWARF if there is any, or NULL. @shift is what to add to a recorded address. If
 * the user's is refused, @finding gets its trouble. The recorded reference address must be known. */
SiftElf *sift_find_vmlinux (const SiftLocator *locator,
                            const SiftWantedKernel *wanted,
                            guint64 *shift,
                            SiftFinding *finding);
/* The same from archives and debuginfod, which can take long. */
SiftElf *sift_fetch_vmlinux (const SiftLocator *locator,
                             const SiftWantedKernel *wanted,
                             guint64 *shift,
                             SiftFinding *finding);
