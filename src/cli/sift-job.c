#include "config.h"

#include "cli/sift-job.h"

#include <glib/gi18n-lib.h>
#include <signal.h>

#include "analysis/sift-notices.h"
#include "analysis/sift-origins.h"
#include "cli/sift-watcher.h"
#include "util/sift-text.h"

#define MOST_LINES_OF_NOTICES 10

static const SiftDiagnostic *
find_damage (const SiftIndex *index)
{
  for (guint i = 0; i < index->diagnostics->len; i++)
    if (((const SiftDiagnostic *) index->diagnostics->pdata[i])->cause == SIFT_CAUSE_FILE_DAMAGED)
      return index->diagnostics->pdata[i];
  return NULL;
}

static gboolean
fail_for_time (SiftJob *self)
{
  g_autofree char *whole = self->import != NULL ? sift_time_range_describe_whole (sift_recording_get_index (
                                                      sift_import_get_recording (self->import)))
                                                : NULL;

  return sift_fail (&self->error, SIFT_ERROR_USAGE, "%s%s%s", self->options->bad_time,
                    whole != NULL ? "; " : "", whole != NULL ? whole : "");
}

gboolean
sift_job_start (SiftJob *self, const SiftOptions *options, const char *path)
{
  g_autoptr (GCancellable) cancellable = g_cancellable_new ();
  const SiftDiagnostic *damage;

  self->options = options;
  self->progress = sift_progress_new (cancellable);
  self->watcher = sift_watcher_start (self->progress);
  if (self->import == NULL)
    self->import = sift_import_open (path, options->n_jobs, self->progress,
                                     options->bad_time == NULL ? &self->error : NULL);
  if (options->bad_time != NULL)
    return fail_for_time (self);
  if (self->import == NULL)
    return FALSE;
  self->selection = (self->select != NULL ? self->select : sift_selection_new) (
      sift_import_get_recording (self->import), options->filter);

  /* Where the damage took everything, it is the reason, and an empty result would hide that. */
  damage = find_damage (self->selection->index);
  if (damage != NULL && (options->strict || self->selection->index->events->len == 0))
    return sift_fail (&self->error, SIFT_ERROR_DAMAGED, "%s", damage->message);
  return sift_filter_check (options->filter, self->selection->index, &self->error);
}

gboolean
sift_job_build_stacks (SiftJob *self)
{
  g_autoptr (SiftSelection) chosen = NULL;

  self->stacks = sift_import_build_stacks (self->import, self->selection, self->options->paths,
                                           self->options->n_jobs, self->progress, &self->error);
  if (self->stacks == NULL)
    return FALSE;
  chosen = self->selection;
  self->selection = sift_selection_refine (chosen, self->stacks, self->branch_keys);
  return TRUE;
}

GPtrArray *
sift_job_collect_notices (const SiftJob *self)
{
  GPtrArray *notices = sift_notices_collect (self->selection, self->stacks);

  if (self->groups_by_cpu && !sift_filter_has_scope (self->selection->filter, SIFT_SCOPE_CPU))
    sift_notices_add_cpu_doubt (notices, self->selection);
  return notices;
}

/* @detail may be NULL. */
static SiftExit
tell (const SiftJob *self, SiftExit status, const char *message, const char *detail)
{
  g_autofree char *text = detail != NULL ? g_strdup_printf ("%s (%s)", message, detail) : g_strdup (message);

  return self->title != NULL ? sift_cli_complain (status, _ ("%s: %s"), self->title, text)
                             : sift_cli_complain (status, "%s", text);
}

void
sift_job_print_notices (const SiftJob *self)
{
  g_autoptr (GPtrArray) notices = sift_job_collect_notices (self);
  guint n_shown = self->options->verbose || notices->len <= MOST_LINES_OF_NOTICES ? notices->len
                                                                                  : MOST_LINES_OF_NOTICES - 1;

  for (guint i = 0; i < n_shown; i++)
    {
      const SiftDiagnostic *notice = notices->pdata[i];
      g_autofree char *samples = sift_format_samples (notice->n_samples);

      tell (self, SIFT_EXIT_SUCCESS, notice->message, notice->n_samples > 0 ? samples : NULL);
    }
  if (n_shown < notices->len)
    sift_cli_complain (SIFT_EXIT_SUCCESS,
                       g_dngettext (GETTEXT_PACKAGE, "%u more notice; --verbose shows all",
                                    "%u more notices; --verbose shows all", notices->len - n_shown),
                       notices->len - n_shown);
}

static void
print_origins (const SiftJob *self)
{
  g_autoptr (GArray) origins = sift_origins_collect (self->selection, self->stacks);

  for (guint i = 0; i < origins->len; i++)
    {
      const SiftOrigin *origin = sift_array_at (origins, SiftOrigin, i);

      if (origin->names_file != NULL)
        sift_cli_complain (SIFT_EXIT_SUCCESS, _ ("Names in %s come from %s"), origin->path,
                           origin->names_file);
    }
}

SiftExit
sift_job_finish (SiftJob *self)
{
  int interruption = sift_watcher_stop (g_steal_pointer (&self->watcher));

  if (interruption != 0)
    {
      if (self->error != NULL && self->output != NULL)
        sift_cli_complain (SIFT_EXIT_FAILURE, _ ("Interrupted; nothing was written to “%s”"), self->output);
      else if (self->error != NULL)
        sift_cli_complain (SIFT_EXIT_FAILURE, _ ("Interrupted"));
      sift_job_clear (self);
      /* Ending by the signal is what makes a calling shell script stop too. */
      (void) raise (interruption);
      return SIFT_EXIT_FAILURE;
    }
  if (self->error != NULL)
    return tell (self,
                 g_error_matches (self->error, SIFT_ERROR, SIFT_ERROR_USAGE) ? SIFT_EXIT_USAGE
                                                                             : SIFT_EXIT_FAILURE,
                 self->error->message, NULL);
  if (self->options->verbose && self->stacks != NULL)
    print_origins (self);
  sift_job_print_notices (self);
  return SIFT_EXIT_SUCCESS;
}

void
sift_job_clear (SiftJob *self)
{
  g_clear_error (&self->error);
  g_clear_pointer (&self->stacks, sift_stack_set_unref);
  g_clear_pointer (&self->selection, sift_selection_unref);
  g_clear_pointer (&self->import, sift_import_unref);
  g_clear_pointer (&self->progress, sift_progress_unref);
}
