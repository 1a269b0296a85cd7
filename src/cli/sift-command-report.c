#include "config.h"

#include "cli/sift-command.h"

#include <glib/gi18n-lib.h>

#include "analysis/sift-origins.h"
#include "analysis/sift-report.h"
#include "cli/sift-table.h"
#include "util/sift-facts.h"
#include "util/sift-text.h"

#define DEFAULT_KEYS "comm,dso,symbol"

static void
add_value (GVariantBuilder *facts, const SiftKeyInfo *key, const SiftKeyValue *value)
{
  g_autofree char *text = sift_key_value_to_string (value);
  g_autofree char *path_member = g_strconcat (key->name, "_path", NULL);

  if (value->name == NULL)
    sift_facts_add_number_or_null (facts, key->name, value->is_known, (guint64) value->number);
  else
    sift_facts_add_text (facts, key->name, text);
  if (key->has_path)
    sift_facts_add_text (facts, path_member, value->is_known ? value->path : NULL);
}

static GVariant *
describe_event (const SiftIndex *index, const SiftReportEvent *event, const GArray *keys)
{
  GVariantBuilder facts = SIFT_FACTS_INIT;
  GVariantBuilder rows = SIFT_FACTS_LIST_INIT;

  for (guint i = 0; i < event->rows->len; i++)
    {
      const SiftReportRow *row = sift_array_at (event->rows, SiftReportRow, i);
      GVariantBuilder members = SIFT_FACTS_INIT;

      for (guint j = 0; j < keys->len; j++)
        add_value (&members, sift_key_get_info (g_array_index (keys, SiftKey, j)), &row->values[j]);
      sift_facts_add_number (&members, "samples", row->n_samples);
      sift_facts_add_number (&members, "period", row->period);
      g_variant_builder_add_value (&rows, g_variant_builder_end (&members));
    }
  sift_facts_add_text (&facts, "name", sift_index_get_event_name (index, event->event));
  sift_facts_add_number (&facts, "samples", event->n_samples);
  sift_facts_add_number (&facts, "period", event->period);
  sift_facts_add (&facts, "rows", g_variant_builder_end (&rows));
  return g_variant_builder_end (&facts);
}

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
describe (const SiftJob *job, const GArray *events, const GArray *keys)
{
  GVariantBuilder facts = SIFT_FACTS_INIT;
  GVariantBuilder list = SIFT_FACTS_LIST_INIT;

  for (guint i = 0; i < events->len; i++)
    g_variant_builder_add_value (
        &list, describe_event (job->selection->index, sift_array_at (events, SiftReportEvent, i), keys));
  sift_facts_add (&facts, "events", g_variant_builder_end (&list));
  sift_facts_add (&facts, "diagnostics", sift_command_describe_notices (job->selection, job->stacks));
  if (job->options->verbose && job->stacks != NULL)
    sift_facts_add (&facts, "binaries", describe_origins (job));
  return g_variant_builder_end (&facts);
}

static char *
format_period (const SiftIndex *index, const SiftReportEvent *event, const GArray *keys, guint64 period)
{
  return sift_report_counts_branches (keys) ? sift_format_count (period)
                                            : sift_index_format_cost (index, event->event, period);
}

static SiftTable *
new_table (const GArray *keys, const char *counted)
{
  g_autoptr (GString) alignments = g_string_new ("rrr");
  SiftTable *table;

  for (guint i = 0; i < keys->len; i++)
    g_string_append_c (
        alignments,
        sift_key_type_is_name (sift_key_get_info (g_array_index (keys, SiftKey, i))->type) ? 'l' : 'r');
  table = sift_table_new (alignments->str);
  sift_table_take (table, g_strdup (_ ("Share")));
  sift_table_take (table, g_strdup (_ ("Cost")));
  sift_table_take (table, g_strdup (counted));
  for (guint i = 0; i < keys->len; i++)
    sift_table_take (table, g_strdup (_ (sift_key_get_info (g_array_index (keys, SiftKey, i))->title)));
  return table;
}

