#include "model/sift-sieve.h"

#include "model/sift-pattern.h"

struct _SiftSieve
{
  SiftKey key;
  GHashTable *exact;  /* the items that are one name or id, as they are spelt */
  GPtrArray *general; /* SiftTerms with wildcards or ranges */
};

static gboolean
matches_spelling (const SiftTerm *term, const char *spelling)
{
  if (sift_key_get_info (term->key)->type == SIFT_KEY_TYPE_FUNCTION_PART)
    return sift_pattern_is_found_in (term->item, spelling);
  return sift_pattern_matches (term->item, spelling);
}

static gboolean
matches_value (const SiftTerm *term, const SiftKeyValue *value, GStrv spellings)
{
  if (value->name == NULL)
    return term->id <= value->number && value->number <= term->last_id &&
           (term->lifetime == 0 || term->lifetime == value->lifetime);
  for (char **spelling = spellings; *spelling != NULL; spelling++)
    if (matches_spelling (term, *spelling))
      return TRUE;
  return FALSE;
}

gboolean
sift_term_matches (const SiftTerm *self, const SiftKeyValue *value)
{
  g_auto (GStrv) spellings =
      value->is_known && value->name != NULL ? sift_key_list_spellings (self->key, value) : NULL;

  return value->is_known && matches_value (self, value, spellings);
}

static SiftSieve *
add_term (SiftSieve *self, const SiftTerm *term)
{
  if (self == NULL)
    {
      self = g_new (SiftSieve, 1);
      *self = (SiftSieve){ term->key, g_hash_table_new (g_str_hash, g_str_equal), g_ptr_array_new () };
    }
  if (term->id != term->last_id || strpbrk (term->item, "*?") != NULL ||
      sift_key_get_info (term->key)->type == SIFT_KEY_TYPE_FUNCTION_PART)
    g_ptr_array_add (self->general, (gpointer) term);
  else
    g_hash_table_add (self->exact, term->item);
  return self;
}

SiftSieve *
sift_sieve_new (SiftFilter *filter, SiftKey key, SiftSense sense)
{
  SiftSieve *self = NULL;

  for (guint i = 0; i < sift_filter_get_n_terms (filter); i++)
    if (sift_filter_get_term (filter, i)->key == key && sift_filter_get_term (filter, i)->sense == sense)
      self = add_term (self, sift_filter_get_term (filter, i));
  return self;
}

SiftSieve *
sift_sieve_new_for_term (const SiftTerm *term)
{
  return add_term (NULL, term);
}

void
sift_sieve_free (SiftSieve *self)
{
  g_hash_table_unref (self->exact);
  g_ptr_array_unref (self->general);
  g_free (self);
}

gboolean
sift_sieve_matches (const SiftSieve *self, const SiftKeyValue *value)
{
  g_auto (GStrv) spellings = NULL;

  if (self == NULL || !value->is_known)
    return FALSE;
  spellings = sift_key_list_spellings (self->key, value);
  for (char **spelling = spellings; *spelling != NULL && g_hash_table_size (self->exact) > 0; spelling++)
    {
      g_autofree char *item = sift_pattern_escape (*spelling);

      if (g_hash_table_contains (self->exact, item))
        return TRUE;
    }
  for (guint i = 0; i < self->general->len; i++)
    if (matches_value (self->general->pdata[i], value, spellings))
      return TRUE;
  return FALSE;
}
