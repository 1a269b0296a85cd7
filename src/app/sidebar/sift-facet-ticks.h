/* A filter as check boxes for a facet's entries, and a choice as a new filter. As with tasks, no box is
 * ticked if the filter says nothing of the facet. A range of time is ticked if it is kept, and unticked if
 * excluded. */

#pragma once

#include "app/sidebar/sift-checklist.h"
#include "app/sidebar/sift-facet.h"

typedef struct _SiftFacetTicks SiftFacetTicks;

/* @facet has been counted. */
SiftFacetTicks *sift_facet_ticks_new (SiftFacet *facet, SiftFilter *filter);
void sift_facet_ticks_free (SiftFacetTicks *self);

/* @place is an entry's. */
SiftTick sift_facet_ticks_get (const SiftFacetTicks *self, guint32 place);
/* The entry's value must be known. */
SiftFilter *sift_facet_ticks_choose (const SiftFacetTicks *self, guint32 place, SiftChoice choice);
/* Keeps just what the facet's search has found, which must be something. */
SiftFilter *sift_facet_ticks_keep_matches (const SiftFacetTicks *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (SiftFacetTicks, sift_facet_ticks_free)
