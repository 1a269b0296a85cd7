#include "config.h"

#include <glib/gi18n-lib.h>

#include "symbols/sift-find-kernel.h"

#define RUNNING_LIST "/proc/kallsyms"

void
sift_found_kallsyms_clear (SiftFoundKallsyms *self)
{
  g_clear_pointer (&self->list, sift_kallsyms_free);
  g_clear_pointer (&self->trouble, sift_diagnostic_free);
}

static SiftFoundKallsyms
fail (SiftDiagnostic *trouble)
{
  return (SiftFoundKallsyms){ .trouble = trouble };
}

static SiftFoundKallsyms
try_given (const char *path, const SiftWantedKernel *wanted)
{
  g_autoptr (GError) error = NULL;
  g_autoptr (SiftKallsyms) list = sift_kallsyms_read (path, wanted, &error);

  if (error != NULL)
    return fail (sift_diagnostic_new (SIFT_CAUSE_BINARY_NOT_FOUND, SIFT_KERNEL_NAME,
                                      _ ("%s; pass a readable copy of /proc/kallsyms as --kallsyms"),
                                      error->message));
  if (list == NULL)
    return fail (sift_diagnostic_new (SIFT_CAUSE_KERNEL_HIDDEN, SIFT_KERNEL_NAME,
                                      _ ("%s holds no kernel addresses; copy /proc/kallsyms as root"), path));
  if (sift_kernel_marks_judge (&list->marks, wanted) == SIFT_KERNEL_DIFFERS)
    return fail (
        sift_diagnostic_new (SIFT_CAUSE_BINARY_CHANGED, SIFT_KERNEL_NAME,
                             _ ("%s is not of the recorded kernel (its code has another size), so it is "
                                "not used; pass that kernel’s /proc/kallsyms as --kallsyms"),
                             path));
  return (SiftFoundKallsyms){ g_steal_pointer (&list), .is_vouched_for = TRUE };
}

static SiftFoundKallsyms
try_running (const SiftLocator *locator, const SiftWantedKernel *wanted)
{
  gboolean is_proven = wanted->build_id.size > 0 && sift_kernel_read_running_id (NULL).size > 0;
  g_autoptr (SiftKallsyms) list = sift_kallsyms_read (RUNNING_LIST, wanted, NULL);
  SiftDiagnostic *doubt = NULL;
  SiftKernelFit fit;

  if (list == NULL)
    return fail (sift_diagnostic_new (SIFT_CAUSE_KERNEL_HIDDEN, SIFT_KERNEL_NAME,
                                      _ ("The kernel hides its addresses from you; copy /proc/kallsyms as "
                                         "root and pass it as --kallsyms")));
  fit = sift_kernel_marks_judge (&list->marks, wanted);
  if (fit == SIFT_KERNEL_DIFFERS && (!is_proven || list->marks.reference_addr == 0))
    return fail (
        sift_diagnostic_new (SIFT_CAUSE_BINARY_CHANGED, SIFT_KERNEL_NAME,
                             _ ("The running kernel is another build of the recorded release; pass the "
                                "recorded one as --vmlinux, or its /proc/kallsyms as --kallsyms")));
  if (!is_proven && fit != SIFT_KERNEL_FITS && !sift_kernel_is_of_this_boot (locator, wanted))
    doubt =
        sift_diagnostic_new (SIFT_CAUSE_BINARY_UNVERIFIED, SIFT_KERNEL_NAME,
                             _ ("Only its release says that the running kernel is the recorded one; if it "
                                "is not, pass that as --vmlinux, or its /proc/kallsyms as --kallsyms"));
  return (SiftFoundKallsyms){ g_steal_pointer (&list), .is_running = TRUE, .trouble = doubt };
}

/* perf keeps the first list that it saw of a kernel, so this may be of any boot. */
static SiftKallsyms *
read_cached (const SiftLocator *locator, const SiftWantedKernel *wanted)
{
  g_autofree char *path = sift_locator_dup_cache_path (locator, &wanted->build_id, "kallsyms", TRUE);
  g_autoptr (SiftKallsyms) list = path != NULL ? sift_kallsyms_read (path, wanted, NULL) : NULL;

  return list != NULL && list->marks.reference_addr != 0 ? g_steal_pointer (&list) : NULL;
}

SiftFoundKallsyms
sift_find_kallsyms (const SiftLocator *locator, const SiftWantedKernel *wanted)
{
  gboolean is_running = sift_kernel_is_running (locator, wanted);
  SiftFoundKallsyms found = { 0 };

  if (locator->paths->kallsyms != NULL)
    return try_given (locator->paths->kallsyms, wanted);
  if (locator->recorded.kallsyms != NULL &&
      (found = try_given (locator->recorded.kallsyms, wanted)).list != NULL)
    return found;
  sift_found_kallsyms_clear (&found);

  /* Nothing tells how far another boot's addresses are off. */
  if (wanted->reference_addr == 0 && !(is_running && sift_kernel_is_of_this_boot (locator, wanted)))
    return fail (
        sift_diagnostic_new (SIFT_CAUSE_KERNEL_HIDDEN, SIFT_KERNEL_NAME,
                             _ ("The kernel hid its addresses from perf; record as root, or pass the "
                                "/proc/kallsyms of that very boot as --kallsyms")));
  if (is_running)
    found = try_running (locator, wanted);
  if (found.list == NULL && wanted->reference_addr != 0 &&
      (found.list = read_cached (locator, wanted)) != NULL)
    g_clear_pointer (&found.trouble, sift_diagnostic_free);
  if (found.list == NULL && found.trouble == NULL)
    found.trouble =
        sift_diagnostic_new (SIFT_CAUSE_BINARY_NOT_FOUND, SIFT_KERNEL_NAME,
                             _ ("The recorded kernel’s symbols were not found; pass that machine’s "
                                "/proc/kallsyms as --kallsyms, or its vmlinux as --vmlinux"));
  return found;
}
