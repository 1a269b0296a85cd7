#include "config.h"

#include "analysis/sift-empty-selection.h"

#include <glib/gi18n-lib.h>

#include "util/sift-nearest.h"
#include "util/sift-text.h"

#define N_SUGGESTIONS 3

static gboolean
matches_any_state (const SiftTerm *term, const SiftIndex *index)
{
  for (guint32 state = 0; state < index->states->len; state++)
    if (sift_term_matches_state (term, index, state))
      return TRUE;
  return FALSE;
}

/* The values that @key has in the file, as a user would type them. */
static GHashTable *
collect_values (const SiftKeyInfo *key, const SiftIndex *index)
{
  GHashTable *values = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);

  for (guint32 state = 0; state < index->states->len; state++)
    {
      SiftKeyValue value = key->get_for_state (index, sift_index_get_state (index, state));

      g_hash_table_add (values, value.name != NULL ? sift_dup_printable (value.name)
                                                   : g_strdup_printf ("%" G_GINT64_FORMAT, value.id));
      if (value.alias != NULL)
        g_hash_table_add (values, sift_dup_printable (value.alias));
    }
  return values;
}

static char *
explain_term (const SiftTerm *term, const SiftIndex *index)
{
  const SiftKeyInfo *key = sift_key_get_info (term->key);
  g_autoptr (GHashTable) values = collect_values (key, index);
  g_autofree const char **candidates = (const char **) g_hash_table_get_keys_as_array (values, NULL);
  g_autofree const char **nearest = sift_find_nearest (term->item, candidates, N_SUGGESTIONS);
  g_autofree char *list = g_strjoinv (", ", (char **) nearest);
  g_autofree char *item = sift_dup_printable (term->item);

  return g_strdup_printf (_ ("Nothing in this recording matches --%s %s; the nearest are: %s"), key->flag,
                          item, list);
}

static gboolean
has_rows_in_spans (const SiftSelection *selection)
{
  const SiftRows *rows = &selection->index->rows;

  for (guint i = 0; i < selection->spans->len; i++)
    {
      SiftSpan span = g_array_index (selection->spans, SiftSpan, i);
      guint32 row = sift_rows_find_time (rows, span.start_ns);

      if (row < rows->count && rows->time_ns[row] <= span.end_ns)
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
sift_empty_selection_explain (const SiftSelection *selection)
{
  const SiftIndex *index = selection->index;
  const SiftRows *rows = &index->rows;
  g_autofree char *flags = sift_filter_to_string (selection->filter);
  g_autofree char *printable_flags = sift_dup_printable (flags);
  guint32 first = 0;
  guint32 end = rows->count;

  if (rows->count == 0)
    return g_strdup_printf (_ ("“%s” holds no samples"), sift_recording_get_name (selection->recording));

  for (guint i = 0; i < sift_filter_get_n_terms (selection->filter); i++)
    {
      const SiftTerm *term = sift_filter_get_term (selection->filter, i);

      if (term->sense == SIFT_KEEP && sift_key_get_info (term->key)->get_for_state != NULL &&
          !matches_any_state (term, index))
        return explain_term (term, index);
    }
  if (!has_rows_in_spans (selection))
    return explain_time (_ ("No sample lies in that time; the recording’s run from %s to %s (+%s to +%s)"),
                         index->first_sample_ns, index->last_sample_ns, index);

  while (first < end && !selection->admits_state[rows->state[first]])
    first++;
  while (end > first && !selection->admits_state[rows->state[end - 1]])
    end--;
  if (first < end)
    return explain_time (
        _ ("The chosen threads have no sample in that time; theirs run from %s to %s (+%s to +%s)"),
        rows->time_ns[first], rows->time_ns[end - 1], index);
  return g_strdup_printf (_ ("No sample passes the filter %s"), printable_flags);
}
