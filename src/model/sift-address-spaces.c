/* The trees are treaps of disjoint maps, ordered by address. A node's priority is a hash of its map's
 * number, so their shape does not depend on the addresses in a file. Node 0 is the empty tree.
 *
 * A version is a tree, or a short list of newer maps that ends in one. Most processes of a whole machine end
 * before their list is full, and so never pay for a tree. */

#include "model/sift-address-spaces.h"

#define IS_LISTED (1U << 31)
#define LONGEST_LIST 48

typedef struct
{
  SiftMap map;
  guint32 older; /* a version */
} Listed;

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
  GArray *lists;
};

#define NODE(i) sift_array_at (self->nodes, Node, i)
#define LISTED(version) sift_array_at (self->lists, Listed, (version) & ~IS_LISTED)
#define MAP_OF(i) sift_array_at (self->maps, SiftMap, NODE (i)->map)

SiftAddressSpaces *
sift_address_spaces_new (void)
{
  SiftAddressSpaces *self = g_new0 (SiftAddressSpaces, 1);

  self->nodes = g_array_set_size (sift_array_new (Node), 1);
  self->maps = sift_array_new (SiftMap);
  self->lists = sift_array_new (Listed);
  return self;
}

void
sift_address_spaces_free (SiftAddressSpaces *self)
{
  g_array_unref (self->nodes);
  g_array_unref (self->maps);
  g_array_unref (self->lists);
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

static void
insert_into_tree (SiftAddressSpaces *self, SiftSpace *space, const SiftMap *map)
{
  SiftMap head, tail;
  guint32 below, covered, above;

  if (!sift_address_spaces_find (self, space->root, map->start, &head))
    head = *map;
  if (!sift_address_spaces_find (self, space->root, map->end - 1, &tail))
    tail = *map;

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

static void
empty_list (SiftAddressSpaces *self, SiftSpace *space)
{
  const SiftMap *maps[LONGEST_LIST];
  guint n_maps = 0;

  for (; space->root & IS_LISTED; space->root = LISTED (space->root)->older)
    maps[n_maps++] = &LISTED (space->root)->map;
  while (n_maps > 0)
    insert_into_tree (self, space, maps[--n_maps]);
  space->n_listed = 0;
}

void
sift_address_spaces_insert (SiftAddressSpaces *self, SiftSpace *space, const SiftMap *map)
{
  if (map->start >= map->end)
    return;
  if (space->n_listed == LONGEST_LIST)
    empty_list (self, space);
  space->root = sift_array_add (self->lists, &(Listed){ *map, space->root }) | IS_LISTED;
  space->n_listed++;
}

SiftSpace
sift_address_spaces_fork (SiftAddressSpaces *self, SiftSpace *space)
{
  /* Or else each child would put the same maps into a tree of its own. */
  if (space->n_listed > LONGEST_LIST / 2)
    empty_list (self, space);
  sift_address_spaces_freeze (self, space);
  return *space;
}

guint32
sift_address_spaces_freeze (SiftAddressSpaces *self, SiftSpace *space)
{
  space->first_own_node = self->nodes->len;
  return space->root;
}

/* Cuts @found down to @map if that holds @addr, and otherwise to the side of it that @addr is on. */
static inline gboolean
narrow (SiftMap *found, const SiftMap *map, guint64 addr)
{
  if (addr < map->start)
    found->end = MIN (found->end, map->start);
  else if (addr >= map->end)
    found->start = MAX (found->start, map->end);
  else
    {
      guint64 start = MAX (found->start, map->start);

      *found = (SiftMap){ start, MIN (found->end, map->end), map->file_offset + (start - map->start),
                          map->binary, map->is_executable };
      return TRUE;
    }
  return FALSE;
}

gboolean
sift_address_spaces_find (const SiftAddressSpaces *self,
                          guint32 version,
                          guint64 runtime_addr,
                          SiftMap *found)
{
  *found = (SiftMap){ .end = G_MAXUINT64 };
  for (; version & IS_LISTED; version = LISTED (version)->older)
    if (narrow (found, &LISTED (version)->map, runtime_addr))
      return TRUE;
  for (guint32 node = version; node != 0;
       node = runtime_addr < MAP_OF (node)->start ? NODE (node)->left : NODE (node)->right)
    if (narrow (found, MAP_OF (node), runtime_addr))
      return TRUE;
  return FALSE;
}
