/* A selection dealt into parts, in one pass. Each sample is in exactly one; a wait that outlasts a slice of
 * time is cut in pieces. Any thread may take parts. */

#pragma once

#include "export/sift-export-options.h"
#include "model/sift-selection.h"

typedef struct _SiftSplit SiftSplit;

/* Fails if @index has not recorded what @options split by. */
gboolean sift_split_check (const SiftIndex *index, const SiftExportOptions *options, GError **error);

/* @selection must outlive it. It fails if there would be too many parts. */
SiftSplit *sift_split_new (const SiftSelection *selection, const SiftExportOptions *options, GError **error);
void sift_split_free (SiftSplit *self);

/* None is empty. The largest come first. */
guint sift_split_count_parts (const SiftSplit *self);
/* A file name without its suffix. No two are equal, even where case does not count. */
const char *sift_split_get_name (const SiftSplit *self, guint part);
SiftSelection *sift_split_dup_part (const SiftSplit *self, guint part);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (SiftSplit, sift_split_free)
