/* In a row, the order of the boxes' nodes is also their order from left to right. */

#include "analysis/sift-flame-rows.h"

#define READABLE_WIDTH 0.1

SiftFlameRows *
sift_flame_rows_new (const SiftCallTree *tree, guint32 widened, double min_width)
{
  g_autoptr (GArray) boxes = sift_flame_layout_new (tree, widened, min_width);
  SiftFlameRows *self = g_new (SiftFlameRows, 1);

  *self = (SiftFlameRows){ tree, widened, 0, g_new (SiftFlameBox, boxes->len),
                           g_new0 (guint32, (gsize) tree->n_levels + 2) };
  for (guint i = 0; i < boxes->len; i++)
    {
      const SiftCallNode *node = &tree->nodes[g_array_index (boxes, SiftFlameBox, i).node];

      self->first[node->depth + 2]++;
      self->n_rows = MAX (self->n_rows, node->depth + 1 + (node->own_cost < node->cost));
    }
  for (guint32 row = 2; row <= self->n_rows; row++)
    self->first[row] += self->first[row - 1];
  for (guint i = 0; i < boxes->len; i++)
    {
      const SiftFlameBox *box = sift_array_at (boxes, SiftFlameBox, i);

      self->boxes[self->first[tree->nodes[box->node].depth + 1]++] = *box;
    }
  return self;
}

void
sift_flame_rows_free (SiftFlameRows *self)
{
  g_free (self->boxes);
  g_free (self->first);
  g_free (self);
}

const SiftFlameBox *
sift_flame_rows_find (const SiftFlameRows *self, guint32 node)
{
  guint32 row = node != SIFT_NONE ? self->tree->nodes[node].depth : self->n_rows;

  if (row < self->n_rows)
    for (guint32 i = self->first[row]; i < self->first[row + 1]; i++)
      if (self->boxes[i].node == node)
        return &self->boxes[i];
  return NULL;
}

guint32
sift_flame_rows_pick (const SiftFlameRows *self, guint32 row, double x)
{
  if (row < self->n_rows)
    for (guint32 i = self->first[row]; i < self->first[row + 1]; i++)
      if (self->boxes[i].left <= x && x < self->boxes[i].right)
        return self->boxes[i].node;
  return SIFT_NONE;
}

GArray *
sift_flame_rows_list_dust (const SiftFlameRows *self, guint32 row)
{
  const SiftCallNode *nodes = self->tree->nodes;
  GArray *list = sift_array_new (SiftFlameDust);
  const SiftFlameBox *child;

  if (row <= nodes[self->widened].depth || row >= self->n_rows)
    return list;
  child = &self->boxes[self->first[row]];
  for (guint32 i = self->first[row - 1]; i < self->first[row]; i++)
    {
      const SiftFlameBox *box = &self->boxes[i];
      const SiftCallNode *parent = &nodes[box->node];
      SiftFlameDust dust = { box->node + 1, parent->end, box->left,
                             box->right - (double) parent->own_cost / (double) nodes[self->widened].cost };

      for (; child < &self->boxes[self->first[row + 1]] && child->node < parent->end; child++)
        {
          if (dust.first < child->node)
            sift_array_add (list, &(SiftFlameDust){ dust.first, child->node, dust.left, child->left });
          dust.first = nodes[child->node].end;
          dust.left = child->right;
        }
      if (dust.first < dust.end)
        sift_array_add (list, &dust);
    }
  return list;
}

/* Below the widened node there is only the way to it. */
static guint32
step_up (const SiftFlameRows *self, guint32 node, SiftFlameWay way)
{
  const SiftCallNode *nodes = self->tree->nodes;
  guint32 best = node;

  if (nodes[node].depth < nodes[self->widened].depth)
    return self->boxes[self->first[nodes[node].depth + 1]].node;
  for (guint32 child = node + 1; child < nodes[node].end; child = nodes[child].end)
    if (nodes[child].cost > (best != node ? nodes[best].cost : 0))
      best = child;
  return way == SIFT_FLAME_HOT && nodes[best].cost < nodes[node].own_cost ? node : best;
}

guint32
sift_flame_rows_step (const SiftFlameRows *self, guint32 node, SiftFlameWay way, guint32 n_steps)
{
  const SiftCallNode *nodes = self->tree->nodes;
  guint32 row = nodes[node].depth;
  guint32 place = (guint32) (sift_flame_rows_find (self, node) - self->boxes);

  if (way == SIFT_FLAME_LEFT)
    return self->boxes[place - MIN (n_steps, place - self->first[row])].node;
  if (way == SIFT_FLAME_RIGHT)
    return self->boxes[place + MIN (n_steps, self->first[row + 1] - 1 - place)].node;
  for (guint32 earlier = SIFT_NONE; n_steps > 0 && node != earlier; n_steps--)
    {
      earlier = node;
      if (way != SIFT_FLAME_DOWN)
        node = step_up (self, node, way);
      else if (node > 0)
        node = nodes[node].parent;
    }
  return node;
}

guint32
sift_flame_find_frame_for (const SiftCallTree *tree, guint32 node)
{
  double most = (double) tree->nodes[node].cost / READABLE_WIDTH;

  while (node > 0 && (double) tree->nodes[tree->nodes[node].parent].cost <= most)
    node = tree->nodes[node].parent;
  return node;
}

guint32
sift_flame_find_wider (const SiftCallNode *nodes, guint32 node)
{
  guint64 cost = nodes[node].cost;

  while (node > 0 && nodes[node].cost == cost)
    node = nodes[node].parent;
  return node;
}
