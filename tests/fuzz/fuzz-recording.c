/* A perf.data or .perfparser file goes through both passes, a report, and an export that is read back. */

#include <glib/gstdio.h>

#include "analysis/sift-header-text.h"
#include "analysis/sift-notices.h"
#include "analysis/sift-report.h"
#include "analysis/sift-summary.h"
#include "export/sift-export.h"
#include "fuzz.h"
#include "import/sift-import.h"

static void
check_texts (const SiftSelection *selection, const SiftStackSet *stacks)
{
  g_autoptr (GPtrArray) notices = sift_notices_collect (selection, stacks);
  g_autofree char *header = sift_header_to_text (selection->index->header);

  g_assert_true (g_utf8_validate (header, -1, NULL) && strchr (header, '\033') == NULL);
  for (guint i = 0; i < notices->len; i++)
    g_assert_true (g_utf8_validate (((SiftDiagnostic *) notices->pdata[i])->message, -1, NULL));
}

static void
analyze (SiftImport *import, const SiftSelection *selection, const SiftStackSet *stacks)
{
  g_autoptr (GArray) keys = sift_array_new (SiftKey);
  g_autoptr (GPtrArray) fields =
      sift_import_read_fields (import, selection->rows, selection->n_rows, NULL, NULL);

  g_assert_nonnull (fields);
  g_assert_cmpuint (sift_summary_of (selection, sift_selection_get_shown_event (selection)).n_samples, ==,
                    selection->n_rows);
  g_array_append_vals (keys, (SiftKey[]){ SIFT_KEY_PROCESS, SIFT_KEY_DSO, SIFT_KEY_SYMBOL }, 3);
  sift_report_free (sift_report_new (
      selection, stacks, &(SiftReportOptions){ keys, .has_inclusive = TRUE, .has_inlined = TRUE }));
}

static void
read_back (const char *path, SiftExportFormat format, const SiftExportResult *result)
{
  g_autoptr (GError) error = NULL;
  g_autoptr (SiftImport) import = sift_import_open (path, 1, NULL, &error);
  const SiftIndex *index;

  g_assert_no_error (error);
  index = sift_recording_get_index (sift_import_get_recording (import));
  /* A perf.data gets the records as they were, sense or not. */
  if (format == SIFT_EXPORT_PERF_DATA)
    return;
  g_assert_cmpuint (index->rows.count, >=, result->n_samples);
  for (guint i = 0; i < index->diagnostics->len; i++)
    g_assert_cmpint (((SiftDiagnostic *) index->diagnostics->pdata[i])->cause, !=, SIFT_CAUSE_FILE_DAMAGED);
}

static void
try_export (SiftImport *import,
            SiftSelection *selection,
            const SiftStackSet *stacks,
            SiftExportOptions options)
{
  g_autofree char *path = g_build_filename (fuzz_get_folder (), "output", NULL);
  g_autoptr (GError) error = NULL;
  g_autoptr (SiftExport) export =
      sift_export_begin (selection, sift_import_get_source (import), sift_import_get_perf_file (import),
                         &options, options.split_by == SIFT_SPLIT_NONE ? path : NULL, &error);
  SiftExportResult result;

  if (export == NULL || !sift_export_write (export, selection, stacks, NULL, &result, &error))
    g_assert_true (g_utf8_validate (error->message, -1, NULL));
  else if (options.split_by == SIFT_SPLIT_NONE && options.format <= SIFT_EXPORT_PERF_DATA)
    read_back (path, options.format, &result);
  g_unlink (path);
}

/* The size chooses the export, so that no byte of the file has to. */
static SiftExportOptions
choose_options (gsize size)
{
  static const SiftExportOptions choices[] = {
    { SIFT_EXPORT_PERFPARSER },
    { SIFT_EXPORT_PERF_DATA },
    { SIFT_EXPORT_FOLDED, .split_by = SIFT_SPLIT_THREAD },
    { SIFT_EXPORT_PPROF },
    { SIFT_EXPORT_SVG },
    { SIFT_EXPORT_SQLITE },
    { SIFT_EXPORT_PERFPARSER, .anonymize = TRUE },
    { SIFT_EXPORT_PERF_DATA, .anonymize = TRUE },
    { SIFT_EXPORT_PERFPARSER, .split_by = SIFT_SPLIT_PID },
    { SIFT_EXPORT_PERF_DATA, .split_by = SIFT_SPLIT_EVENT },
    { SIFT_EXPORT_PERFPARSER },
  };
  SiftExportOptions options = choices[size % G_N_ELEMENTS (choices)];

  options.n_jobs = 1;
  return options;
}

void
fuzz_recording (const guint8 *bytes, gsize size)
{
  g_autofree char *path = fuzz_write (bytes, size);
  g_autoptr (GError) error = NULL;
  g_autoptr (SiftImport) import = sift_import_open (path, 1, NULL, &error);
  SiftSymbolPaths paths = { .sysroot = (char *) fuzz_get_folder (), .no_debuginfod = TRUE };
  g_autoptr (SiftSelection) selection = NULL;
  g_autoptr (SiftStackSet) stacks = NULL;

  g_unlink (path);
  if (import == NULL)
    {
      g_assert_true (g_utf8_validate (error->message, -1, NULL));
      return;
    }
  selection = sift_selection_new (sift_import_get_recording (import), NULL);
  stacks = sift_import_build_stacks (import, selection, &paths, 1, NULL, &error);
  g_assert_no_error (error);
  check_texts (selection, stacks);
  analyze (import, selection, stacks);
  try_export (import, selection, stacks, choose_options (size));
}
