#include "config.h"

#include "app/export/sift-export-estimate.h"

#include <glib/gi18n-lib.h>

#include "app/session/sift-work.h"
#include "export/sift-writer.h"
#include "util/sift-text.h"

/* Of the formats that copy stack dumps or go through a temporary file. */
#define MOST_SLOW_ROWS 20000
/* Neighbours are kept together, since they are alike, and that is what compression lives on. */
#define RUN_LENGTH 128

typedef struct
{
  SiftExportOrder *order;
  gboolean may_unwind;
  SiftProgress *progress;
} Trial;

static gboolean
count_bytes (const Trial *trial, SiftSelection *selection, SiftExportResult *result, GError **error)
{
  SiftImport *import = trial->order->overview->import;
  g_autoptr (SiftExport) export =
      sift_export_begin (selection, sift_import_get_source (import), sift_import_get_perf_file (import),
                         &trial->order->options, NULL, error);

  return export != NULL &&
         sift_export_write (export, selection, trial->order->stacks, trial->progress, result, error);
}

static double
count_items (const SiftSelection *selection)
{
  return (double) selection->n_rows + selection->waits->len;
}

static SiftSelection *
thin_out (const SiftSelection *selection, guint stride)
{
  g_autoptr (GArray) rows = sift_array_new (guint32);
  g_autoptr (GArray) waits = sift_array_new (SiftWaitPiece);

  for (guint32 i = 0; i < selection->n_rows; i++)
    if (i / RUN_LENGTH % stride == 0)
      sift_array_add (rows, &selection->rows[i]);
  for (guint i = 0; i < selection->waits->len; i++)
    if (i / RUN_LENGTH % stride == 0)
      sift_array_add (waits, sift_selection_get_piece (selection, i));
  return sift_selection_new_part (selection, (const guint32 *) rows->data, rows->len, waits,
                                  (SiftSpan){ 0, G_MAXUINT64 });
}

/* Two trials tell what any file costs from what each sample adds. */
static gboolean
reckon_bytes (const Trial *trial, const SiftSelection *selection, guint64 *n_bytes, GError **error)
{
  guint stride = (guint) (count_items (selection) / MOST_SLOW_ROWS) + 1;
  g_autoptr (SiftSelection) fewer = thin_out (selection, 2 * stride);
  g_autoptr (SiftSelection) more = thin_out (selection, stride);
  SiftExportResult small, large;
  double bytes_per_item;

  if (!count_bytes (trial, fewer, &small, error) || !count_bytes (trial, more, &large, error))
    return FALSE;
  bytes_per_item =
      MAX (0, (double) large.n_bytes - (double) small.n_bytes) / (count_items (more) - count_items (fewer));
  *n_bytes = large.n_bytes + (guint64) (bytes_per_item * (count_items (selection) - count_items (more)));
  return TRUE;
}

static gboolean
lacks_stacks (const SiftExportOrder *order, const SiftSelection *selection)
{
  return (selection->awaits_stacks || !sift_format_get_info (order->options.format)->copies_records) &&
         (order->stacks == NULL || !sift_selection_is_covered (selection, order->stacks));
}

static gpointer
run_trial (gpointer input, GError **error)
{
  Trial *trial = input;
  SiftExportFormat format = trial->order->options.format;
  g_autoptr (SiftSelection) chosen = sift_export_order_select (trial->order);
  g_autoptr (SiftEstimate) self = g_new0 (SiftEstimate, 1);
  g_autoptr (SiftSelection) kept = NULL;
  SiftExportResult result = { 0 };

  if ((self->lacks_stacks = !trial->may_unwind && lacks_stacks (trial->order, chosen)))
    return g_steal_pointer (&self);
  if ((kept = sift_export_order_refine (trial->order, chosen, trial->progress, error)) == NULL)
    return NULL;
  self->is_rough = (format == SIFT_EXPORT_PERF_DATA || format == SIFT_EXPORT_SQLITE) &&
                   count_items (kept) > MOST_SLOW_ROWS;
  if (!(self->is_rough ? reckon_bytes (trial, kept, &result.n_bytes, error)
                       : count_bytes (trial, kept, &result, error)))
    return NULL;
  self->n_bytes = result.n_bytes;
  self->n_files = result.n_files;
  self->stacks = g_steal_pointer (&trial->order->stacks);
  return g_steal_pointer (&self);
}

static void
free_trial (gpointer input)
{
  Trial *trial = input;

  sift_export_order_free (trial->order);
  sift_progress_unref (trial->progress);
  g_free (trial);
}

void
sift_estimate_async (const SiftExportOrder *order,
                     gboolean may_unwind,
                     SiftProgress *progress,
                     GAsyncReadyCallback callback,
                     gpointer user_data)
{
  static const SiftWork work = { run_trial, free_trial, (GDestroyNotify) sift_estimate_free };
  Trial trial = { sift_export_order_copy (order), may_unwind, sift_progress_ref (progress) };

  sift_work_async (&work, g_memdup2 (&trial, sizeof trial), sift_progress_get_cancellable (progress),
                   callback, user_data);
}

SiftEstimate *
sift_estimate_finish (GAsyncResult *result, GError **error)
{
  return sift_work_finish (result, error);
}

void
sift_estimate_free (SiftEstimate *self)
{
  g_clear_pointer (&self->stacks, sift_stack_set_unref);
  g_free (self);
}

char *
sift_estimate_describe (const SiftEstimate *self)
{
  g_autofree char *size = g_format_size (self->n_bytes);
  g_autofree char *n_files = sift_format_count (self->n_files);

  if (self->lacks_stacks)
    return g_strdup (_ ("Known once the stacks are read"));
  if (self->is_rough)
    /* Translators: the size of a file */
    return g_strdup_printf (_ ("Roughly %s, judging by a part"), size);
  if (self->n_files == 0)
    return g_steal_pointer (&size);
  return g_strdup_printf (ngettext ("%s in %s file", "%s in %s files", self->n_files), size, n_files);
}