static void
append_event (GString *out, const SiftIndex *index, const SiftReportEvent *event, const GArray *keys)
{
  const char *counted = sift_report_counts_branches (keys)  ? _ ("Branches")
                        : event->event < index->events->len ? _ ("Samples")
                                                            : _ ("Waits");
  g_autoptr (SiftTable) table = new_table (keys, counted);
  g_autofree char *name = sift_dup_printable (sift_index_get_event_name (index, event->event));
  g_autofree char *total = format_period (index, event, keys, event->period);
  g_autofree char *count = sift_format_count (event->n_samples);
  g_autofree char *text = NULL;

  for (guint i = 0; i < event->rows->len; i++)
    {
      const SiftReportRow *row = sift_array_at (event->rows, SiftReportRow, i);

      sift_table_take (
          table, sift_format_share (event->period > 0 ? (double) row->period / (double) event->period : 0));
      sift_table_take (table, format_period (index, event, keys, row->period));
      sift_table_take (table, sift_format_count (row->n_samples));
      for (guint j = 0; j < keys->len; j++)
        sift_table_take (table, row->values[j].is_known ? sift_key_value_to_string (&row->values[j])
                                                        : g_strdup (_ ("[unknown]")));
    }
  text = sift_table_to_text (table);
  g_string_append_printf (out, "%s%s: %s (%s: %s)\n%s", out->len > 0 ? "\n" : "", name, total, counted, count,
                          text);
}

static SiftExit
print_report (const SiftJob *job, const GArray *keys, gboolean as_json)
{
  g_autoptr (GArray) events = sift_report_new (job->selection, job->stacks, keys);
  g_autoptr (GString) text = g_string_new (NULL);

  sift_command_explain_if_empty (job);
  if (as_json)
    return sift_command_print_json (describe (job, events, keys));
  for (guint i = 0; i < events->len; i++)
    append_event (text, job->selection->index, sift_array_at (events, SiftReportEvent, i), keys);
  return sift_cli_print (text->str);
}

static SiftExit
run_report (const SiftOptions *options, const char *input, const GArray *keys, gboolean as_json)
{
  SiftExit status;
  g_auto (SiftJob) job = { .select = sift_selection_new_for_report,
                           .branch_keys = sift_report_counts_branches (keys) ? keys : NULL };

  if (sift_job_start (&job, options, input) &&
      sift_report_check_keys (keys, job.selection->recording, &job.error) &&
      (sift_report_needs_stacks (keys) || job.selection->awaits_stacks))
    sift_job_build_stacks (&job);
  if ((status = sift_job_finish (&job)) != SIFT_EXIT_SUCCESS)
    return status;
  return print_report (&job, keys, as_json);
}

SiftExit
sift_command_report (GStrv *arguments)
{
  g_auto (GStrv) lists = NULL;
  gboolean as_json = FALSE;
  gboolean ignored;
  const GOptionEntry entries[] = {
    { "sort", 's', 0, G_OPTION_ARG_STRING_ARRAY, &lists,
      N_ ("Group by these: process, comm, pid, tid, dso, symbol, srcfile, srcline, cpu, socket, dso_from, "
          "dso_to, symbol_from, symbol_to"),
      N_ ("KEYS") },
    { "json", 0, 0, G_OPTION_ARG_NONE, &as_json, N_ ("Print JSON") },
    /* perf report's spelling of what this always does. */
    { "stdio", 0, G_OPTION_FLAG_HIDDEN, G_OPTION_ARG_NONE, &ignored },
    { NULL },
  };
  g_autoptr (SiftOptions) options = sift_options_new ();
  g_autofree char *input = sift_command_parse (
      arguments, _ ("report [FILE]"),
      _ ("Prints self costs for each event, by comm, dso and symbol unless --sort says otherwise."), entries,
      options);
  g_autofree char *list = lists != NULL ? g_strjoinv (",", lists) : g_strdup (DEFAULT_KEYS);
  g_autoptr (GArray) keys = sift_array_new (SiftKey);
  g_autoptr (GError) error = NULL;

  if (input == NULL)
    return SIFT_EXIT_USAGE;
  if (!sift_keys_parse (list, keys, &error))
    return sift_cli_complain (SIFT_EXIT_USAGE, "%s", error->message);
  return run_report (options, input, keys, as_json);
}
