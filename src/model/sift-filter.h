/* Which samples the user wants: a set of terms, each one item of one flag.
 *
 * Terms that keep are alternatives within their key, and all keys must hold, as far as sift-keys.h says
 * nothing else. A term that excludes wins over them. With no terms, everything is kept.
 *
 * A filter is a value. Build it, share it, and from then on change only copies: workers may be reading it. */

#pragma once

#include "model/sift-keys.h"
#include "model/sift-time-range.h"

#define SIFT_TYPE_FILTER (sift_filter_get_type ())
G_DECLARE_FINAL_TYPE (SiftFilter, sift_filter, SIFT, FILTER, GObject)

typedef enum
{
  SIFT_KEEP,
  SIFT_EXCLUDE,
} SiftSense;

typedef struct
{
  SiftKey key;
  SiftSense sense;
  char *item; /* in the one spelling that the flag prints; of a name, the pattern */

  gint32 id;
  gint32 last_id;   /* of a range; otherwise `id` again */
  guint32 lifetime; /* 0 for every one */
  SiftTimeRange range;
} SiftTerm;

SiftFilter *sift_filter_new (void);
SiftFilter *sift_filter_copy (SiftFilter *self);
gboolean sift_filter_equal (SiftFilter *self, SiftFilter *other);

/* Adds the items of a flag's @value: a list, "file://PATH", or a time range. On failure it adds nothing. */
gboolean sift_filter_add (SiftFilter *self, SiftKey key, SiftSense sense, const char *value, GError **error);
/* The same, with relative paths starting in @folder. */
gboolean sift_filter_add_from (SiftFilter *self,
                               SiftKey key,
                               SiftSense sense,
                               const char *value,
                               const char *folder,
                               GError **error);
/* Adds the term for one process (SIFT_KEY_PID) or thread (SIFT_KEY_TID) of @index. */
void sift_filter_add_task (SiftFilter *self,
                           SiftKey key,
                           SiftSense sense,
                           const SiftIndex *index,
                           guint32 task);
/* Adds a copy of a term of another filter. */
void sift_filter_add_term (SiftFilter *self, const SiftTerm *term);
void sift_filter_remove_term (SiftFilter *self, guint position);
/* Removes the terms of @key, of either sense. */
void sift_filter_remove_key (SiftFilter *self, SiftKey key);
/* Removes --with-children if no term is left for it to widen. */
void sift_filter_tidy (SiftFilter *self);

/* Terms are in an order of their own, whatever the order they were added in. */
guint sift_filter_get_n_terms (SiftFilter *self);
const SiftTerm *sift_filter_get_term (SiftFilter *self, guint position);
gboolean sift_filter_has (SiftFilter *self, SiftKey key, SiftSense sense);
gboolean sift_filter_has_scope (SiftFilter *self, SiftScope scope);
/* Whether it asks about sampled addresses, stacks or branches. */
gboolean sift_filter_needs_stacks (SiftFilter *self);

/* Whether its item is a range, a pattern or a part of a name, and not one value spelt out. */
gboolean sift_term_is_general (const SiftTerm *self);
/* Whether the term's item fits @value, which is of its key, whatever its sense. */
gboolean sift_term_matches (const SiftTerm *self, const SiftKeyValue *value);
/* The same for a state. FALSE for a key that states do not decide. */
gboolean sift_term_matches_state (const SiftTerm *self, const SiftIndex *index, guint32 state);
/* For each id of @scope, which the index decides, whether the terms of that scope let it through. */
guint8 *sift_filter_sift (SiftFilter *self, const SiftIndex *index, SiftScope scope);
/* Fails if the filter asks about something that @index has not recorded. It then lets nothing through. */
gboolean sift_filter_check (SiftFilter *self, const SiftIndex *index, GError **error);
/* The times that the filter lets through, as disjoint SiftSpans in rising order. */
GArray *sift_filter_dup_spans (SiftFilter *self, const SiftIndex *index);
