#include "config.h"

#include "export/sift-export.h"

#include <glib/gi18n-lib.h>

#include "analysis/sift-empty-selection.h"
#include "analysis/sift-task-costs.h"
#include "export/sift-perfparser-writer.h"
#include "util/sift-text.h"

struct _SiftExport
{
  SiftSelection *selection;
  SiftOutput *output;
};

SiftExport *
sift_export_begin (SiftSelection *selection, const SiftSource *source, const char *path, GError **error)
{
  SiftOutput *output;
  SiftExport *self;

  if (sift_selection_is_empty (selection))
    {
      g_autofree char *reason = sift_empty_selection_explain (selection);

      g_set_error_literal (error, SIFT_ERROR, SIFT_ERROR_NOTHING_SELECTED, reason);
      return NULL;
    }
  if ((output = sift_output_open (path, source, error)) == NULL)
    return NULL;

  self = g_new0 (SiftExport, 1);
  self->selection = sift_selection_ref (selection);
  self->output = output;
  return self;
}

gboolean
sift_export_write (SiftExport *self,
                   const SiftStackSet *stacks,
                   SiftProgress *progress,
                   SiftExportResult *result,
                   GError **error)
{
  g_autoptr (SiftTaskCosts) costs = NULL;
  guint32 n_waits;

  if (!sift_perfparser_write (self->selection, stacks, self->output, progress, &n_waits, error) ||
      !sift_output_commit (self->output, sift_progress_get_cancellable (progress), error))
    return FALSE;

  costs = sift_task_costs_new (self->selection, 0);
  *result = (SiftExportResult){ self->selection->n_rows, costs->n_active_processes,
                                sift_output_get_size (self->output), n_waits,
                                self->selection->waits->len - n_waits };
  return TRUE;
}

void
sift_export_free (SiftExport *self)
{
  sift_selection_unref (self->selection);
  sift_output_free (self->output);
  g_free (self);
}

static char *
describe_content (const SiftExportResult *self)
{
  g_autofree char *samples = sift_format_samples (self->n_samples);
  g_autofree char *n_waits = sift_format_count (self->n_waits);

  if (self->n_waits == 0)
    return g_steal_pointer (&samples);
  /* Translators: as in "12,345 samples and 67 waits". */
  return g_strdup_printf (g_dngettext (GETTEXT_PACKAGE, "%s and %s wait", "%s and %s waits", self->n_waits),
                          samples, n_waits);
}

char *
sift_export_result_describe (const SiftExportResult *self, const char *name)
{
  g_autofree char *content = describe_content (self);
  g_autofree char *n_processes = sift_format_count (self->n_processes);
  g_autofree char *place = sift_dup_printable (name);
  g_autofree char *size = g_format_size (self->n_bytes);
  g_autofree char *n_omitted = sift_format_count (self->n_omitted_waits);
  /* Translators: as in "Wrote 12,345 samples of 1 process to “app.perfparser” (420 kB)". */
  g_autofree char *written =
      g_strdup_printf (g_dngettext (GETTEXT_PACKAGE, "Wrote %s of %s process to “%s” (%s)",
                                    "Wrote %s of %s processes to “%s” (%s)", self->n_processes),
                       content, n_processes, place, size);

  if (self->n_omitted_waits == 0)
    return g_steal_pointer (&written);
  return g_strdup_printf (g_dngettext (GETTEXT_PACKAGE, "%s; %s wait without a stack is left out",
                                       "%s; %s waits without a stack are left out", self->n_omitted_waits),
                          written, n_omitted);
}
