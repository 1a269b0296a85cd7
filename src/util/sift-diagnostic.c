#include "config.h"

#include "util/sift-diagnostic.h"

#include <glib/gi18n-lib.h>

const char *
sift_cause_get_name (SiftCause cause)
{
  static const char *const names[] = {
    [SIFT_CAUSE_FILE_DAMAGED] = "file-damaged",
    [SIFT_CAUSE_FILTER_UNMATCHED] = "filter-unmatched",
    [SIFT_CAUSE_EVENTS_LOST] = "events-lost",
    [SIFT_CAUSE_NOT_DECODED] = "not-decoded",
    [SIFT_CAUSE_BINARY_NOT_FOUND] = "binary-not-found",
    [SIFT_CAUSE_BINARY_CHANGED] = "binary-changed",
    [SIFT_CAUSE_NO_SYMBOLS] = "no-symbols",
    [SIFT_CAUSE_KERNEL_HIDDEN] = "kernel-hidden",
    [SIFT_CAUSE_STACK_CUT] = "stack-cut",
    [SIFT_CAUSE_NO_UNWIND_TABLES] = "no-unwind-tables",
    [SIFT_CAUSE_THROTTLED] = "throttled",
    [SIFT_CAUSE_WAIT_WITHOUT_STACK] = "wait-without-stack",
    [SIFT_CAUSE_CPUS_UNWATCHED] = "cpus-unwatched",
    [SIFT_CAUSE_CPUS_UNCERTAIN] = "cpus-uncertain",
    [SIFT_CAUSE_BINARY_UNVERIFIED] = "binary-unverified",
    [SIFT_CAUSE_DEBUG_INFO_MISSING] = "debug-info-missing",
    [SIFT_CAUSE_DOWNLOAD_FAILED] = "download-failed",
    [SIFT_CAUSE_ADDRESS_UNMAPPED] = "address-unmapped",
    [SIFT_CAUSE_SIDES_DIFFER] = "sides-differ",
    [SIFT_CAUSE_EVENT_NOT_COMPARED] = "event-not-compared",
    [SIFT_CAUSE_WAITS_BY_SELF] = "waits-by-self",
  };

  return names[cause];
}

SiftDiagnostic *
sift_diagnostic_new (SiftCause cause, const char *subject, const char *format, ...)
{
  SiftDiagnostic *self = g_new0 (SiftDiagnostic, 1);
  g_autofree char *message = NULL;
  va_list arguments;

  va_start (arguments, format);
  message = g_strdup_vprintf (format, arguments);
  va_end (arguments);

  self->cause = cause;
  self->subject = g_utf8_make_valid (subject, -1);
  self->message = g_utf8_make_valid (message, -1);
  return self;
}

SiftDiagnostic *
sift_diagnostic_new_damage (const char *name, const char *what)
{
  return sift_diagnostic_new (SIFT_CAUSE_FILE_DAMAGED, name, _ ("“%s” is damaged: %s"), name, what);
}

SiftDiagnostic *
sift_diagnostic_copy (const SiftDiagnostic *self)
{
  SiftDiagnostic *copy = sift_diagnostic_new (self->cause, self->subject, "%s", self->message);

  copy->n_samples = self->n_samples;
  return copy;
}

void
sift_diagnostic_free (SiftDiagnostic *self)
{
  g_free (self->subject);
  g_free (self->message);
  g_free (self);
}

GPtrArray *
sift_diagnostics_new (void)
{
  return g_ptr_array_new_with_free_func ((GDestroyNotify) sift_diagnostic_free);
}
