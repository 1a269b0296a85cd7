#include "config.h"

#include "cli/sift-command.h"

#include <glib/gi18n-lib.h>

#include "analysis/sift-report.h"
#include "analysis/sift-stack-costs.h"
#include "cli/sift-annotation-output.h"
#include "model/sift-function-name.h"
#include "model/sift-pattern.h"
#include "util/sift-facts.h"
#include "util/sift-nearest.h"

#define N_NEAREST 3

typedef struct
{
  SiftAnnotatedEvent event;
  guint64 *stack_costs;
  GArray *functions;      /* SiftFunctionCost */
  GPtrArray *annotations; /* of those that were asked for */
} Sheet;

static void
clear_sheet (gpointer data)
{
  Sheet *self = data;

  g_free (self->stack_costs);
  g_array_unref (self->functions);
  g_ptr_array_unref (self->annotations);
}

/* One for each event that a report would have. */
static GArray *
make_sheets (const SiftJob *job)
{
  g_autoptr (GArray) keys = sift_array_new (SiftKey);
  SiftReportOptions layout = { g_array_append_vals (keys, &(SiftKey){ SIFT_KEY_PID }, 1) };
  g_autoptr (SiftReport) report = sift_report_new (job->selection, job->stacks, &layout);
  GArray *sheets = sift_array_new (Sheet);

  g_array_set_clear_func (sheets, clear_sheet);
  for (guint i = 0; i < sift_report_get_n_events (report); i++)
    {
      Sheet sheet = { { job->selection->index, sift_report_get_event (report, i)->event } };

      sheet.stack_costs =
          sift_stack_costs_new (job->selection, job->stacks, sheet.event.event, &sheet.event.total);
      sheet.functions = sift_function_costs_new (sheet.event.index, job->stacks, sheet.stack_costs);
      sheet.annotations = g_ptr_array_new_with_free_func ((GDestroyNotify) sift_annotation_free);
      sift_array_add (sheets, &sheet);
    }
  return sheets;
}

static gboolean
is_named (const SiftFunctionKey *function, const char *symbol, gboolean as_pattern)
{
  g_auto (GStrv) spellings = sift_function_list_spellings (function->name);

  for (char **spelling = spellings; *spelling != NULL; spelling++)
    if (as_pattern ? sift_pattern_matches (symbol, *spelling) : strcmp (symbol, *spelling) == 0)
      return TRUE;
  return FALSE;
}

static guint
find_function (const GArray *functions, const SiftFunctionKey *function)
{
  guint i = 0;

  while (i < functions->len &&
         !sift_function_key_matches (sift_array_at (functions, SiftFunctionKey, i), function))
    i++;
  return i;
}

static void
add_named (GArray *named, const GArray *sheets, const char *symbol, gboolean as_pattern)
{
  for (guint i = 0; i < sheets->len; i++)
    {
      const GArray *functions = g_array_index (sheets, Sheet, i).functions;

      for (guint j = 0; j < functions->len; j++)
        {
          const SiftFunctionKey *function = &g_array_index (functions, SiftFunctionCost, j).function;

          if (is_named (function, symbol, as_pattern) && find_function (named, function) == named->len)
            sift_array_add (named, function);
        }
    }
}

static gboolean
fail_for_symbol (SiftJob *job, const GArray *sheets, const char *symbol)
{
  g_autoptr (GHashTable) names = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  g_autofree const char **candidates = NULL;
  g_autofree const char **nearest = NULL;
  g_autofree char *list = NULL;

  for (guint i = 0; i < sheets->len; i++)
    for (guint j = 0; j < g_array_index (sheets, Sheet, i).functions->len; j++)
      {
        const char *name =
            g_array_index (g_array_index (sheets, Sheet, i).functions, SiftFunctionCost, j).function.name;
        char *shorter = sift_function_name_dup_without_parameters (name);

        g_hash_table_add (names, shorter != NULL ? shorter : g_strdup (name));
      }
  if (g_hash_table_size (names) == 0)
    return sift_fail (&job->error, SIFT_ERROR_NOTHING_SELECTED,
                      _ ("No selected sample is in “%s”, or in any function with a name"), symbol);
  candidates = (const char **) g_hash_table_get_keys_as_array (names, NULL);
  nearest = sift_find_nearest (symbol, candidates, N_NEAREST);
  list = g_strjoinv (", ", (GStrv) nearest);
  return sift_fail (&job->error, SIFT_ERROR_NOTHING_SELECTED,
                    _ ("No selected sample has “%s” in its stack; the nearest names are %s"), symbol, list);
}

static gboolean
annotate (SiftJob *job, GArray *sheets, const char *symbol, gboolean wants_intel_syntax)
{
  SiftListingOptions options = { job->options->paths, wants_intel_syntax, job->progress };
  g_autoptr (GArray) named = sift_array_new (SiftFunctionKey);
  g_autoptr (GPtrArray) listings = NULL;

  /* "f(char*)" is a name before it is a pattern. */
  add_named (named, sheets, symbol, FALSE);
  if (named->len == 0)
    add_named (named, sheets, symbol, TRUE);
  if (named->len == 0)
    return fail_for_symbol (job, sheets, symbol);

  sift_progress_begin (job->progress, _ ("Reading code"), 0);
  listings = sift_listings_new (job->import, job->stacks, (const SiftFunctionKey *) named->data, named->len,
                                &options);
  for (guint i = 0; i < sheets->len; i++)
    {
      const Sheet *sheet = sift_array_at (sheets, Sheet, i);

      for (guint j = 0; j < sheet->functions->len; j++)
        {
          guint place =
              find_function (named, &g_array_index (sheet->functions, SiftFunctionCost, j).function);

          if (place < listings->len)
            g_ptr_array_add (sheet->annotations,
                             sift_annotation_new (listings->pdata[place], sheet->stack_costs,
                                                  sheet->event.total, sheet->functions));
        }
    }
  return TRUE;
}

