#include "config.h"

#include "analysis/sift-unmatched.h"

#include <glib/gi18n-lib.h>

#include "model/sift-filter-flags.h"
#include "model/sift-function-name.h"
#include "model/sift-pattern.h"
#include "util/sift-nearest.h"
#include "util/sift-text.h"

#define N_SUGGESTIONS 3

/* The values that a key has. */
typedef struct
{
  SiftKey key;
  gboolean is_of_leaves; /* only the values of sampled addresses */
  GArray *values;        /* SiftKeyValue: the distinct ones */
  GHashTable *spellings; /* the exact items that match one */
  GHashTable *names;     /* those to suggest */
} Vocabulary;

static void
add_value (Vocabulary *self, SiftKeyValue value)
{
  g_auto (GStrv) spellings = value.is_known ? sift_key_list_spellings (self->key, &value) : NULL;
  gboolean is_new = FALSE;
  char *shorter;

  for (char **spelling = spellings; spelling != NULL && *spelling != NULL; spelling++)
    is_new |= g_hash_table_add (self->spellings, sift_pattern_escape (*spelling));
  if (!is_new)
    return;
  sift_array_add (self->values, &value);
  shorter = value.name != NULL && sift_key_get_info (self->key)->type != SIFT_KEY_TYPE_NAME
                ? sift_function_name_dup_without_parameters (value.name)
                : NULL;
  g_hash_table_add (self->names, shorter != NULL ? shorter : sift_key_value_to_string (&value));
  if (value.aliases[0] != NULL)
    g_hash_table_add (self->names, g_strdup (value.aliases[0]));
}

/* The index also holds states that lasted no time, and events without samples. */
static void
add_values_of_index (Vocabulary *self, const SiftIndex *index)
{
  const SiftKeyInfo *key = sift_key_get_info (self->key);
  guint32 n_ids = sift_scope_count_ids (key->scope, index);
  g_autofree guint8 *is_real = g_new0 (guint8, (gsize) n_ids + 1);
  const SiftRows *rows = &index->rows;

  for (guint32 row = 0; row < rows->count; row++)
    is_real[key->scope == SIFT_SCOPE_STATE ? rows->state[row]
            : key->scope == SIFT_SCOPE_CPU ? rows->cpu[row]
                                           : rows->event[row]] = TRUE;
  for (guint32 i = 0; i < index->waits->len; i++)
    {
      const SiftWait *wait = sift_index_get_wait (index, i);

      is_real[key->scope == SIFT_SCOPE_STATE ? wait->state
              : key->scope == SIFT_SCOPE_CPU ? wait->cpu
                                             : sift_index_get_wait_event (index, wait->kind)] = TRUE;
    }
  for (guint32 i = 0; key->scope == SIFT_SCOPE_STATE && i < index->namings->len; i++)
    is_real[g_array_index (index->namings, SiftNaming, i).state] = TRUE;

  for (guint32 id = 0; id < n_ids; id++)
    if (is_real[id])
      add_value (self, key->get (index, NULL, id));
}

static void
add_values_of_stacks (Vocabulary *self, const SiftIndex *index, const SiftStackSet *stacks)
{
  for (guint32 i = 0; i < sift_interner_get_count (stacks->functions); i++)
    add_value (self,
               sift_key_get_of_function (self->key, index, stacks, sift_stack_set_get_function (stacks, i)));
}

static void
add_values_of_leaves (Vocabulary *self, const SiftIndex *index, const SiftStackSet *stacks)
{
  g_autoptr (GHashTable) seen = g_hash_table_new (NULL, NULL);

  for (guint32 i = 0; i < sift_interner_get_count (stacks->stacks); i++)
    {
      SiftStack stack = sift_stack_set_get_stack (stacks, i);
      const SiftFunction *function;

      if (stack.depth == 0)
        continue;
      function =
          sift_stack_set_get_real_function (stacks, sift_stack_set_get_frame (stacks, stack.frames[0])->site);
      if (g_hash_table_add (seen, (gpointer) function))
        add_value (self, sift_key_get_of_function (self->key, index, stacks, function));
    }
}

