#include "app/export/sift-export-job.h"

#include "app/session/sift-work.h"

typedef struct
{
  SiftImport *import;
  SiftSelection *selection;
  SiftStackSet *stacks; /* or NULL */
  SiftSymbolPaths *paths;
  guint n_jobs;
  char *path;
  SiftProgress *progress;
} Job;

static gpointer
run_job (gpointer input, GError **error)
{
  Job *job = input;
  g_autoptr (SiftExport) export = sift_export_begin (
      job->selection, sift_import_get_source (job->import), sift_import_get_perf_file (job->import),
      &(SiftExportOptions){ .n_jobs = job->n_jobs }, job->path, error);
  g_autoptr (SiftSelection) kept = NULL;
  SiftExportResult result;

  if (export == NULL)
    return NULL;
  if (job->stacks == NULL)
    job->stacks =
        sift_import_build_stacks (job->import, job->selection, job->paths, job->n_jobs, job->progress, error);
  if (job->stacks == NULL)
    return NULL;
  kept = sift_selection_refine (job->selection, job->stacks, NULL);
  if (!sift_export_write (export, kept, job->stacks, job->progress, &result, error))
    return NULL;
  return g_memdup2 (&result, sizeof result);
}

static void
free_job (gpointer input)
{
  Job *job = input;

  sift_import_unref (job->import);
  sift_selection_unref (job->selection);
  g_clear_pointer (&job->stacks, sift_stack_set_unref);
  sift_symbol_paths_free (job->paths);
  g_free (job->path);
  sift_progress_unref (job->progress);
  g_free (job);
}

void
sift_export_job_async (SiftSession *session,
                       const char *path,
                       SiftProgress *progress,
                       GAsyncReadyCallback callback,
                       gpointer user_data)
{
  static const SiftWork work = { run_job, free_job, g_free };
  const SiftOptions *options = sift_session_get_options (session);
  SiftStackSet *stacks = sift_session_get_stacks (session);
  Job *job = g_new (Job, 1);

  *job = (Job){
    .import = sift_import_ref (sift_session_get_overview (session)->import),
    .selection = sift_selection_ref (sift_session_get_slice (session)->selection),
    .stacks = stacks != NULL ? sift_stack_set_ref (stacks) : NULL,
    .paths = sift_symbol_paths_copy (options->paths),
    .n_jobs = options->n_jobs,
    .path = g_strdup (path),
    .progress = sift_progress_ref (progress),
  };
  g_application_hold (g_application_get_default ());
  sift_work_async (&work, job, sift_progress_get_cancellable (progress), callback, user_data);
}

SiftExportResult *
sift_export_job_finish (GAsyncResult *result, GError **error)
{
  g_application_release (g_application_get_default ());
  return sift_work_finish (result, error);
}
