#include "model/sift-sieve.h"

#include "model/sift-pattern.h"

struct _SiftSieve
{
  SiftKey key;
  SiftInterner *exact;    /* the items that are one name, without backslashes, or one Id */
  GPtrArray *exact_terms; /* the SiftTerm of each */
  GPtrArray *general;     /* SiftTerms with wildcards or ranges */
};

typedef struct
{
  gint32 id;
  guint32 lifetime;
} Id;

static gboolean
matches_spelling (const SiftTerm *term, const char *spelling)
{
  if (sift_key_get_info (term->key)->type == SIFT_KEY_TYPE_FUNCTION_PART)
    return sift_pattern_is_found_in (term->item, spelling);
  return sift_pattern_matches (term->item, spelling);
}

static gboolean
matches_value (const SiftTerm *term, const SiftKeyValue *value, const char *const *spellings)
{
  if (value->name == NULL)
    return term->id <= value->number && value->number <= term->last_id &&
           (term->lifetime == 0 || term->lifetime == value->lifetime);
  if (value->is_mark)
    return strcmp (term->item, value->name) == 0;
  for (const char *const *spelling = spellings; *spelling != NULL; spelling++)
    if (matches_spelling (term, *spelling))
      return TRUE;
  return FALSE;
}

gboolean
sift_term_matches (const SiftTerm *self, const SiftKeyValue *value)
{
  g_auto (GStrv) spellings =
      value->is_known && value->name != NULL ? sift_key_list_spellings (self->key, value) : NULL;

  return value->is_known && matches_value (self, value, (const char *const *) spellings);
}

static void
add_exact_term (SiftSieve *self, const SiftTerm *term)
{
  g_autofree char *name = sift_pattern_dup_readable (term->item);
  guint32 place = sift_key_type_is_name (sift_key_get_info (term->key)->type)
                      ? sift_interner_add (self->exact, name, strlen (name))
                      : sift_interner_add (self->exact, &(Id){ term->id, term->lifetime }, sizeof (Id));

  if (place == self->exact_terms->len)
    g_ptr_array_add (self->exact_terms, (gpointer) term);
}

gboolean
sift_term_is_general (const SiftTerm *self)
{
  return self->id != self->last_id || strpbrk (self->item, "*?") != NULL ||
         sift_key_get_info (self->key)->type == SIFT_KEY_TYPE_FUNCTION_PART;
}

static SiftSieve *
add_term (SiftSieve *self, const SiftTerm *term)
{
  if (self == NULL)
    {
      self = g_new (SiftSieve, 1);
      *self = (SiftSieve){ term->key, sift_interner_new (), g_ptr_array_new (), g_ptr_array_new () };
    }
  if (sift_term_is_general (term))
    g_ptr_array_add (self->general, (gpointer) term);
  else
    add_exact_term (self, term);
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
  sift_interner_free (self->exact);
  g_ptr_array_unref (self->exact_terms);
  g_ptr_array_unref (self->general);
  g_free (self);
}

static gboolean
find_exact (const SiftSieve *self, gconstpointer key, gsize size, GPtrArray *found)
{
  guint32 place = sift_interner_find (self->exact, key, size);

  if (place != SIFT_NONE && found != NULL)
    g_ptr_array_add (found, self->exact_terms->pdata[place]);
  return place != SIFT_NONE;
}

gboolean
sift_sieve_find (const SiftSieve *self, const SiftKeyValue *value, GPtrArray *found)
{
  /* Tasks are asked about by the ten thousand, so their spellings are not allocated. */
  const char *plain[] = { value->name, value->aliases[0], value->aliases[1], NULL };
  const char *const *spellings = plain;
  g_auto (GStrv) listed = NULL;
  gboolean matches = FALSE;

  if (self == NULL || !value->is_known)
    return FALSE;
  if (value->name == NULL)
    {
      matches = find_exact (self, &(Id){ (gint32) value->number, 0 }, sizeof (Id), found);
      if (value->lifetime != 0)
        matches |= find_exact (self, &(Id){ (gint32) value->number, value->lifetime }, sizeof (Id), found);
    }
  else if (sift_key_get_info (self->key)->type != SIFT_KEY_TYPE_NAME || value->path != NULL)
    {
      listed = sift_key_list_spellings (self->key, value);
      spellings = (const char *const *) listed;
    }

  for (const char *const *spelling = spellings; *spelling != NULL; spelling++)
    matches |= find_exact (self, *spelling, strlen (*spelling), found);
  for (guint i = 0; i < self->general->len && (found != NULL || !matches); i++)
    if (matches_value (self->general->pdata[i], value, spellings))
      {
        matches = TRUE;
        if (found != NULL)
          g_ptr_array_add (found, self->general->pdata[i]);
      }
  return matches;
}

gboolean
sift_sieve_matches (const SiftSieve *self, const SiftKeyValue *value)
{
  return sift_sieve_find (self, value, NULL);
}