static void
add_source_files (Vocabulary *self, const SiftIndex *index, const SiftStackSet *stacks)
{
  g_autofree guint8 *is_seen = g_new0 (guint8, (gsize) sift_interner_get_count (stacks->strings) + 1);

  for (guint32 i = 0; i < sift_interner_get_count (stacks->stacks); i++)
    {
      SiftStack stack = sift_stack_set_get_stack (stacks, i);
      guint32 site = stack.depth > 0 ? sift_stack_set_get_frame (stacks, stack.frames[0])->site : SIFT_NONE;

      if (site == SIFT_NONE || is_seen[sift_stack_set_get_site (stacks, site)->file])
        continue;
      is_seen[sift_stack_set_get_site (stacks, site)->file] = TRUE;
      add_value (self, sift_key_get_info (self->key)->get (index, stacks, site));
    }
}

static gboolean
is_matched (const Vocabulary *self, const SiftTerm *term)
{
  gboolean is_general = sift_term_is_general (term);

  for (guint i = 0; is_general && i < self->values->len; i++)
    if (sift_term_matches (term, sift_array_at (self->values, SiftKeyValue, i)))
      return TRUE;
  return !is_general && g_hash_table_contains (self->spellings, term->item);
}

static char *
dup_reason (const Vocabulary *self, const SiftIndex *index, const SiftTerm *term, guint n_more)
{
  g_autofree const char **candidates = (const char **) g_hash_table_get_keys_as_array (self->names, NULL);
  g_autofree char *typed = sift_pattern_dup_readable (term->item);
  g_autofree char *plain = g_strstrip (g_strdelimit (g_strdup (typed), "*", ' '));
  g_autofree const char **nearest = sift_find_nearest (plain, candidates, N_SUGGESTIONS);
  g_autofree char *list = g_strjoinv (", ", (char **) nearest);
  g_autofree char *more = g_strdup_printf (
      g_dngettext (GETTEXT_PACKAGE, "%s (or %u more item)", "%s (or %u more items)", n_more), typed, n_more);
  const char *flag = sift_filter_get_flag (term->key, term->sense);
  const char *item = n_more > 0 ? more : typed;

  if (term->key == SIFT_KEY_EVENT && index->waits->len == 0 && g_str_has_prefix (term->item, SIFT_OFF_CPU))
    return g_strdup (
        _ ("This recording has no waits; they need the --switch-events and -T of “perf record”"));
  if (!sift_scope_needs_stacks (sift_key_get_info (term->key)->scope))
    return g_strdup_printf (_ ("Nothing in this recording matches --%s %s; the nearest are: %s"), flag, item,
                            list);
  if (self->is_of_leaves)
    return g_strdup_printf (
        _ ("--%s %s matches only callers or inlined functions, and no sampled address; --%s asks about those "
           "too"),
        flag, item,
        sift_filter_get_flag (term->key == SIFT_KEY_DSO ? SIFT_KEY_STACK_DSO : SIFT_KEY_STACK_SYMBOL,
                              term->sense));
  if (*list == '\0' && term->key == SIFT_KEY_SRCFILE)
    return g_strdup_printf (_ ("Nothing matches --%s %s, since the chosen samples have no debug information"),
                            flag, item);
  if (*list == '\0')
    return g_strdup_printf (_ ("Nothing matches --%s %s, since the chosen samples have no names"), flag,
                            item);
  return g_strdup_printf (_ ("Nothing in the chosen samples matches --%s %s; the nearest are: %s"), flag,
                          item, list);
}

