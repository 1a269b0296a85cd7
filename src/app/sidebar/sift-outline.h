/* A recording's tasks as a tree, with the costliest first at every level. Its leaves are the threads that
 * have a sample somewhere in the file. It never changes, and a worker can make it. */

#pragma once

#include "app/session/sift-search.h"
#include "app/session/sift-task.h"

typedef enum
{
  SIFT_GROUPING_NAME,
  SIFT_GROUPING_PARENT,
  SIFT_GROUPING_NONE,
} SiftGrouping;

typedef enum
{
  SIFT_NODE_THREAD,
  SIFT_NODE_PROCESS,
  SIFT_NODE_GROUP, /* several processes that had one name at their last sample */
} SiftNodeKind;

typedef struct
{
  SiftNodeKind kind;
  guint32 id;  /* its place in the index; of a group, the text id of the name */
  guint32 key; /* the same in every outline of the recording, and below sift_outline_count_keys() */
  guint32 depth;
  guint32
      size; /* this and the next `size` - 1 nodes are its subtree, which all that follows is summed over */
  guint32 n_processes;
  guint32 n_whole_samples; /* whatever the filter */
  SiftCost cost;
  gboolean has_lone_match; /* a thread matches the search, and its process does not */
} SiftNode;

guint32 sift_outline_count_keys (const SiftIndex *index);
/* SiftNodes, each before those under it. @costs and @matches, which may be NULL, have an item for each
 * thread. */
GArray *sift_outline_new (const SiftOverview *overview,
                          SiftGrouping grouping,
                          const SiftCost *costs,
                          const guint8 *matches);
