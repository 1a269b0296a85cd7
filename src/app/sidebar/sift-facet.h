/* One way to tell samples apart other than by task, and what each of its values costs under a filter without
 * that filter's own part. A facet never changes, and a worker makes it. */

#pragma once

#include "app/session/sift-overview.h"

typedef enum
{
  SIFT_FACET_TIME,
  SIFT_FACET_EVENTS,
  SIFT_FACET_CPUS,
  SIFT_FACET_BINARIES,
  SIFT_FACET_SYMBOLS,
  SIFT_N_FACETS
} SiftFacetKind;

typedef struct
{
  SiftKey key;
  SiftKeyValue value;  /* of a range of time, the name is the term's item */
  guint32 parent;      /* the socket or off-cpu that it is a part of, or SIFT_NONE */
  guint32 n_parts;     /* they follow it */
  gboolean needs_path; /* another binary has its name */
  guint32 event;       /* that the cost is of */
  guint64 cost;
  guint64 count; /* of samples or waits */
  double share;
} SiftFacetEntry;

typedef struct
{
  SiftFacetKind kind;
  SiftOverview *overview;
  SiftFilter *filter;
  SiftStackSet *stacks; /* may be NULL */
  guint32 event;
  char *search; /* among binaries and symbols; may be empty */

  GArray *entries;            /* SiftFacetEntry; NULL until it is counted. */
  guint n_hidden;             /* by the search; they come last */
  gboolean awaits_stacks;     /* so it has none */
  gboolean search_is_pattern; /* as a term's pattern, which minds case, the search means the same entries */
} SiftFacet;

gboolean sift_facet_is_supported (SiftFacetKind kind, const SiftIndex *index);
gboolean sift_facet_owns_key (SiftFacetKind kind, SiftKey key);
SiftFilter *sift_facet_copy_other_terms (SiftFacetKind kind, SiftFilter *filter);

SiftFacet *sift_facet_new (SiftFacetKind kind,
                           SiftOverview *overview,
                           SiftFilter *filter,
                           SiftStackSet *stacks,
                           guint32 event,
                           const char *search);
/* Whether counting both would give the same. */
gboolean sift_facet_equal (const SiftFacet *self, const SiftFacet *other);
/* The slow part. Call it once. */
void sift_facet_count (SiftFacet *self);
SiftFacet *sift_facet_ref (SiftFacet *self);
void sift_facet_unref (SiftFacet *self);

static inline SiftFacetEntry *
sift_facet_get_entry (const SiftFacet *self, guint32 i)
{
  return sift_array_at (self->entries, SiftFacetEntry, i);
}

static inline guint
sift_facet_count_listed (const SiftFacet *self)
{
  return self->entries->len - self->n_hidden;
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC (SiftFacet, sift_facet_unref)
