/* What a filter means for a recording. sift-filter.c has how it is written. */

#include "config.h"

#include <glib/gi18n-lib.h>

#include "model/sift-filter.h"
#include "model/sift-pattern.h"

gboolean
sift_term_matches (const SiftTerm *self, const SiftKeyValue *value)
{
  if (!value->is_known)
    return FALSE;
  if (value->name == NULL)
    return self->id == value->number && (self->lifetime == 0 || self->lifetime == value->lifetime);
  for (gsize i = 0; i < G_N_ELEMENTS (value->aliases); i++)
    if (value->aliases[i] != NULL && sift_pattern_matches (self->item, value->aliases[i]))
      return TRUE;
  return sift_pattern_matches (self->item, value->name);
}

static gboolean
matches_id (const SiftTerm *term, const SiftIndex *index, guint32 id)
{
  SiftKeyValue value = sift_key_get_info (term->key)->get (index, NULL, id);

  return sift_term_matches (term, &value);
}

gboolean
sift_term_matches_state (const SiftTerm *self, const SiftIndex *index, guint32 state)
{
  return sift_key_get_info (self->key)->scope == SIFT_SCOPE_STATE && matches_id (self, index, state);
}

gboolean
sift_filter_admits (SiftFilter *self, const SiftIndex *index, SiftScope scope, guint32 id)
{
  guint n_terms = sift_filter_get_n_terms (self);
  guint asked_groups = 0;
  guint met_groups = 0;

  for (guint i = 0; i < n_terms; i++)
    {
      const SiftTerm *term = sift_filter_get_term (self, i);
      const SiftKeyInfo *key = sift_key_get_info (term->key);
      guint group = 1U << key->group;

      if (key->scope != scope)
        continue;
      if (term->sense == SIFT_EXCLUDE)
        {
          if (matches_id (term, index, id))
            return FALSE;
          continue;
        }
      asked_groups |= group;
      if (!(met_groups & group) && matches_id (term, index, id))
        met_groups |= group;
    }
  return met_groups == asked_groups;
}

static int
compare_spans (gconstpointer a, gconstpointer b)
{
  return SIFT_COMPARE (((const SiftSpan *) a)->start_ns, ((const SiftSpan *) b)->start_ns);
}

static void
unite_spans (GArray *spans)
{
  SiftSpan *span = (SiftSpan *) spans->data;
  guint n_united = 0;

  g_array_sort (spans, compare_spans);
  for (guint i = 0; i < spans->len; i++)
    {
      if (span[i].start_ns > span[i].end_ns)
        continue;
      if (n_united > 0 && span[i].start_ns <= span[n_united - 1].end_ns)
        span[n_united - 1].end_ns = MAX (span[n_united - 1].end_ns, span[i].end_ns);
      else
        span[n_united++] = span[i];
    }
  g_array_set_size (spans, n_united);
}

static void
cut_out (GArray *spans, SiftSpan hole)
{
  if (hole.start_ns > hole.end_ns)
    return;
  for (guint i = spans->len; i-- > 0;)
    {
      SiftSpan span = g_array_index (spans, SiftSpan, i);

      if (span.end_ns < hole.start_ns || span.start_ns > hole.end_ns)
        continue;
      g_array_remove_index (spans, i);
      if (span.end_ns > hole.end_ns)
        g_array_insert_vals (spans, i, &(SiftSpan){ hole.end_ns + 1, span.end_ns }, 1);
      if (span.start_ns < hole.start_ns)
        g_array_insert_vals (spans, i, &(SiftSpan){ span.start_ns, hole.start_ns - 1 }, 1);
    }
}

static GArray *
resolve_ranges (SiftFilter *self, const SiftIndex *index, SiftSense sense)
{
  GArray *spans = sift_array_new (SiftSpan);

  for (guint i = 0; i < sift_filter_get_n_terms (self); i++)
    {
      const SiftTerm *term = sift_filter_get_term (self, i);

      if (term->key == SIFT_KEY_TIME && term->sense == sense)
        {
          SiftSpan span = sift_time_range_resolve (&term->range, index);

          g_array_append_val (spans, span);
        }
    }
  return spans;
}

gboolean
sift_filter_check (SiftFilter *self, const SiftIndex *index, GError **error)
{
  for (guint i = 0; i < sift_filter_get_n_terms (self); i++)
    if (sift_filter_get_term (self, i)->key == SIFT_KEY_TIME && index->lacks_times)
      return sift_fail (error, SIFT_ERROR_NOTHING_SELECTED,
                        _ ("This recording’s samples have no times to filter by; record with -T"));
  return TRUE;
}

GArray *
sift_filter_dup_spans (SiftFilter *self, const SiftIndex *index)
{
  GArray *spans = resolve_ranges (self, index, SIFT_KEEP);
  g_autoptr (GArray) holes = resolve_ranges (self, index, SIFT_EXCLUDE);

  if (spans->len == 0)
    sift_array_add (spans, &(SiftSpan){ 0, G_MAXUINT64 });
  if (!sift_filter_check (self, index, NULL))
    g_array_set_size (spans, 0);
  unite_spans (spans);
  for (guint i = 0; i < holes->len; i++)
    cut_out (spans, g_array_index (holes, SiftSpan, i));
  return spans;
}
