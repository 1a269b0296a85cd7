#include "analysis/sift-flame-layout.h"

/* The costs that a box has left for further children. Edges stay integers until the last step, so that
 * rounding cannot add up. */
typedef struct
{
  guint64 start;
  guint64 end;
} Room;

GArray *
sift_flame_layout_new (const SiftCallTree *tree, guint32 focus, double min_width)
{
  const SiftCallNode *nodes = tree->nodes;
  double total = (double) nodes[focus].cost;
  GArray *boxes = g_array_set_size (sift_array_new (SiftFlameBox), nodes[focus].depth + 1);
  g_autofree Room *room_at_depth = g_new0 (Room, tree->n_levels);

  for (guint32 node = focus; node != SIFT_NONE; node = nodes[node].parent)
    g_array_index (boxes, SiftFlameBox, nodes[node].depth) = (SiftFlameBox){ node, 0, 1 };
  room_at_depth[nodes[focus].depth].end = nodes[focus].cost;

  for (guint32 node = focus + 1; node < nodes[focus].end;)
    {
      Room *room = &room_at_depth[nodes[node].depth - 1];
      guint64 start = room->start;
      guint64 width = MIN (nodes[node].cost, room->end - start);

      room->start += width;
      if (width == 0 || (double) width < min_width * total)
        {
          node = nodes[node].end;
          continue;
        }
      room_at_depth[nodes[node].depth] = (Room){ start, start + width };
      sift_array_add (boxes,
                      &(SiftFlameBox){ node++, (double) start / total, (double) (start + width) / total });
    }
  return boxes;
}
