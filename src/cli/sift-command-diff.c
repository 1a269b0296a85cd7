#include "config.h"

#include "cli/sift-command.h"

#include <glib/gi18n-lib.h>

#include "analysis/sift-empty-selection.h"
#include "cli/sift-diff-output.h"
#include "export/sift-svg-writer.h"
#include "model/sift-filter-flags.h"
#include "model/sift-filter-sides.h"
#include "util/sift-facts.h"
#include "util/sift-text.h"

#define DEFAULT_KEYS "dso,symbol"
#define MOST_REGRESSIONS_TOLD 5
/* In points. A rise of exactly the limit must not pass it by rounding. */
#define ROUNDING 1e-9

typedef struct
{
  const char *paths[SIFT_N_SIDES];
  SiftOptions *options[SIFT_N_SIDES];
  SiftJob jobs[SIFT_N_SIDES];
  SiftComparison comparison;
  SiftReportOptions layout;
  double limit; /* in points; negative for none */
  gboolean ignores_noise;
  gboolean as_json;
  char *output;
} Run;

static const char *const side_names[] = { "before", "after" };

static void
run_clear (Run *self)
{
  for (SiftSide side = 0; side < SIFT_N_SIDES; side++)
    {
      sift_job_clear (&self->jobs[side]);
      g_clear_pointer (&self->options[side], sift_options_free);
    }
  g_free (self->output);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Run, run_clear)

static SiftExit
read_side (Run *self, SiftSide side)
{
  const GArray *keys = self->layout.keys;
  SiftJob *job = &self->jobs[side];
  SiftExit status;

  *job = (SiftJob){ .select = sift_selection_new_for_report,
                    .branch_keys = sift_report_counts_branches (keys) ? keys : NULL,
                    .groups_by_cpu = sift_report_groups_by_cpu (keys),
                    .title = sift_side_get_title (side) };
  /* A pipe can be read only once. */
  if (side == SIFT_AFTER && strcmp (self->paths[SIFT_BEFORE], self->paths[SIFT_AFTER]) == 0)
    job->import = sift_import_ref (self->jobs[SIFT_BEFORE].import);
  if (sift_job_start (job, self->options[side], self->paths[side]) &&
      sift_report_check_keys (keys, job->selection->recording, &job->error) &&
      (sift_report_needs_stacks (keys) || job->selection->awaits_stacks || self->output != NULL))
    sift_job_build_stacks (job);
  /* The reason why it is empty is told once, as the failure. */
  if (job->error == NULL && sift_selection_is_empty (job->selection))
    {
      g_autofree char *reason = sift_empty_selection_explain (job->selection, job->stacks);

      g_set_error_literal (&job->error, SIFT_ERROR, SIFT_ERROR_NOTHING_SELECTED, reason);
    }
  status = sift_job_finish (job);
  self->comparison.selections[side] = job->selection;
  self->comparison.stacks[side] = job->stacks;
  return status;
}

static gboolean
has_key (const GArray *keys, SiftKey key)
{
  for (guint i = 0; i < keys->len; i++)
    if (g_array_index (keys, SiftKey, i) == key)
      return TRUE;
  return FALSE;
}

/* The graph tells apart what the table does: by its first key if that is about tasks or CPUs, and by
 * binaries.
 */
static gboolean
write_graph (const Run *self, const SiftScale *scale, GError **error)
{
  SiftKey first = g_array_index (self->layout.keys, SiftKey, 0);
  SiftCallTreeOptions options = { .is_grouped = !sift_scope_needs_stacks (sift_key_get_info (first)->scope),
                                  .group_key = first,
                                  .names_no_stack = TRUE };
  g_autoptr (SiftFlameGraph) graph =
      sift_flame_graph_new_of_both (&self->comparison, scale, &options, NULL, NULL);
  g_autofree char *title = g_strjoin (" → ", sift_path_get_name (self->paths[SIFT_BEFORE]),
                                      sift_path_get_name (self->paths[SIFT_AFTER]), NULL);
  g_autoptr (SiftOutput) output = sift_output_open_for_both (
      self->output, sift_import_get_source (self->jobs[SIFT_BEFORE].import),
      sift_import_get_source (self->jobs[SIFT_AFTER].import), SIFT_OUTPUT_TEXT, error);

  return output != NULL && sift_svg_write_graph (output, title, graph, 0, error) &&
         sift_output_commit (output, NULL, error);
}

