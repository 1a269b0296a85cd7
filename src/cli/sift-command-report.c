#include "config.h"

#include "cli/sift-command.h"

#include <glib/gi18n-lib.h>

#include "analysis/sift-origins.h"
#include "analysis/sift-report.h"
#include "cli/sift-report-json.h"
#include "cli/sift-report-text.h"
#include "util/sift-facts.h"

#define DEFAULT_KEYS "comm,dso,symbol"

static GVariant *
describe_origins (const SiftJob *job)
{
  g_autoptr (GArray) origins = sift_origins_collect (job->selection, job->stacks);
  GVariantBuilder list = SIFT_FACTS_LIST_INIT;

  for (guint i = 0; i < origins->len; i++)
    {
      const SiftOrigin *origin = sift_array_at (origins, SiftOrigin, i);
      GVariantBuilder facts = SIFT_FACTS_INIT;

      sift_facts_add_text (&facts, "path", origin->path);
      sift_facts_add_text (&facts, "code_file", origin->code_file);
      sift_facts_add_text (&facts, "names_file", origin->names_file);
      g_variant_builder_add_value (&list, g_variant_builder_end (&facts));
    }
  return g_variant_builder_end (&list);
}

static GVariant *
describe_job (const SiftJob *job)
{
  GVariantBuilder facts = SIFT_FACTS_INIT;

  sift_facts_add (&facts, "diagnostics", sift_command_describe_notices (job));
  if (job->options->verbose && job->stacks != NULL)
    sift_facts_add (&facts, "binaries", describe_origins (job));
  return g_variant_ref_sink (g_variant_builder_end (&facts));
}

static SiftExit
print_report (const SiftJob *job, const SiftReportOptions *layout, gboolean as_json)
{
  g_autoptr (SiftReport) report = sift_report_new (job->selection, job->stacks, layout);
  g_autoptr (GVariant) facts = as_json ? describe_job (job) : NULL;
  SiftTerminal terminal = sift_terminal_detect ();
  g_autofree char *text = NULL;

  sift_command_explain_if_empty (job);
  if (sift_report_get_n_events (report) == 0 && !sift_selection_is_empty (job->selection))
    sift_cli_complain (SIFT_EXIT_SUCCESS, _ ("What the filter keeps has no branches to sort by"));
  text = as_json ? sift_report_to_json (report, layout, job->selection->index, facts)
                 : sift_report_to_text (report, layout, job->selection->index, &terminal);
  return sift_cli_print (text);
}

static SiftExit
run_report (const SiftOptions *options, const char *input, const SiftReportOptions *layout, gboolean as_json)
{
  const GArray *keys = layout->keys;
  SiftExit status;
  g_auto (SiftJob) job = { .select = sift_selection_new_for_report,
                           .branch_keys = sift_report_counts_branches (keys) ? keys : NULL,
                           .groups_by_cpu = sift_report_groups_by_cpu (keys) };

  if (sift_job_start (&job, options, input) &&
      sift_report_check_keys (keys, job.selection->recording, &job.error) &&
      (sift_report_needs_stacks (keys) || job.selection->awaits_stacks))
    sift_job_build_stacks (&job);
  if ((status = sift_job_finish (&job)) != SIFT_EXIT_SUCCESS)
    return status;
  return print_report (&job, layout, as_json);
}

SiftExit
sift_command_report (GStrv *arguments)
{
  g_autoptr (GArray) keys = sift_array_new (SiftKey);
  SiftReportOptions layout = { keys };
  g_auto (GStrv) lists = NULL;
  g_autofree char *percentage = NULL;
  gboolean as_json = FALSE;
  gboolean ignored;
  const GOptionEntry entries[] = {
    { "sort", 's', 0, G_OPTION_ARG_STRING_ARRAY, &lists,
      N_ ("Group by these: process, comm, pid, tid, dso, symbol, srcfile, srcline, cpu, socket, dso_from, "
          "dso_to, symbol_from, symbol_to"),
      N_ ("KEYS") },
    { "hierarchy", 0, 0, G_OPTION_ARG_NONE, &layout.is_hierarchy,
      N_ ("Nest the rows, with one key a level") },
    { "children", 0, 0, G_OPTION_ARG_NONE, &layout.has_inclusive,
      N_ ("Add inclusive costs, which count what a function calls too") },
    { "inline", 0, 0, G_OPTION_ARG_NONE, &layout.has_inlined,
      N_ ("Give inlined functions rows of their own") },
    { "percentage", 0, 0, G_OPTION_ARG_STRING, &percentage,
      N_ ("Take shares of what the filter keeps (relative, the default) or of the whole recording "
          "(absolute)"),
      N_ ("KIND") },
    { "json", 0, 0, G_OPTION_ARG_NONE, &as_json, N_ ("Print JSON") },
    /* perf report's spellings of what this does anyway. */
    { "stdio", 0, G_OPTION_FLAG_HIDDEN, G_OPTION_ARG_NONE, &ignored },
    { "no-children", 0, G_OPTION_FLAG_HIDDEN | G_OPTION_FLAG_REVERSE, G_OPTION_ARG_NONE,
      &layout.has_inclusive },
    { "no-inline", 0, G_OPTION_FLAG_HIDDEN | G_OPTION_FLAG_REVERSE, G_OPTION_ARG_NONE, &layout.has_inlined },
    { NULL },
  };
  g_autoptr (SiftOptions) options = sift_options_new ();
  g_autofree char *input = sift_command_parse (
      arguments, _ ("report [FILE]"),
      _ ("Prints costs for each event, by comm, dso and symbol unless --sort says otherwise."), entries,
      options);
  g_autofree char *list = lists != NULL ? g_strjoinv (",", lists) : g_strdup (DEFAULT_KEYS);
  g_autoptr (GError) error = NULL;

  if (input == NULL)
    return SIFT_EXIT_USAGE;
  if (!sift_keys_parse (list, keys, &error))
    return sift_cli_complain (SIFT_EXIT_USAGE, "%s", error->message);
  layout.is_absolute = g_strcmp0 (percentage, "absolute") == 0;
  if (percentage != NULL && !layout.is_absolute && strcmp (percentage, "relative") != 0)
    return sift_cli_complain (SIFT_EXIT_USAGE, _ ("--percentage is relative or absolute, not “%s”"),
                              percentage);
  /* Scripts rely on one order. People who ask for inclusive costs want the largest of those first. */
  layout.ranks_inclusive = layout.has_inclusive && !as_json;
  return run_report (options, input, &layout, as_json);
}
