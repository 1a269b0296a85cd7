/* A filter's items of one key and sense, arranged so that a list of thousands is as quick to ask as one. */

#pragma once

#include "model/sift-filter.h"

typedef struct _SiftSieve SiftSieve;

/* NULL if @filter, which must outlive it, has no such terms. */
SiftSieve *sift_sieve_new (SiftFilter *filter, SiftKey key, SiftSense sense);
SiftSieve *sift_sieve_new_for_term (const SiftTerm *term);
void sift_sieve_free (SiftSieve *self);

/* Whether any of the items fits @value. What is unknown fits none, and a NULL sieve has none. */
gboolean sift_sieve_matches (const SiftSieve *self, const SiftKeyValue *value);
/* The same, and it adds the SiftTerms that do to @found, perhaps more than once. */
gboolean sift_sieve_find (const SiftSieve *self, const SiftKeyValue *value, GPtrArray *found);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (SiftSieve, sift_sieve_free)
