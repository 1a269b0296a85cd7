#include "config.h"

#include "cli/sift-command.h"

#include <glib/gi18n-lib.h>

#include "analysis/sift-header-text.h"
#include "util/sift-facts.h"

static GVariant *
describe (const SiftJob *job)
{
  GVariantBuilder facts = SIFT_FACTS_INIT;
  g_autoptr (GVariantIter) members = g_variant_iter_new (job->selection->index->header);
  const char *key;
  GVariant *value;

  while (g_variant_iter_loop (members, "{&sv}", &key, &value))
    sift_facts_add (&facts, key, value);
  sift_facts_add_number (&facts, "samples", job->selection->index->rows.count);
  sift_facts_add (&facts, "diagnostics", sift_command_describe_notices (job));
  return g_variant_builder_end (&facts);
}

SiftExit
sift_command_info (GStrv *arguments)
{
  gboolean as_json = FALSE;
  gboolean ignored;
  const GOptionEntry entries[] = {
    { "json", 0, 0, G_OPTION_ARG_NONE, &as_json, N_ ("Print JSON") },
    /* perf report's spellings of what this always does. */
    { "header-only", 0, G_OPTION_FLAG_HIDDEN, G_OPTION_ARG_NONE, &ignored },
    { "stdio", 0, G_OPTION_FLAG_HIDDEN, G_OPTION_ARG_NONE, &ignored },
    { "show-info", 'I', G_OPTION_FLAG_HIDDEN, G_OPTION_ARG_NONE, &ignored },
    { NULL },
  };
  g_autoptr (SiftOptions) options = sift_options_new ();
  g_autofree char *input = sift_command_parse (arguments, _ ("info [FILE]"),
                                               _ ("Prints the header of a recording."), entries, options);
  SiftExit status;
  g_auto (SiftJob) job = { 0 };
  g_autofree char *text = NULL;

  if (input == NULL)
    return SIFT_EXIT_USAGE;
  sift_job_start (&job, options, input);
  if ((status = sift_job_finish (&job)) != SIFT_EXIT_SUCCESS)
    return status;

  if (as_json)
    return sift_command_print_json (describe (&job));
  text = sift_header_to_text (job.selection->index->header);
  return sift_cli_print (text);
}
