/* What is said of a flame graph and its frames, as new, translated and printable text. */

#pragma once

#include "analysis/sift-flame-graph.h"

/* The unit of the costs, which it lends, or NULL if they are times. */
const char *sift_flame_get_unit (const SiftCallTree *tree);
/* Lends "%s samples" or "%s waits". */
const char *sift_flame_get_count_format (const SiftCallTree *tree, guint32 count);
/* "4.23 s · 31.2 % · 4,230 samples", or a comparison's change. */
char *sift_flame_format_costs (const SiftFlameGraph *graph, guint32 node);
/* The same, with a second line for a comparison. */
char *sift_flame_describe_costs (const SiftFlameGraph *graph, guint32 node);

/* One line on the whole: "cpu-clock · 4.23 s · 4,230 samples". */
char *sift_flame_summarize (const SiftFlameGraph *graph);
/* "Matched: 1.32 s · 31.2 %", and then the share of @widened. NULL without a search. */
char *sift_flame_describe_matches (const SiftFlameGraph *graph, guint32 widened);
/* Lines on @node: its whole name, its binary, why it is unknown, and its costs. */
char *sift_flame_describe (const SiftFlameGraph *graph, guint32 node, guint32 widened);
/* Its name in at most @width cells. */
char *sift_flame_dup_caption (const SiftFlameGraph *graph, guint32 node, guint width);
