/* What a filter means for a recording. sift-filter.c has how it is written. */

#include "config.h"

#include <glib/gi18n-lib.h>

#include "model/sift-filter.h"
#include "model/sift-sieve.h"

/* A filter's sieves for the keys of one scope; NULL where it has no terms. */
typedef struct
{
  const SiftIndex *index;
  SiftSieve *sieves[SIFT_N_KEYS][2];
  gboolean is_empty;
} Sieves;

/* Whether a process descends from one that was kept. */
enum
{
  UNASKED,
  NOT_DESCENDED,
  DESCENDED
};

gboolean
sift_term_matches_state (const SiftTerm *self, const SiftIndex *index, guint32 state)
{
  const SiftKeyInfo *key = sift_key_get_info (self->key);
  SiftKeyValue value = { FALSE };

  if (key->scope == SIFT_SCOPE_STATE && key->get != NULL)
    value = key->get (index, NULL, state);
  return sift_term_matches (self, &value);
}

static gboolean
ask (const Sieves *self, SiftKey key, SiftSense sense, guint32 id)
{
  SiftKeyValue value;

  if (self->sieves[key][sense] == NULL)
    return FALSE;
  value = sift_key_get_info (key)->get (self->index, NULL, id);
  return sift_sieve_matches (self->sieves[key][sense], &value);
}

static gboolean
admits (const Sieves *self, guint32 id, gboolean is_descendant)
{
  gboolean picks_tasks = FALSE;
  gboolean is_picked = is_descendant;

  for (SiftKey key = 0; key < SIFT_N_KEYS; key++)
    {
      if (ask (self, key, SIFT_EXCLUDE, id))
        return FALSE;
      if (self->sieves[key][SIFT_KEEP] == NULL)
        continue;
      if (sift_key_get_info (key)->picks_tasks)
        {
          picks_tasks = TRUE;
          is_picked = is_picked || ask (self, key, SIFT_KEEP, id);
        }
      else if (!ask (self, key, SIFT_KEEP, id))
        return FALSE;
    }
  return is_picked || !picks_tasks;
}

static guint32
get_process_of_state (const SiftIndex *index, guint32 state)
{
  return sift_index_get_thread (index, sift_index_get_state (index, state)->thread)->process;
}

static gboolean
is_ancestor (const Sieves *self, guint32 state)
{
  return ask (self, SIFT_KEY_PID, SIFT_KEEP, state) || ask (self, SIFT_KEY_PROCESS, SIFT_KEEP, state);
}

/* A child counts if its parent matched at the fork or, if the fork is older than the recording, ever. */
static guint8 *
find_descendants (const Sieves *self)
{
  const SiftIndex *index = self->index;
  g_autofree guint8 *ever_matches = g_new0 (guint8, (gsize) index->processes->len + 1);
  guint8 *answers = g_new0 (guint8, (gsize) index->processes->len + 1);
  g_autoptr (GArray) line = sift_array_new (guint32);

  for (guint32 state = 0; state < index->states->len; state++)
    ever_matches[get_process_of_state (index, state)] |= (guint8) is_ancestor (self, state);
  for (guint32 first = 0; first < index->processes->len; first++)
    {
      guint32 at = first;
      gboolean descends = FALSE;

      /* Marking the way up also ends it where a damaged file has parents in a circle. */
      for (; at != SIFT_NONE && answers[at] == UNASKED && !descends;
           at = sift_index_get_process (index, at)->parent)
        {
          const SiftProcessInfo *process = sift_index_get_process (index, at);

          answers[at] = NOT_DESCENDED;
          sift_array_add (line, &at);
          descends = process->forking_state != SIFT_NONE
                         ? is_ancestor (self, process->forking_state)
                         : process->parent != SIFT_NONE && ever_matches[process->parent];
        }
      descends = descends || (at != SIFT_NONE && answers[at] == DESCENDED);
      for (guint i = 0; descends && i < line->len; i++)
        answers[g_array_index (line, guint32, i)] = DESCENDED;
      g_array_set_size (line, 0);
    }
  return answers;
}

guint8 *
sift_filter_sift (SiftFilter *self, const SiftIndex *index, SiftScope scope)
{
  guint32 n_ids = sift_scope_count_ids (scope, index);
  guint8 *answers = g_new (guint8, (gsize) n_ids + 1);
  g_autofree guint8 *descendants = NULL;
  Sieves sieves = { index, .is_empty = TRUE };

  for (SiftKey key = 0; key < SIFT_N_KEYS; key++)
    for (SiftSense sense = SIFT_KEEP; sense <= SIFT_EXCLUDE; sense++)
      if (sift_key_get_info (key)->scope == scope && sift_key_get_info (key)->get != NULL)
        sieves.is_empty &= (sieves.sieves[key][sense] = sift_sieve_new (self, key, sense)) == NULL;
  if (scope == SIFT_SCOPE_STATE && sift_filter_has (self, SIFT_KEY_WITH_CHILDREN, SIFT_KEEP))
    descendants = find_descendants (&sieves);

  for (guint32 id = 0; id < n_ids; id++)
    answers[id] = sieves.is_empty ||
                  admits (&sieves, id,
                          descendants != NULL && descendants[get_process_of_state (index, id)] == DESCENDED);
  for (SiftKey key = 0; key < SIFT_N_KEYS; key++)
    for (SiftSense sense = SIFT_KEEP; sense <= SIFT_EXCLUDE; sense++)
      g_clear_pointer (&sieves.sieves[key][sense], sift_sieve_free);
  return answers;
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

/* Why @key cannot be asked of @index, or NULL. */
static const char *
find_lack (SiftKey key, const SiftIndex *index)
{
  SiftScope scope = sift_key_get_info (key)->scope;

  if (scope == SIFT_SCOPE_TIME && index->lacks_times)
    return _ ("This recording’s samples have no times to filter by; record with -T");
  if (key == SIFT_KEY_SOCKET && (!index->has_cpus || index->sockets->len == 0))
    return index->has_cpus ? _ ("This recording does not say which CPUs are on which socket; filter by --cpu")
                           : _ ("This recording’s samples have no CPUs, and so no sockets to filter by; "
                                "record with --sample-cpu");
  if (scope == SIFT_SCOPE_CPU && !index->has_cpus)
    return _ ("This recording’s samples have no CPUs to filter by; record with --sample-cpu");
  if (sift_scope_is_of_branch (scope) && index->branches->len == 0)
    return _ ("This recording has no branches to filter by; record with -b");
  return NULL;
}

gboolean
sift_filter_check (SiftFilter *self, const SiftIndex *index, GError **error)
{
  const char *lack = NULL;

  for (guint i = 0; i < sift_filter_get_n_terms (self) && lack == NULL; i++)
    lack = find_lack (sift_filter_get_term (self, i)->key, index);
  return lack == NULL || sift_fail (error, SIFT_ERROR_NOTHING_SELECTED, "%s", lack);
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