/* The terms from @first to @end are of one flag. */
static char *
check_names (const SiftSelection *selection,
             const SiftStackSet *stacks,
             guint first,
             guint end,
             gboolean of_leaves)
{
  g_autoptr (GArray) values = sift_array_new (SiftKeyValue);
  g_autoptr (GHashTable) spellings = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  g_autoptr (GHashTable) names = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  Vocabulary self = { sift_filter_get_term (selection->filter, first)->key, of_leaves, values, spellings,
                      names };
  const SiftTerm *unmatched = NULL;
  guint n_more = 0;

  if (!sift_scope_needs_stacks (sift_key_get_info (self.key)->scope))
    add_values_of_index (&self, selection->index);
  else if (stacks != NULL && self.key == SIFT_KEY_SRCFILE)
    add_source_files (&self, selection->index, stacks);
  else if (stacks != NULL)
    (of_leaves ? add_values_of_leaves : add_values_of_stacks) (&self, selection->index, stacks);
  else
    return NULL;

  for (guint i = first; i < end; i++)
    if (!is_matched (&self, sift_filter_get_term (selection->filter, i)))
      {
        n_more += unmatched != NULL;
        unmatched = unmatched != NULL ? unmatched : sift_filter_get_term (selection->filter, i);
      }
  return unmatched != NULL ? dup_reason (&self, selection->index, unmatched, n_more) : NULL;
}

static char *
check_times (const SiftSelection *selection, guint first, guint end)
{
  const SiftIndex *index = selection->index;
  g_autofree char *whole = sift_time_range_describe_whole (index);

  for (guint i = first; i < end; i++)
    {
      const SiftTerm *term = sift_filter_get_term (selection->filter, i);
      SiftSpan span = sift_time_range_resolve (&term->range, index);

      if (span.start_ns > span.end_ns || span.start_ns > index->end_ns || span.end_ns < index->start_ns)
        return g_strdup_printf (_ ("No sample lies in that time (--%s %s); %s"),
                                sift_filter_get_flag (term->key, term->sense), term->item, whole);
    }
  return NULL;
}

static char *
check_ancestors (SiftFilter *filter)
{
  if (sift_filter_has (filter, SIFT_KEY_PID, SIFT_KEEP) ||
      sift_filter_has (filter, SIFT_KEY_PROCESS, SIFT_KEEP))
    return NULL;
  return g_strdup (_ ("--with-children does nothing without --pid or --process"));
}

static char *
check_flag (const SiftSelection *selection, const SiftStackSet *stacks, guint first, guint end)
{
  SiftKey key = sift_filter_get_term (selection->filter, first)->key;
  char *reason;

  if (key == SIFT_KEY_TIME)
    return check_times (selection, first, end);
  if (key == SIFT_KEY_WITH_CHILDREN)
    return check_ancestors (selection->filter);
  if ((reason = check_names (selection, stacks, first, end, FALSE)) != NULL)
    return reason;
  /* A report by branches asks the same flags about the ends of those. */
  if (sift_key_get_info (key)->scope != SIFT_SCOPE_FRAME || key == SIFT_KEY_SRCFILE ||
      selection->index->branches->len > 0)
    return NULL;
  return check_names (selection, stacks, first, end, TRUE);
}

GPtrArray *
sift_unmatched_collect (const SiftSelection *selection, const SiftStackSet *stacks)
{
  guint n_terms = sift_filter_get_n_terms (selection->filter);
  GPtrArray *notices = sift_diagnostics_new ();

  for (guint first = 0, end = 0; first < n_terms; first = end)
    {
      const SiftTerm *term = sift_filter_get_term (selection->filter, first);
      g_autofree char *subject = g_strconcat ("--", sift_filter_get_flag (term->key, term->sense), NULL);
      g_autofree char *reason = NULL;

      while (end < n_terms && sift_filter_get_term (selection->filter, end)->key == term->key &&
             sift_filter_get_term (selection->filter, end)->sense == term->sense)
        end++;
      if ((reason = check_flag (selection, stacks, first, end)) != NULL)
        g_ptr_array_add (notices, sift_diagnostic_new (SIFT_CAUSE_FILTER_UNMATCHED, subject, "%s", reason));
    }
  return notices;
}
