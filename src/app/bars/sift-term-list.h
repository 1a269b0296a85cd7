/* A line for each term of a session's filter, which goes when it is unticked. */

#pragma once

#include "app/sidebar/sift-checklist.h"

#define SIFT_TYPE_TERM_LIST (sift_term_list_get_type ())
G_DECLARE_FINAL_TYPE (SiftTermList, sift_term_list, SIFT, TERM_LIST, SiftChecklist)

SiftTermList *sift_term_list_new (SiftSession *session);
/* Keeps the terms with @text in their name, id or flag. */
void sift_term_list_search (SiftTermList *self, const char *text);

SiftFilter *sift_filter_copy_without_term (SiftFilter *filter, guint position);
