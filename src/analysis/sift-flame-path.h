/* The way from the root to a node, by names. So it outlasts its graph, and leads to the same place in the
 * graph of another selection. */

#pragma once

#include "analysis/sift-flame-graph.h"

typedef struct _SiftFlamePath SiftFlamePath;

SiftFlamePath *sift_flame_path_new (const SiftFlameGraph *graph, guint32 node);
void sift_flame_path_free (SiftFlamePath *self);

/* The last node of it that @graph has, with or without collapsed recursion. @is_whole may be NULL. */
guint32 sift_flame_path_follow (const SiftFlamePath *self, const SiftFlameGraph *graph, gboolean *is_whole);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (SiftFlamePath, sift_flame_path_free)
