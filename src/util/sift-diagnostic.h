/* Trouble as data: a cause, what it concerns, and what to do about it. */

#pragma once

#include "util/sift-common.h"

typedef enum
{
  SIFT_CAUSE_FILE_DAMAGED,
  SIFT_CAUSE_FILTER_UNMATCHED,
  SIFT_CAUSE_EVENTS_LOST,
  SIFT_CAUSE_NOT_DECODED,
  SIFT_CAUSE_BINARY_NOT_FOUND,
  SIFT_CAUSE_BINARY_CHANGED,
  SIFT_CAUSE_NO_SYMBOLS,
  SIFT_CAUSE_KERNEL_HIDDEN,
  SIFT_CAUSE_STACK_CUT,
  SIFT_CAUSE_NO_UNWIND_TABLES,
  SIFT_CAUSE_THROTTLED,
  SIFT_CAUSE_WAIT_WITHOUT_STACK,
  SIFT_CAUSE_CPUS_UNWATCHED,
  SIFT_CAUSE_CPUS_UNCERTAIN,
  SIFT_CAUSE_BINARY_UNVERIFIED,
  SIFT_CAUSE_DEBUG_INFO_MISSING,
  SIFT_CAUSE_DOWNLOAD_FAILED,
  SIFT_CAUSE_ADDRESS_UNMAPPED,
  SIFT_CAUSE_SIDES_DIFFER,
  SIFT_CAUSE_EVENT_NOT_COMPARED,
  SIFT_CAUSE_WAITS_BY_SELF,
} SiftCause;

typedef struct
{
  SiftCause cause;
  char *subject;     /* such as a binary's path; valid UTF-8 */
  char *message;     /* translated: what is wrong, naming the subject, and then the remedy */
  guint64 n_samples; /* of a selection; 0 when it concerns the file as a whole */
} SiftDiagnostic;

/* The name that JSON gives it, such as "binary-not-found". */
const char *sift_cause_get_name (SiftCause cause);

SiftDiagnostic *sift_diagnostic_new (SiftCause cause, const char *subject, const char *format, ...)
    G_GNUC_PRINTF (3, 4);
/* Says that the recording @name is damaged, and @what is wrong with it. */
SiftDiagnostic *sift_diagnostic_new_damage (const char *name, const char *what);
SiftDiagnostic *sift_diagnostic_copy (const SiftDiagnostic *self);
void sift_diagnostic_free (SiftDiagnostic *self);

/* An array that owns SiftDiagnostics. */
GPtrArray *sift_diagnostics_new (void);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (SiftDiagnostic, sift_diagnostic_free)
