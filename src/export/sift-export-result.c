#include "config.h"

#include "export/sift-export-result.h"

#include <glib/gi18n-lib.h>

#include "util/sift-text.h"

static char *
describe_content (const SiftExportResult *self)
{
  g_autofree char *samples = sift_format_samples (self->n_samples);
  g_autofree char *n_waits = sift_format_count (self->n_waits);

  if (self->n_waits == 0)
    return g_steal_pointer (&samples);
  if (self->n_samples == 0)
    return g_strdup_printf (g_dngettext (GETTEXT_PACKAGE, "%s wait", "%s waits", self->n_waits), n_waits);
  /* Translators: as in "12,345 samples and 67 waits". */
  return g_strdup_printf (g_dngettext (GETTEXT_PACKAGE, "%s and %s wait", "%s and %s waits", self->n_waits),
                          samples, n_waits);
}

static char *
describe_size (const SiftExportResult *self)
{
  g_autofree char *size = g_format_size (self->n_bytes);
  g_autofree char *n_files = sift_format_count (self->n_files);

  if (self->n_files == 0)
    return g_steal_pointer (&size);
  /* Translators: as in "420 kB in 12 files". */
  return g_strdup_printf (g_dngettext (GETTEXT_PACKAGE, "%s in %s file", "%s in %s files", self->n_files),
                          size, n_files);
}

/* @format has a %s for @count. */
static void
append_omission (GString *line, const char *format, guint32 count)
{
  g_autofree char *number = sift_format_count (count);

  if (count > 0)
    g_string_append_printf (g_string_append (line, "; "), format, number);
}

char *
sift_export_result_describe (const SiftExportResult *self, const char *name)
{
  g_autofree char *content = describe_content (self);
  g_autofree char *n_processes = sift_format_count (self->n_processes);
  g_autofree char *place = sift_dup_printable (name);
  g_autofree char *size = describe_size (self);
  GString *line = g_string_new (NULL);

  /* Translators: as in "Wrote 12,345 samples of 1 process to “app.perfparser” (420 kB)". */
  g_string_printf (line,
                   g_dngettext (GETTEXT_PACKAGE, "Wrote %s of %s process to “%s” (%s)",
                                "Wrote %s of %s processes to “%s” (%s)", self->n_processes),
                   content, n_processes, place, size);
  append_omission (line,
                   g_dngettext (GETTEXT_PACKAGE, "%s wait without a stack is left out",
                                "%s waits without a stack are left out", self->n_omitted_waits),
                   self->n_omitted_waits);
  append_omission (line,
                   g_dngettext (GETTEXT_PACKAGE,
                                "%s sample of another event is left out (--event chooses the event)",
                                "%s samples of other events are left out (--event chooses the event)",
                                self->n_omitted_samples),
                   self->n_omitted_samples);
  append_omission (line,
                   g_dngettext (GETTEXT_PACKAGE, "%s wait is left out, since the format holds one event",
                                "%s waits are left out, since the format holds one event",
                                self->n_unshown_waits),
                   self->n_unshown_waits);
  if (self->omits_trace)
    g_string_append_printf (line, "; %s", _ ("the hardware trace is left out"));
  return g_string_free (line, FALSE);
}