static GVariant *
describe_notices (const Run *self, const SiftDiff *diff)
{
  GVariantBuilder facts = SIFT_FACTS_INIT;
  GVariantBuilder list = SIFT_FACTS_LIST_INIT;

  for (SiftSide side = 0; side < SIFT_N_SIDES; side++)
    {
      g_autoptr (GPtrArray) notices = sift_job_collect_notices (&self->jobs[side]);

      for (guint i = 0; i < notices->len; i++)
        sift_command_add_notice (&list, notices->pdata[i], side_names[side]);
    }
  for (guint i = 0; i < diff->notices->len; i++)
    sift_command_add_notice (&list, diff->notices->pdata[i], "both");
  sift_facts_add (&facts, "diagnostics", g_variant_builder_end (&list));
  return g_variant_ref_sink (g_variant_builder_end (&facts));
}

static SiftExit
print_diff (const Run *self, const SiftDiff *diff)
{
  SiftDiffOutput output = { diff, &self->comparison, self->ignores_noise };
  SiftTerminal terminal = sift_terminal_detect ();
  g_autoptr (GVariant) facts = self->as_json ? describe_notices (self, diff) : NULL;
  g_autofree char *text =
      self->as_json ? sift_diff_to_json (&output, facts) : sift_diff_to_text (&output, &terminal);

  return sift_cli_print (text);
}

static void
tell_regression (const SiftDiff *diff, const SiftDiffEvent *event, const SiftDiffRow *row)
{
  const double *shares = row->change.shares;
  const char *event_name = sift_index_get_event_name (event->scale.index, event->scale.events[SIFT_AFTER]);
  g_autofree char *name = sift_diff_dup_row_name (diff, row);
  g_autofree char *before = sift_format_share (shares[SIFT_BEFORE]);
  g_autofree char *after = sift_format_share (shares[SIFT_AFTER]);

  sift_cli_complain (SIFT_EXIT_REGRESSION,
                     row->change.is_noise
                         ? _ ("%s rose from %s to %s of %s, which is past --fail-above but may be sampling "
                              "noise; record for longer, or add --ignore-noise")
                         : _ ("%s rose from %s to %s of %s, which is past --fail-above"),
                     name, before, after, event_name);
}

static SiftExit
judge (const Run *self, const SiftDiff *diff)
{
  guint n_regressions = 0;

  for (guint i = 0; i < diff->events->len && self->limit >= 0; i++)
    for (guint j = 0; j < sift_diff_get_event (diff, i)->rows->len; j++)
      {
        const SiftDiffRow *row = sift_diff_event_get_row (sift_diff_get_event (diff, i), j);
        double rise = 100 * (row->change.shares[SIFT_AFTER] - row->change.shares[SIFT_BEFORE]);

        if (rise > self->limit + ROUNDING && !(self->ignores_noise && row->change.is_noise) &&
            n_regressions++ < MOST_REGRESSIONS_TOLD)
          tell_regression (diff, sift_diff_get_event (diff, i), row);
      }
  return n_regressions > 0 ? SIFT_EXIT_REGRESSION : SIFT_EXIT_SUCCESS;
}