static SiftExit
print_json (const SiftJob *job, const GArray *sheets)
{
  GVariantBuilder facts = SIFT_FACTS_INIT;
  GVariantBuilder events = SIFT_FACTS_LIST_INIT;

  for (guint i = 0; i < sheets->len; i++)
    {
      const Sheet *sheet = sift_array_at (sheets, Sheet, i);
      GVariantBuilder event = SIFT_FACTS_INIT;
      GVariantBuilder functions = SIFT_FACTS_LIST_INIT;

      for (guint j = 0; j < sheet->annotations->len; j++)
        g_variant_builder_add_value (&functions, sift_annotation_describe (sheet->annotations->pdata[j]));
      sift_facts_add_text (&event, "name",
                           sift_index_get_event_name (sheet->event.index, sheet->event.event));
      sift_facts_add_number (&event, "period", sheet->event.total);
      sift_facts_add (&event, "functions", g_variant_builder_end (&functions));
      g_variant_builder_add_value (&events, g_variant_builder_end (&event));
    }
  sift_facts_add (&facts, "events", g_variant_builder_end (&events));
  sift_facts_add (&facts, "diagnostics", sift_command_describe_notices (job));
  return sift_command_print_json (g_variant_builder_end (&facts));
}

static SiftExit
print_text (const GArray *sheets)
{
  SiftTerminal terminal = sift_terminal_detect ();
  g_autoptr (GString) out = g_string_new (NULL);

  for (guint i = 0; i < sheets->len; i++)
    {
      const Sheet *sheet = sift_array_at (sheets, Sheet, i);

      for (guint j = 0; j < sheet->annotations->len; j++)
        {
          g_string_append (out, out->len > 0 ? "\n\n" : "");
          sift_annotation_append_text (sheet->annotations->pdata[j], &sheet->event, &terminal, out);
        }
    }
  return sift_cli_print (out->str);
}

static SiftExit
run_annotate (const SiftOptions *options,
              const char *input,
              const char *symbol,
              gboolean wants_intel_syntax,
              gboolean as_json)
{
  g_auto (SiftJob) job = { .select = sift_selection_new_for_report };
  g_autoptr (GArray) sheets = NULL;
  SiftExit status;

  if (sift_job_start (&job, options, input) && sift_job_build_stacks (&job))
    annotate (&job, sheets = make_sheets (&job), symbol, wants_intel_syntax);
  if ((status = sift_job_finish (&job)) == SIFT_EXIT_SUCCESS && sheets != NULL)
    return as_json ? print_json (&job, sheets) : print_text (sheets);
  /* A missing binary is the usual reason for a missing name. */
  if (g_error_matches (job.error, SIFT_ERROR, SIFT_ERROR_NOTHING_SELECTED))
    {
      sift_command_explain_if_empty (&job);
      sift_job_print_notices (&job);
    }
  return status;
}

SiftExit
sift_command_annotate (GStrv *arguments)
{
  g_autofree char *style = NULL;
  g_autofree char *word = NULL;
  gboolean as_json = FALSE;
  gboolean ignored;
  const GOptionEntry entries[] = {
    { "disassembler-style", 'M', 0, G_OPTION_ARG_STRING, &style,
      N_ ("Spell x86 instructions as att (the default) or intel"), N_ ("STYLE") },
    { "json", 0, 0, G_OPTION_ARG_NONE, &as_json, N_ ("Print JSON") },
    { "stdio", 0, G_OPTION_FLAG_HIDDEN, G_OPTION_ARG_NONE, &ignored },
    { NULL },
  };
  g_autoptr (SiftOptions) options = sift_options_new ();
  g_autofree char *input = sift_command_parse_with_word (
      arguments, _ ("annotate [FILE] SYMBOL"),
      _ ("Prints the source lines and the instructions of each function called SYMBOL, with their costs."),
      entries, options, &word);
  g_autofree char *symbol = word != NULL ? g_strstrip (g_utf8_make_valid (word, -1)) : NULL;

  if (input == NULL)
    return SIFT_EXIT_USAGE;
  if (symbol == NULL || *symbol == '\0')
    return sift_cli_complain (SIFT_EXIT_USAGE,
                              _ ("Name a function to annotate; “report --inline” lists them"));
  if (style != NULL && strcmp (style, "att") != 0 && strcmp (style, "intel") != 0)
    return sift_cli_complain (SIFT_EXIT_USAGE, _ ("--disassembler-style is att or intel, not “%s”"), style);
  return run_annotate (options, input, symbol, g_strcmp0 (style, "intel") == 0, as_json);
}
