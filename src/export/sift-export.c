#include "config.h"

#include "export/sift-export.h"

#include <glib/gi18n-lib.h>
#include <pthread.h>

#include "analysis/sift-empty-selection.h"
#include "analysis/sift-task-costs.h"
#include "export/sift-anonymous.h"
#include "export/sift-output-folder.h"
#include "export/sift-split.h"
#include "export/sift-writer.h"
#include "util/sift-parallel.h"
#include "util/sift-text.h"

/* Each holds a file or two open. */
#define MAX_WRITERS 32
#define NOWHERE "/dev/null"

struct _SiftExport
{
  SiftExportOptions options;
  const SiftFormatInfo *format;
  const SiftSource *source;
  const SiftPerfFile *perf_file;
  gboolean needs_stacks;
  SiftOutput *output; /* one of these two, or neither if parts are only counted */
  SiftOutputFolder *folder;
};

typedef struct
{
  const SiftExport *export;
  const SiftWriting *whole;
  const SiftSplit *split;

  pthread_mutex_t lock;
  SiftExportResult *result;
  GError *error;
} Parts;

static gboolean
check_not_empty (const SiftSelection *selection, const SiftStackSet *stacks, GError **error)
{
  g_autofree char *reason =
      sift_selection_is_empty (selection) ? sift_empty_selection_explain (selection, stacks) : NULL;

  return reason == NULL || sift_fail (error, SIFT_ERROR_NOTHING_SELECTED, "%s", reason);
}

static SiftOutputFlags
get_output_flags (const SiftExport *self)
{
  if (self->options.compress && self->format->packing == SIFT_PACKING_STREAM)
    return SIFT_OUTPUT_PACKED;
  return self->format->is_text ? SIFT_OUTPUT_TEXT : 0;
}

static gboolean
open_target (SiftExport *self, const char *path, GError **error)
{
  if (self->format->copies_records && self->perf_file == NULL)
    return sift_fail (error, SIFT_ERROR_FOREIGN,
                      _ ("“%s” is a .perfparser file, which has no records to make a perf.data of"),
                      sift_source_get_name (self->source));
  if (self->options.split_by == SIFT_SPLIT_NONE)
    return (self->output = sift_output_open (path != NULL ? path : NOWHERE, self->source,
                                             get_output_flags (self), error)) != NULL;
  if (path == NULL)
    return TRUE;
  if (strcmp (path, "-") == 0)
    return sift_fail (error, SIFT_ERROR_USAGE,
                      _ ("Parts cannot go to standard output; name a folder for them"));
  return (self->folder = sift_output_folder_open (path, self->source, error)) != NULL;
}

SiftExport *
sift_export_begin (const SiftSelection *selection,
                   const SiftSource *source,
                   const SiftPerfFile *perf_file,
                   const SiftExportOptions *options,
                   const char *path,
                   GError **error)
{
  g_autoptr (SiftExport) self = g_new (SiftExport, 1);

  *self = (SiftExport){ *options, sift_format_get_info (options->format), source, perf_file };
  self->needs_stacks = !self->format->copies_records || selection->awaits_stacks;
  if (!sift_export_options_check (options, error) || !check_not_empty (selection, NULL, error) ||
      !sift_split_check (selection->index, options, error) || !open_target (self, path, error))
    return NULL;
  return g_steal_pointer (&self);
}

gboolean
sift_export_needs_stacks (const SiftExport *self)
{
  return self->needs_stacks;
}

/* What the format holds of @selection. One event is chosen for all parts, so that they add up. */
static SiftSelection *
narrow (const SiftExport *self, SiftSelection *selection)
{
  g_autoptr (GArray) rows = sift_array_new (guint32);
  g_autoptr (GArray) no_waits = sift_array_new (SiftWaitPiece);
  guint32 event = sift_selection_get_main_event (selection);

  if (!self->format->holds_one_event || self->options.split_by == SIFT_SPLIT_EVENT || selection->n_rows == 0)
    return sift_selection_ref (selection);
  for (guint32 i = 0; i < selection->n_rows; i++)
    if (selection->index->rows.event[selection->rows[i]] == event)
      g_array_append_val (rows, selection->rows[i]);
  return sift_selection_new_part (selection, (const guint32 *) rows->data, rows->len, no_waits,
                                  (SiftSpan){ 0, G_MAXUINT64 });
}

static gboolean
write_file (const SiftExport *self, SiftWriting *writing, GError **error)
{
  return self->format->writer->write (writing, error) &&
         sift_progress_advance (writing->progress, writing->n_unreported, error) &&
         sift_output_commit (writing->output, sift_progress_get_cancellable (writing->progress), error);
}

static void
add_to_result (SiftExportResult *result, const SiftWriting *writing)
{
  result->n_bytes += sift_output_get_size (writing->output);
  result->n_waits += writing->selection->waits->len - writing->n_omitted_waits;
  result->n_omitted_waits += writing->n_omitted_waits;
  result->omits_trace |= writing->omits_trace;
}

static gboolean
has_failed (Parts *parts)
{
  gboolean has_error;

  pthread_mutex_lock (&parts->lock);
  has_error = parts->error != NULL;
  pthread_mutex_unlock (&parts->lock);
  return has_error;
}