static SiftExit
compare (Run *self)
{
  g_autoptr (SiftDiff) diff = NULL;
  g_autoptr (GError) error = NULL;
  g_autofree char *no_stacks = NULL;
  SiftExit status;
  SiftScale scale;

  if ((status = read_side (self, SIFT_BEFORE)) != SIFT_EXIT_SUCCESS ||
      (status = read_side (self, SIFT_AFTER)) != SIFT_EXIT_SUCCESS)
    return status;
  if (!sift_comparison_choose_scale (&self->comparison, SIFT_NONE, &scale, &error))
    return sift_cli_complain (SIFT_EXIT_FAILURE, "%s", error->message);
  diff = sift_diff_new (&self->comparison, &self->layout);
  if (diff->events->len == 0)
    return sift_cli_complain (SIFT_EXIT_FAILURE, _ ("What the filter keeps has no branches to sort by"));
  for (guint i = 0; i < diff->notices->len; i++)
    sift_cli_complain (SIFT_EXIT_SUCCESS, "%s", ((SiftDiagnostic *) diff->notices->pdata[i])->message);
  if ((self->output != NULL ||
       (self->layout.has_inclusive && sift_report_needs_stacks (self->layout.keys))) &&
      (no_stacks = sift_comparison_explain_missing_stacks (&self->comparison, &scale)) != NULL)
    sift_cli_complain (SIFT_EXIT_SUCCESS, "%s", no_stacks);

  if (self->output != NULL && !write_graph (self, &scale, &error))
    return sift_cli_complain (SIFT_EXIT_FAILURE, "%s", error->message);
  if (g_strcmp0 (self->output, "-") != 0 && (status = print_diff (self, diff)) != SIFT_EXIT_SUCCESS)
    return status;
  return judge (self, diff);
}

/* Each of @terms is a flag of the filter without its dashes. */
static gboolean
set_options (Run *self, SiftSide side, const SiftOptions *shared, GStrv terms, GError **error)
{
  g_autoptr (SiftFilter) own = sift_filter_new ();

  for (char **term = terms; term != NULL && *term != NULL; term++)
    {
      g_auto (GStrv) parts = g_strsplit (*term + strspn (*term, "-"), "=", 2);

      if (!sift_filter_add_flag (own, parts[0] != NULL ? parts[0] : "", parts[0] != NULL ? parts[1] : NULL,
                                 error))
        {
          g_prefix_error (error, "--%s: ", side_names[side]);
          return FALSE;
        }
    }
  self->options[side] = sift_options_copy (shared);
  g_object_unref (self->options[side]->filter);
  self->options[side]->filter = sift_filter_overlay (shared->filter, own);
  return TRUE;
}

static gboolean
set_paths (Run *self, GStrv inputs, GStrv words, gboolean has_own_terms, GError **error)
{
  guint n_inputs = inputs != NULL ? g_strv_length (inputs) : 0;
  guint count = n_inputs + g_strv_length (words);

  for (guint i = 0; i < count; i++)
    {
      const char *path = i < n_inputs ? inputs[i] : words[i - n_inputs];

      if (i == SIFT_N_SIDES)
        return sift_fail (error, SIFT_ERROR_USAGE,
                          _ ("“%s” is one file too many: this command reads two recordings"), path);
      self->paths[i] = self->paths[SIFT_AFTER] = path;
    }
  if (count == 1 && !has_own_terms)
    return sift_fail (error, SIFT_ERROR_USAGE,
                      _ ("Name a second recording, or two parts of this one, as in --before time=+0,+1 "
                         "--after time=+1,+2"));
  if (count == 0)
    {
      self->paths[SIFT_BEFORE] = has_own_terms ? "perf.data" : "perf.data.old";
      self->paths[SIFT_AFTER] = "perf.data";
    }
  return TRUE;
}

static gboolean
set_limit (Run *self, const char *text, GError **error)
{
  char *end = NULL;

  self->limit = text != NULL ? g_ascii_strtod (text, &end) : -1;
  if (text != NULL && (end == text || *end != '\0' || !(self->limit >= 0 && self->limit <= 100)))
    return sift_fail (error, SIFT_ERROR_USAGE,
                      _ ("--fail-above takes percentage points from 0 to 100, like 2.5, not “%s”"), text);
  return TRUE;
}

