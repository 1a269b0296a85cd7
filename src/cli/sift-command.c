#include "config.h"

#include "cli/sift-command.h"

#include <glib/gi18n-lib.h>
#include <json-glib/json-glib.h>

#include "analysis/sift-empty-selection.h"
#include "analysis/sift-unmatched.h"
#include "util/sift-facts.h"

char *
sift_command_parse (GStrv *arguments,
                    const char *usage,
                    const char *summary,
                    const GOptionEntry *entries,
                    SiftOptions *options)
{
  return sift_command_parse_with_word (arguments, usage, summary, entries, options, NULL);
}

char *
sift_command_parse_with_word (GStrv *arguments,
                              const char *usage,
                              const char *summary,
                              const GOptionEntry *entries,
                              SiftOptions *options,
                              char **last_word)
{
  g_autoptr (GOptionContext) context = g_option_context_new (usage);
  g_auto (GStrv) inputs = NULL;
  const GOptionEntry input_entries[] = {
    { "input", 'i', 0, G_OPTION_ARG_FILENAME_ARRAY, &inputs,
      N_ ("The recording: perf.data if left out, and - for standard input"), N_ ("FILE") },
    { NULL },
  };
  g_autoptr (GPtrArray) files = g_ptr_array_new ();

  g_option_context_set_summary (context, summary);
  g_option_context_add_main_entries (context, input_entries, GETTEXT_PACKAGE);
  g_option_context_add_main_entries (context, entries, GETTEXT_PACKAGE);
  sift_options_add_to_context (options, context);
  if (!sift_cli_parse (context, arguments))
    return NULL;

  for (char **input = inputs; input != NULL && *input != NULL; input++)
    g_ptr_array_add (files, *input);
  for (char **word = *arguments + 1; *word != NULL; word++)
    g_ptr_array_add (files, *word);
  /* A word on its own is FILE if it is one. A program often has a function of its own name, though. */
  if (last_word != NULL && (*arguments)[1] != NULL &&
      (files->len > 1 || !g_file_test (files->pdata[0], G_FILE_TEST_EXISTS) ||
       strpbrk (files->pdata[0], "./") == NULL))
    *last_word = g_strdup (g_ptr_array_remove_index (files, files->len - 1));
  if (files->len > 1)
    {
      sift_cli_complain (SIFT_EXIT_USAGE, _ ("“%s” is one file too many: this command reads one recording"),
                         (const char *) files->pdata[files->len - 1]);
      return NULL;
    }
  return g_strdup (files->len > 0 ? files->pdata[0] : "perf.data");
}

void
sift_command_explain_if_empty (const SiftJob *job)
{
  g_autofree char *reason = sift_selection_is_empty (job->selection)
                                ? sift_empty_selection_explain (job->selection, job->stacks)
                                : NULL;

  if (reason != NULL)
    sift_cli_complain (SIFT_EXIT_SUCCESS, "%s", reason);
}

char *
sift_command_make_json (GVariant *value, gboolean is_pretty)
{
  g_autoptr (JsonNode) root = json_gvariant_serialize (value);
  g_autofree char *json = json_to_string (root, is_pretty);
  GString *text = g_string_new (json);

  /* json-glib 1.6 leaves the control character 0x1f as it is, which is not JSON. */
  g_string_replace (text, "\x1f", "\\u001f", 0);
  return g_string_free (text, FALSE);
}

SiftExit
sift_command_print_json (GVariant *value)
{
  g_autoptr (GVariant) owned = g_variant_ref_sink (value);
  g_autofree char *json = sift_command_make_json (owned, TRUE);

  return sift_cli_print (json) == SIFT_EXIT_SUCCESS ? sift_cli_print ("\n") : SIFT_EXIT_FAILURE;
}

void
sift_command_add_notice (GVariantBuilder *list, const SiftDiagnostic *notice, const char *side)
{
  GVariantBuilder item = SIFT_FACTS_INIT;

  sift_facts_add_text (&item, "cause", sift_cause_get_name (notice->cause));
  sift_facts_add_text (&item, "subject", notice->subject);
  sift_facts_add_number (&item, "samples", notice->n_samples);
  sift_facts_add_text (&item, "message", notice->message);
  if (side != NULL)
    sift_facts_add_text (&item, "side", side);
  g_variant_builder_add_value (list, g_variant_builder_end (&item));
}

GVariant *
sift_command_describe_notices (const SiftJob *job)
{
  g_autoptr (GPtrArray) notices = sift_job_collect_notices (job);
  GVariantBuilder list = SIFT_FACTS_LIST_INIT;

  /* People get these as the reason why it is empty. */
  if (sift_selection_is_empty (job->selection))
    g_ptr_array_extend_and_steal (notices, sift_unmatched_collect (job->selection, job->stacks));

  for (guint i = 0; i < notices->len; i++)
    sift_command_add_notice (&list, notices->pdata[i], NULL);
  return g_variant_builder_end (&list);
}
