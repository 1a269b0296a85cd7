/* The trees are treaps of disjoint maps, ordered by address. A node's priority is a hash of its map's
 * number, so their shape does not depend on the addresses in a file. Node 0 is the empty tree. */

#include "model/sift-address-spaces.h"

typedef struct
{
  guint32 left;
  guint32 right;
  guint32 map;
} Node;

struct _SiftAddressSpaces
{
  GArray *nodes;
  GArray *maps;
};

#define NODE(i) sift_array_at (self->nodes, Node, i)
#define MAP_OF(i) sift_array_at (self->maps, SiftMap, NODE (i)->map)

SiftAddressSpaces *
sift_address_spaces_new (void)
{
  SiftAddressSpaces *self = g_new0 (SiftAddressSpaces, 1);

  self->nodes = g_array_set_size (sift_array_new (Node), 1);
  self->maps = sift_array_new (SiftMap);
  return self;
}

void
sift_address_spaces_free (SiftAddressSpaces *self)
{
  g_array_unref (self->nodes);
  g_array_unref (self->maps);
  g_free (self);
}

static guint32
get_priority (const SiftAddressSpaces *self, guint32 node)
{
  guint32 hash = NODE (node)->map * 0x9e3779b1U;

  hash = (hash ^ (hash >> 15)) * 0x85ebca6bU;
  return hash ^ (hash >> 13);
}

/* @node with these children: itself if no frozen version holds it, and otherwise a copy. */
static guint32
relink (SiftAddressSpaces *self, const SiftSpace *space, guint32 node, guint32 left, guint32 right)
{
  Node changed = { left, right, NODE (node)->map };

  if (NODE (node)->left == left && NODE (node)->right == right)
    return node;
  if (node < space->first_own_node)
    return sift_array_add (self->nodes, &changed);
  *NODE (node) = changed;
  return node;
}

/* Parts @tree into the maps that start below @address, and the others. */
static void
split (SiftAddressSpaces *self,
       const SiftSpace *space,
       guint32 tree,
       guint64 address,
       guint32 *below,
       guint32 *others)
{
  Node node = *NODE (tree);
  guint32 inner;

  if (tree == 0)
    *below = *others = 0;
  else if (MAP_OF (tree)->start < address)
    {
      split (self, space, node.right, address, &inner, others);
      *below = relink (self, space, tree, node.left, inner);
    }
  else
    {
      split (self, space, node.left, address, below, &inner);
      *others = relink (self, space, tree, inner, node.right);
    }
}

static guint32
join (SiftAddressSpaces *self, const SiftSpace *space, guint32 low, guint32 high)
{
  Node low_node = *NODE (low);
  Node high_node = *NODE (high);

  if (low == 0 || high == 0)
    return low != 0 ? low : high;
  if (get_priority (self, low) > get_priority (self, high))
    return relink (self, space, low, low_node.left, join (self, space, low_node.right, high));
  return relink (self, space, high, join (self, space, low, high_node.left), high_node.right);
}

static guint32
append (SiftAddressSpaces *self, const SiftSpace *space, guint32 tree, const SiftMap *map)
{
  Node leaf = { .map = sift_array_add (self->maps, map) };

  return join (self, space, tree, sift_array_add (self->nodes, &leaf));
}

void
sift_address_spaces_insert (SiftAddressSpaces *self, SiftSpace *space, const SiftMap *map)
{
  SiftMap head = *map;
  SiftMap tail = *map;
  const SiftMap *overlapped;
  guint32 below, covered, above;

  if (map->start >= map->end)
    return;
  if ((overlapped = sift_address_spaces_find (self, space->root, map->start)) != NULL)
    head = *overlapped;
  if ((overlapped = sift_address_spaces_find (self, space->root, map->end - 1)) != NULL)
    tail = *overlapped;

  split (self, space, space->root, head.start, &below, &above);
  split (self, space, above, map->end, &covered, &above);

  if (head.start < map->start)
    {
      head.end = map->start;
      below = append (self, space, below, &head);
    }
  below = append (self, space, below, map);
  if (tail.end > map->end)
    {
      tail.file_offset += map->end - tail.start;
      tail.start = map->end;
      below = append (self, space, below, &tail);
    }
  space->root = join (self, space, below, above);
}

guint32
sift_address_spaces_freeze (SiftAddressSpaces *self, SiftSpace *space)
{
  space->first_own_node = self->nodes->len;
  return space->root;
}

const SiftMap *
sift_address_spaces_find (const SiftAddressSpaces *self, guint32 version, guint64 runtime_addr)
{
  for (guint32 node = version; node != 0;)
    {
      const SiftMap *map = MAP_OF (node);

      if (runtime_addr < map->start)
        node = NODE (node)->left;
      else if (runtime_addr >= map->end)
        node = NODE (node)->right;
      else
        return map;
    }
  return NULL;
}
