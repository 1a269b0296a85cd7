/* The lines for one facet of a session. It counts only while it is shown. */

#pragma once

#include "app/sidebar/sift-checklist.h"
#include "app/sidebar/sift-facet.h"

#define SIFT_TYPE_FACET_LIST (sift_facet_list_get_type ())
G_DECLARE_FINAL_TYPE (SiftFacetList, sift_facet_list, SIFT, FACET_LIST, SiftChecklist)

SiftFacetList *sift_facet_list_new (SiftSession *session, SiftFacetKind kind);
void sift_facet_list_set_shown (SiftFacetList *self, gboolean is_shown);
void sift_facet_list_search (SiftFacetList *self, const char *text);
/* Makes the matches the filter, as soon as they are known. */
void sift_facet_list_keep_matches (SiftFacetList *self);
/* Why it has no lines, or NULL. */
const char *sift_facet_list_get_excuse (SiftFacetList *self);
