#include "config.h"

#include "analysis/sift-empty-selection.h"

#include <glib/gi18n-lib.h>

#include "analysis/sift-unmatched.h"
#include "model/sift-filter-flags.h"
#include "util/sift-text.h"

static char *
explain_terms (const SiftSelection *selection, const SiftStackSet *stacks)
{
  g_autoptr (GPtrArray) notices = sift_unmatched_collect (selection, stacks);
  const SiftDiagnostic *first = notices->len > 0 ? notices->pdata[0] : NULL;

  return first != NULL && !g_str_has_prefix (first->subject, "--exclude-")
             ? sift_dup_printable (first->message)
             : NULL;
}

static char *
explain_file (const SiftSelection *selection)
{
  const char *name = sift_recording_get_name (selection->recording);
  g_autofree const char **features = NULL;

  if (g_variant_lookup (selection->index->header, "features", "^a&s", &features) &&
      g_strv_contains (features, "STAT"))
    return g_strdup_printf (
        _ ("“%s” holds counts of “perf stat” and no samples; read it with “perf stat report”"), name);
  /* Damage, or a trace that is not decoded, is then the reason. */
  if (selection->index->diagnostics->len > 0)
    return g_strdup_printf (_ ("“%s” holds no samples. %s"), name,
                            ((SiftDiagnostic *) selection->index->diagnostics->pdata[0])->message);
  return g_strdup_printf (_ ("“%s” holds no samples"), name);
}

static gboolean
has_rows_in_spans (const SiftSelection *selection, gboolean of_chosen_threads)
{
  const SiftRows *rows = &selection->index->rows;

  for (guint i = 0; i < selection->spans->len; i++)
    {
      SiftSpan span = g_array_index (selection->spans, SiftSpan, i);

      for (guint32 row = sift_rows_find_time (rows, span.start_ns);
           row < rows->count && rows->time_ns[row] <= span.end_ns; row++)
        if (!of_chosen_threads || selection->admits_state[rows->state[row]])
          return TRUE;
    }
  return FALSE;
}

static char *
explain_time (const char *format, guint64 first_ns, guint64 last_ns, const SiftIndex *index)
{
  g_autofree char *first = sift_format_seconds (first_ns);
  g_autofree char *last = sift_format_seconds (last_ns);
  g_autofree char *relative_first = sift_format_seconds (first_ns - index->first_sample_ns);
  g_autofree char *relative_last = sift_format_seconds (last_ns - index->first_sample_ns);

  return g_strdup_printf (format, first, last, relative_first, relative_last);
}

char *
sift_empty_selection_explain (const SiftSelection *selection, const SiftStackSet *stacks)
{
  const SiftIndex *index = selection->index;
  const SiftRows *rows = &index->rows;
  g_autofree char *flags = sift_filter_to_string (selection->filter);
  g_autofree char *printable_flags = sift_dup_printable (flags);
  guint32 first = 0;
  guint32 end = rows->count;
  g_autofree char *whole = sift_time_range_describe_whole (index);
  g_autoptr (GError) error = NULL;
  char *reason;

  if (rows->count == 0)
    return explain_file (selection);
  if (!sift_filter_check (selection->filter, index, &error))
    return g_strdup (error->message);
  if ((reason = explain_terms (selection, stacks)) != NULL)
    return reason;
  if (!has_rows_in_spans (selection, FALSE))
    return g_strdup_printf (_ ("No sample lies in that time; %s"), whole);
  if (stacks != NULL && (sift_filter_has (selection->filter, SIFT_KEY_SYMBOL, SIFT_KEEP) ||
                         sift_filter_has (selection->filter, SIFT_KEY_DSO, SIFT_KEEP)))
    return g_strdup_printf (
        _ ("No sample passes the filter %s; --symbols and --dsos ask about the sampled address, and "
           "--stack-symbols and --stack-dsos about callers and inlined functions too"),
        printable_flags);

  while (first < end && !selection->admits_state[rows->state[first]])
    first++;
  while (end > first && !selection->admits_state[rows->state[end - 1]])
    end--;
  if (first < end && !has_rows_in_spans (selection, TRUE))
    return explain_time (
        _ ("The chosen threads have no sample in that time; theirs run from %s to %s (+%s to +%s)"),
        rows->time_ns[first], rows->time_ns[end - 1], index);
  return g_strdup_printf (_ ("No sample passes the filter %s"), printable_flags);
}
