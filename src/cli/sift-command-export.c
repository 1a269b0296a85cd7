#include "config.h"

#include "cli/sift-command.h"

#include <glib/gi18n-lib.h>
#include <stdio.h>

#include "export/sift-export.h"

/* Some names promise content that Perfsift does not write. */
static gboolean
check_suffix (const char *output, gboolean format_is_given, GError **error)
{
  static const char *const packed[] = { ".zst", ".gz", ".xz", ".bz2", NULL };
  static const char *const formats[] = { ".data", ".folded", ".pprof", ".svg", ".db", ".sqlite", NULL };
  const char *suffix = strrchr (output, '.');

  if (suffix != NULL &&
      (g_strv_contains (packed, suffix) || (!format_is_given && g_strv_contains (formats, suffix))))
    return sift_fail (error, SIFT_ERROR_UNWRITABLE,
                      _ ("Perfsift does not write %s files; end the name in .perfparser"), suffix);
  return TRUE;
}

static void
run_export (SiftJob *job, const char *output, gboolean format_is_given, SiftExportResult *result)
{
  g_autoptr (SiftExport) export =
      sift_export_begin (job->selection, sift_import_get_source (job->import), output, &job->error);

  if (export != NULL && check_suffix (output, format_is_given, &job->error) && sift_job_build_stacks (job))
    sift_export_write (export, job->stacks, job->progress, result, &job->error);
}

static SiftExit
export_and_tell (const SiftOptions *options, const char *input, const char *output, gboolean format_is_given)
{
  gboolean is_stdout = strcmp (output, "-") == 0;
  g_auto (SiftJob) job = { 0 };
  SiftExportResult result = { 0 };
  g_autofree char *summary = NULL;
  g_autofree char *line = NULL;

  if (sift_job_start (&job, options, input))
    run_export (&job, output, format_is_given, &result);
  if (sift_job_finish (&job) != SIFT_EXIT_SUCCESS)
    return SIFT_EXIT_FAILURE;

  summary = sift_export_result_describe (&result, is_stdout ? _ ("standard output") : output);
  if (is_stdout)
    return sift_cli_complain (SIFT_EXIT_SUCCESS, "%s", summary);
  line = g_strconcat (summary, "\n", NULL);
  return sift_cli_print (line);
}

SiftExit
sift_cli_export (const SiftOptions *options, const char *input, const char *output)
{
  return export_and_tell (options, input, output, TRUE);
}

SiftExit
sift_command_export (GStrv *arguments)
{
  g_autofree char *output = NULL;
  g_autofree char *format = NULL;
  const GOptionEntry entries[] = {
    { "output", 'o', 0, G_OPTION_ARG_FILENAME, &output, N_ ("The file to write, or - for standard output"),
      N_ ("OUT") },
    { "format", 0, 0, G_OPTION_ARG_STRING, &format, N_ ("perfparser, which hotspot 1.4 and later open"),
      N_ ("FORMAT") },
    { NULL },
  };
  g_autoptr (SiftOptions) options = sift_options_new ();
  g_autofree char *input =
      sift_command_parse (arguments, _ ("export [FILE] -o OUT"),
                          _ ("Writes the chosen samples, with their stacks, for hotspot."), entries, options);

  if (input == NULL)
    return SIFT_EXIT_USAGE;
  if (output == NULL)
    return sift_cli_complain (SIFT_EXIT_USAGE, _ ("Name the file to write, as in -o app.perfparser"));
  if (format != NULL && strcmp (format, "perfparser") != 0)
    return sift_cli_complain (SIFT_EXIT_USAGE,
                              _ ("“%s” is not a format that Perfsift writes; use perfparser"), format);
  return export_and_tell (options, input, output, format != NULL);
}
