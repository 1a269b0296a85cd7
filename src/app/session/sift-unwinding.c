#include "app/session/sift-unwinding.h"

#include "app/session/sift-work.h"

typedef struct
{
  SiftImport *import;
  SiftFilter *scope;
  SiftSymbolPaths *paths;
  guint n_jobs;
  SiftProgress *progress;
} Unwinding;

static gpointer
unwind (gpointer input, GError **error)
{
  Unwinding *self = input;
  g_autoptr (SiftSelection) rows = sift_selection_new (sift_import_get_recording (self->import), self->scope);

  return sift_import_build_stacks (self->import, rows, self->paths, self->n_jobs, self->progress, error);
}

static void
free_unwinding (gpointer input)
{
  Unwinding *self = input;

  sift_import_unref (self->import);
  g_object_unref (self->scope);
  sift_symbol_paths_free (self->paths);
  sift_progress_unref (self->progress);
  g_free (self);
}

void
sift_unwind_async (SiftOverview *overview,
                   SiftFilter *scope,
                   const SiftOptions *options,
                   SiftProgress *progress,
                   GAsyncReadyCallback callback,
                   gpointer user_data)
{
  static const SiftWork work = { unwind, free_unwinding, (GDestroyNotify) sift_stack_set_unref };
  Unwinding *self = g_new (Unwinding, 1);

  *self = (Unwinding){
    .import = sift_import_ref (overview->import),
    .scope = g_object_ref (scope),
    .paths = sift_symbol_paths_copy (options->paths),
    .n_jobs = options->n_jobs,
    .progress = sift_progress_ref (progress),
  };
  sift_work_async (&work, self, sift_progress_get_cancellable (progress), callback, user_data);
}

SiftStackSet *
sift_unwind_finish (GAsyncResult *result, GError **error)
{
  return sift_work_finish (result, error);
}