static SiftOutput *
open_part (const SiftExport *self, const char *stem, GError **error)
{
  SiftOutputFlags flags = get_output_flags (self);
  g_autofree char *name =
      g_strconcat (stem, self->format->suffixes[0], flags & SIFT_OUTPUT_PACKED ? ".zst" : "", NULL);
  g_autofree char *draft_path = NULL;
  g_autofree char *final_path = NULL;

  if (self->folder == NULL)
    return sift_output_open (NOWHERE, self->source, flags, error);
  draft_path = sift_output_folder_dup_draft_path (self->folder, name);
  final_path = sift_output_folder_dup_final_path (self->folder, name);
  return sift_output_open_draft (draft_path, final_path, self->source, flags, error);
}

static void
write_part (Parts *parts, guint number)
{
  const SiftExport *self = parts->export;
  const char *stem = sift_split_get_name (parts->split, number);
  g_autofree char *title = g_strdup_printf ("%s: %s", parts->whole->title, stem);
  g_autoptr (SiftSelection) selection = sift_split_dup_part (parts->split, number);
  g_autoptr (GError) error = NULL;
  g_autoptr (SiftOutput) output = open_part (self, stem, &error);
  SiftWriting writing = *parts->whole;
  gboolean is_written;

  writing.selection = selection;
  writing.title = title;
  writing.output = output;
  writing.n_jobs = 1;
  is_written = output != NULL && write_file (self, &writing, &error);

  pthread_mutex_lock (&parts->lock);
  if (is_written)
    add_to_result (parts->result, &writing);
  else if (parts->error == NULL)
    parts->error = g_steal_pointer (&error);
  pthread_mutex_unlock (&parts->lock);
}

static void
write_part_unless_failed (guint number, gpointer parts)
{
  if (!has_failed (parts))
    write_part (parts, number);
}

static gboolean
write_parts (const SiftExport *self, const SiftWriting *whole, SiftExportResult *result, GError **error)
{
  g_autoptr (SiftSplit) split = sift_split_new (whole->selection, &self->options, error);
  Parts parts = { self, whole, split, PTHREAD_MUTEX_INITIALIZER, result };

  if (split == NULL)
    return FALSE;
  result->n_files = sift_split_count_parts (split);
  sift_parallel_for (result->n_files, MIN (sift_parallel_count_workers (self->options.n_jobs), MAX_WRITERS),
                     write_part_unless_failed, &parts);
  if (parts.error == NULL && (self->folder == NULL || sift_output_folder_commit (self->folder, &parts.error)))
    return TRUE;
  g_set_error (error, parts.error->domain, parts.error->code, _ ("%s; no part was kept"),
               parts.error->message);
  g_error_free (parts.error);
  return FALSE;
}

static gboolean
write_all (const SiftExport *self, SiftWriting *writing, SiftExportResult *result, GError **error)
{
  const SiftWriter *writer = self->format->writer;
  gboolean is_written;

  if (writer->prepare != NULL && (writing->shared = writer->prepare (writing, error)) == NULL)
    return FALSE;
  sift_progress_begin (writing->progress, _ ("Writing the export"),
                       (guint64) writing->selection->n_rows + writing->selection->waits->len);
  writing->n_unreported = 0;
  writing->output = self->output;
  if (self->output == NULL)
    is_written = write_parts (self, writing, result, error);
  else if ((is_written = write_file (self, writing, error)))
    add_to_result (result, writing);
  if (writing->shared != NULL)
    writer->free_prepared (writing->shared);
  return is_written;
}

gboolean
sift_export_write (SiftExport *self,
                   SiftSelection *selection,
                   const SiftStackSet *stacks,
                   SiftProgress *progress,
                   SiftExportResult *result,
                   GError **error)
{
  g_autoptr (SiftAnonymous) anonymous = NULL;
  g_autoptr (SiftSelection) held = NULL;
  g_autoptr (SiftTaskCosts) costs = NULL;
  SiftSelection shown;
  SiftWriting writing = { &shown,
                          stacks,
                          &self->options,
                          self->perf_file,
                          sift_path_get_name (sift_source_get_name (self->source)),
                          .n_jobs = self->options.n_jobs,
                          .progress = progress };

  g_return_val_if_fail (!selection->awaits_stacks, FALSE);
  if (!check_not_empty (selection, stacks, error))
    return FALSE;
  held = narrow (self, selection);
  shown = *held;
  if (self->options.anonymize)
    {
      anonymous = sift_anonymous_new (selection->index, stacks);
      shown.index = &anonymous->index;
      writing.stacks = &anonymous->stacks;
    }

  costs = sift_task_costs_new (held, 0);
  *result = (SiftExportResult){ held->n_rows, costs->n_active_processes,
                                .n_omitted_samples = selection->n_rows - held->n_rows };
  if (sift_filter_has (selection->filter, SIFT_KEY_EVENT, SIFT_KEEP))
    result->n_unshown_waits = selection->waits->len - held->waits->len;
  return write_all (self, &writing, result, error);
}

void
sift_export_free (SiftExport *self)
{
  g_clear_pointer (&self->output, sift_output_free);
  g_clear_pointer (&self->folder, sift_output_folder_free);
  g_free (self);
}
