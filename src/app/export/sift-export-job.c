#include "app/export/sift-export-job.h"

#include "app/export/sift-hotspot.h"
#include "app/session/sift-work.h"

typedef struct
{
  SiftExportOrder *order;
  SiftProgress *progress;
} Job;

static gpointer
run_job (gpointer input, GError **error)
{
  Job *job = input;
  SiftExportOrder *order = job->order;
  SiftImport *import = order->overview->import;
  g_autoptr (SiftSelection) chosen = sift_export_order_select (order);
  g_autoptr (SiftExport) export =
      sift_export_begin (chosen, sift_import_get_source (import), sift_import_get_perf_file (import),
                         &order->options, order->path, error);
  g_autoptr (SiftSelection) kept =
      export != NULL ? sift_export_order_refine (order, chosen, job->progress, error) : NULL;
  SiftExportOutcome outcome;

  if (kept == NULL || !sift_export_write (export, kept, order->stacks, job->progress, &outcome.result, error))
    return NULL;
  outcome.hotspot = sift_hotspot_find_reader (&order->options, order->path);
  return g_memdup2 (&outcome, sizeof outcome);
}

static void
free_job (gpointer input)
{
  Job *job = input;

  sift_export_order_free (job->order);
  sift_progress_unref (job->progress);
  g_free (job);
}

void
sift_export_job_async (const SiftExportOrder *order,
                       SiftProgress *progress,
                       GAsyncReadyCallback callback,
                       gpointer user_data)
{
  static const SiftWork work = { run_job, free_job, (GDestroyNotify) sift_export_outcome_free };
  Job job = { sift_export_order_copy (order), sift_progress_ref (progress) };

  g_application_hold (g_application_get_default ());
  sift_work_async (&work, g_memdup2 (&job, sizeof job), NULL, callback, user_data);
}

SiftExportOutcome *
sift_export_job_finish (GAsyncResult *result, GError **error)
{
  g_application_release (g_application_get_default ());
  return sift_work_finish (result, error);
}

void
sift_export_outcome_free (SiftExportOutcome *self)
{
  g_free (self->hotspot);
  g_free (self);
}
