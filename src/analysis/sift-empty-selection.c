#include "config.h"

#include "analysis/sift-empty-selection.h"

#include <glib/gi18n-lib.h>

#include "util/sift-nearest.h"
#include "util/sift-text.h"

#define N_SUGGESTIONS 3

/* Which states or events the file really has. The index also holds states that lasted no time. */
static GArray *
list_ids (const SiftIndex *index, SiftScope scope)
{
  guint32 n_ids =
      scope == SIFT_SCOPE_STATE ? index->states->len : sift_index_get_wait_event (index, SIFT_N_WAIT_KINDS);
  g_autofree guint8 *is_real = g_new0 (guint8, (gsize) n_ids + 1);
  GArray *ids = sift_array_new (guint32);

  for (guint32 row = 0; row < index->rows.count; row++)
    is_real[scope == SIFT_SCOPE_STATE ? index->rows.state[row] : index->rows.event[row]] = TRUE;
  for (guint32 i = 0; i < index->waits->len; i++)
    is_real[scope == SIFT_SCOPE_STATE
                ? sift_index_get_wait (index, i)->state
                : sift_index_get_wait_event (index, sift_index_get_wait (index, i)->kind)] = TRUE;
  for (guint32 i = 0; scope == SIFT_SCOPE_STATE && i < index->namings->len; i++)
    is_real[g_array_index (index->namings, SiftNaming, i).state] = TRUE;

  for (guint32 id = 0; id < n_ids; id++)
    if (is_real[id])
      g_array_append_val (ids, id);
  return ids;
}

/* NULL if something in the file matches @term. */
static char *
explain_term (const SiftTerm *term, const SiftIndex *index, const GArray *ids)
{
  const SiftKeyInfo *key = sift_key_get_info (term->key);
  g_autoptr (GHashTable) texts = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  g_autofree const char **candidates = NULL;
  g_autofree const char **nearest = NULL;
  g_autofree char *list = NULL;

  for (guint i = 0; i < ids->len; i++)
    {
      SiftKeyValue value = key->get (index, NULL, g_array_index (ids, guint32, i));

      if (sift_term_matches (term, &value))
        return NULL;
      g_hash_table_add (texts, sift_key_value_to_string (&value));
      if (value.aliases[0] != NULL)
        g_hash_table_add (texts, g_strdup (value.aliases[0]));
    }
  if (term->key == SIFT_KEY_EVENT && index->waits->len == 0 && g_str_has_prefix (term->item, SIFT_OFF_CPU))
    return g_strdup (
        _ ("This recording has no waits; they need the --switch-events and -T of “perf record”"));

  candidates = (const char **) g_hash_table_get_keys_as_array (texts, NULL);
  nearest = sift_find_nearest (term->item, candidates, N_SUGGESTIONS);
  list = g_strjoinv (", ", (char **) nearest);
  return g_strdup_printf (_ ("Nothing in this recording matches --%s %s; the nearest are: %s"), key->flag,
                          term->item, list);
}

static char *
explain_terms (const SiftSelection *selection)
{
  g_autoptr (GArray) states = list_ids (selection->index, SIFT_SCOPE_STATE);
  g_autoptr (GArray) events = list_ids (selection->index, SIFT_SCOPE_EVENT);

  for (guint i = 0; i < sift_filter_get_n_terms (selection->filter); i++)
    {
      const SiftTerm *term = sift_filter_get_term (selection->filter, i);
      SiftScope scope = sift_key_get_info (term->key)->scope;
      g_autofree char *reason = NULL;

      if (term->sense == SIFT_KEEP && scope != SIFT_SCOPE_TIME &&
          (reason = explain_term (term, selection->index, scope == SIFT_SCOPE_STATE ? states : events)) !=
              NULL)
        return sift_dup_printable (reason);
    }
  return NULL;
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
sift_empty_selection_explain (const SiftSelection *selection)
{
  const SiftIndex *index = selection->index;
  const SiftRows *rows = &index->rows;
  g_autofree char *flags = sift_filter_to_string (selection->filter);
  g_autofree char *printable_flags = sift_dup_printable (flags);
  guint32 first = 0;
  guint32 end = rows->count;
  g_autoptr (GError) error = NULL;
  char *reason;

  if (rows->count == 0)
    return explain_file (selection);
  if (!sift_filter_check (selection->filter, index, &error))
    return g_strdup (error->message);
  if ((reason = explain_terms (selection)) != NULL)
    return reason;
  if (!has_rows_in_spans (selection, FALSE))
    return explain_time (
        _ ("No sample lies in that time; the recording’s samples run from %s to %s (+%s to +%s)"),
        index->first_sample_ns, index->last_sample_ns, index);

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
