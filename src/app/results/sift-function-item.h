/* One row of the table of functions. It never changes, and may be made on a worker. */

#pragma once

#include "app/session/sift-analysis.h"

#define SIFT_TYPE_FUNCTION_ITEM (sift_function_item_get_type ())
G_DECLARE_FINAL_TYPE (SiftFunctionItem, sift_function_item, SIFT, FUNCTION_ITEM, GObject)

struct _SiftFunctionItem
{
  GObject parent_instance;
  char *name; /* these three are printable text */
  char *binary_path;
  const char *binary_name;
  guint32 event;
  guint64 self_cost;
  guint64 inclusive_cost;
  guint64 total_cost; /* of the selection */
};

/* A SiftAnalysisFunc: a new GListModel of the selection's functions, costliest first. */
gpointer sift_function_items_list (const SiftAnalysisInput *input);