static gboolean
check_output (const Run *self, GError **error)
{
  g_autofree char *name = g_ascii_strdown (self->output != NULL ? self->output : ".svg", -1);

  if (strcmp (name, "-") == 0)
    return !self->as_json ||
           sift_fail (error, SIFT_ERROR_USAGE, _ ("--json and -o - both want standard output; name a file"));
  return g_str_has_suffix (name, ".svg") ||
         sift_fail (
             error, SIFT_ERROR_USAGE,
             _ ("-o writes a flame graph, so “%s” has to end in .svg; the table goes to standard output"),
             self->output);
}

SiftExit
sift_command_diff (GStrv *arguments)
{
  g_autoptr (GOptionContext) context = g_option_context_new (_ ("diff [BEFORE AFTER]"));
  g_autoptr (SiftOptions) options = sift_options_new ();
  g_autoptr (GArray) keys = sift_array_new (SiftKey);
  g_auto (Run) run = { .layout = { keys } };
  g_auto (GStrv) inputs = NULL;
  g_auto (GStrv) lists = NULL;
  g_auto (GStrv) before = NULL;
  g_auto (GStrv) after = NULL;
  g_autofree char *limit = NULL;
  g_autofree char *list = NULL;
  g_autoptr (GError) error = NULL;
  const GOptionEntry entries[] = {
    { "input", 'i', 0, G_OPTION_ARG_FILENAME_ARRAY, &inputs, N_ ("A recording; give it twice"), N_ ("FILE") },
    { "sort", 's', 0, G_OPTION_ARG_STRING_ARRAY, &lists,
      N_ ("Match by these keys of report, in place of dso,symbol"), N_ ("KEYS") },
    { "absolute", 0, 0, G_OPTION_ARG_NONE, &run.comparison.is_absolute,
      N_ ("Compare costs, and not shares of each side") },
    { "children", 0, 0, G_OPTION_ARG_NONE, &run.layout.has_inclusive,
      N_ ("Compare inclusive costs, which count what a function calls too") },
    { "inline", 0, 0, G_OPTION_ARG_NONE, &run.layout.has_inlined,
      N_ ("Give inlined functions rows of their own") },
    { "before", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &before,
      N_ ("A flag of the filter for the first side alone, such as time=+0,+1"), N_ ("FLAG=VALUE") },
    { "after", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &after, N_ ("The same for the second side"),
      N_ ("FLAG=VALUE") },
    { "fail-above", 0, 0, G_OPTION_ARG_STRING, &limit,
      N_ ("Exit with 3 if a row’s share rose by more percentage points than this"), N_ ("POINTS") },
    { "ignore-noise", 0, 0, G_OPTION_ARG_NONE, &run.ignores_noise,
      N_ ("Leave out changes within sampling noise, also for --fail-above") },
    { "json", 0, 0, G_OPTION_ARG_NONE, &run.as_json, N_ ("Print JSON") },
    { "output", 'o', 0, G_OPTION_ARG_FILENAME, &run.output,
      N_ ("Also write the differential flame graph, as SVG"), N_ ("OUT") },
    { NULL },
  };

  g_option_context_set_summary (
      context,
      _ ("Prints what has changed, the largest change first. Without files, it compares perf.data.old "
         "with perf.data."));
  g_option_context_add_main_entries (context, entries, GETTEXT_PACKAGE);
  sift_options_add_to_context (options, context);
  if (!sift_cli_parse (context, arguments))
    return SIFT_EXIT_USAGE;
  list = lists != NULL ? g_strjoinv (",", lists) : g_strdup (DEFAULT_KEYS);
  if (!set_paths (&run, inputs, *arguments + 1, before != NULL || after != NULL, &error) ||
      !sift_keys_parse (list, keys, &error) || !set_limit (&run, limit, &error) ||
      !check_output (&run, &error) || !set_options (&run, SIFT_BEFORE, options, before, &error) ||
      !set_options (&run, SIFT_AFTER, options, after, &error))
    return sift_cli_complain (SIFT_EXIT_USAGE, "%s", error->message);
  run.comparison.ignores_binaries = has_key (keys, SIFT_KEY_SYMBOL) && !has_key (keys, SIFT_KEY_DSO);
  return compare (&run);
}
