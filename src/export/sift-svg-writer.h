#pragma once

#include "analysis/sift-flame-graph.h"
#include "export/sift-output.h"

/* Writes what the format `svg` does, but of @graph with its search, and starting out with @widened. */
gboolean sift_svg_write_graph (SiftOutput *output,
                               const char *title,
                               const SiftFlameGraph *graph,
                               guint32 widened,
                               GError **error);
