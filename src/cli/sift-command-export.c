#include "config.h"

#include "cli/sift-command.h"

#include <glib/gi18n-lib.h>

#include "export/sift-export.h"

static void
run_export (SiftJob *job, const SiftExportOptions *how, const char *output, SiftExportResult *result)
{
  g_autoptr (SiftExport) export =
      sift_export_begin (job->selection, sift_import_get_source (job->import),
                         sift_import_get_perf_file (job->import), how, output, &job->error);

  if (export != NULL && (!sift_export_needs_stacks (export) || sift_job_build_stacks (job)))
    sift_export_write (export, job->selection, job->stacks, job->progress, result, &job->error);
}

static gboolean
is_stream (const char *path)
{
  return g_file_test (path, G_FILE_TEST_EXISTS) &&
         !g_file_test (path, G_FILE_TEST_IS_REGULAR | G_FILE_TEST_IS_DIR);
}

static SiftExit
export_and_tell (const SiftOptions *options,
                 const char *input,
                 const char *output,
                 SiftExportOptions how,
                 gboolean is_format_given)
{
  gboolean is_stdout = strcmp (output, "-") == 0;
  g_auto (SiftJob) job = { .output = is_stdout || is_stream (output) ? NULL : output,
                           .groups_by_cpu = how.split_by == SIFT_SPLIT_CPU };
  SiftExportResult result = { 0 };
  g_autofree char *summary = NULL;
  g_autofree char *line = NULL;
  const char *doubt;
  SiftExit status;

  how.n_jobs = options->n_jobs;
  if (!sift_export_options_read_name (&how, output, is_format_given, &job.error) ||
      !sift_export_options_check (&how, &job.error))
    return sift_cli_complain (SIFT_EXIT_USAGE, "%s", job.error->message);
  if (sift_job_start (&job, options, input))
    run_export (&job, &how, output, &result);
  if ((status = sift_job_finish (&job)) != SIFT_EXIT_SUCCESS)
    return status;

  if ((doubt = sift_export_options_doubt_name (&how, output, is_format_given)) != NULL)
    sift_cli_complain (SIFT_EXIT_SUCCESS, "%s", doubt);
  summary = sift_export_result_describe (&result, is_stdout ? _ ("standard output") : output);
  if (is_stdout)
    return sift_cli_complain (SIFT_EXIT_SUCCESS, "%s", summary);
  line = g_strconcat (summary, "\n", NULL);
  return sift_cli_print (line);
}

SiftExit
sift_cli_export (const SiftOptions *options, const char *input, const char *output)
{
  return export_and_tell (options, input, output, (SiftExportOptions){ 0 }, FALSE);
}

SiftExit
sift_command_export (GStrv *arguments)
{
  g_autofree char *output = NULL;
  g_autofree char *format = NULL;
  g_autofree char *version = NULL;
  g_auto (GStrv) split_keys = NULL;
  SiftExportOptions how = { 0 };
  const GOptionEntry entries[] = {
    { "output", 'o', 0, G_OPTION_ARG_FILENAME, &output, N_ ("The file to write, or - for standard output"),
      N_ ("OUT") },
    { "format", 0, 0, G_OPTION_ARG_STRING, &format,
      N_ ("perfparser, perf-data, folded, pprof, svg or sqlite; by default, what the name of OUT suggests"),
      N_ ("FORMAT") },
    { "split-by", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &split_keys,
      N_ ("Make OUT a folder with a file for each process, pid, thread, cpu, event or time:DURATION"),
      N_ ("KEY") },
    { "hotspot-version", 0, 0, G_OPTION_ARG_STRING, &version,
      N_ ("1.4, which all later releases open too, or 1.5 or 1.3"), N_ ("VERSION") },
    { "compress", 0, 0, G_OPTION_ARG_NONE, &how.compress, N_ ("Pack it with zstd") },
    { "anonymize", 0, 0, G_OPTION_ARG_NONE, &how.anonymize,
      N_ ("Leave out the host name, the command line and the folders of paths") },
    { NULL },
  };
  g_autoptr (SiftOptions) options = sift_options_new ();
  g_autofree char *input =
      sift_command_parse (arguments, _ ("export [FILE] -o OUT"),
                          _ ("Writes the chosen samples, with their stacks."), entries, options);
  g_autoptr (GError) error = NULL;

  if (input == NULL)
    return SIFT_EXIT_USAGE;
  if (output == NULL)
    return sift_cli_complain (SIFT_EXIT_USAGE, _ ("Name the file to write, as in -o app.perfparser"));
  if (split_keys != NULL && split_keys[1] != NULL)
    return sift_cli_complain (SIFT_EXIT_USAGE,
                              _ ("--split-by takes one key; split the parts again for a second"));
  if ((format != NULL && !sift_export_options_parse_format (&how, format, &error)) ||
      (version != NULL && !sift_export_options_parse_version (&how, version, &error)) ||
      (split_keys != NULL && !sift_export_options_parse_split (&how, split_keys[0], &error)))
    return sift_cli_complain (SIFT_EXIT_USAGE, "%s", error->message);
  return export_and_tell (options, input, output, how, format != NULL);
}
