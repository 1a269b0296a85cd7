/* What the search of a result view looks for: a part of a name, in any case, with `*` and `?` as wildcards.
 */

#pragma once

#include "util/sift-common.h"

typedef struct _SiftNameSearch SiftNameSearch;

/* NULL if @text, which is UTF-8, is blank. */
SiftNameSearch *sift_name_search_new (const char *text);
void sift_name_search_free (SiftNameSearch *self);
gboolean sift_name_search_finds (const SiftNameSearch *self, const char *name);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (SiftNameSearch, sift_name_search_free)
