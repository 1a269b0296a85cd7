/* Filters under names of the user's choice. Each is a file that --filter-file reads. */

#pragma once

#include "model/sift-filter.h"

/* In alphabetical order, damaged ones too. */
GStrv sift_saved_filters_list (void);
char *sift_saved_filters_dup_path (const char *name);
gboolean sift_saved_filters_has (const char *name);
/* It replaces one of that name, or else leaves that as it was. */
gboolean sift_saved_filters_save (const char *name, SiftFilter *filter, GError **error);
SiftFilter *sift_saved_filters_load (const char *name, GError **error);
gboolean sift_saved_filters_delete (const char *name, GError **error);

/* A sentence on what in @filter means something else in another recording, or NULL. */
const char *sift_filter_get_caveat (SiftFilter *filter);
