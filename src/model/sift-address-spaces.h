/* Every version of every process's address space, as persistent trees that share their nodes.
 *
 * A space is a value: a fork shares its tree, and a new map gives the next version while the trees
 * that were frozen stay as they are. */

#pragma once

#include "util/sift-common.h"

typedef struct _SiftAddressSpaces SiftAddressSpaces;

typedef struct
{
  guint64 start; /* run-time addresses, half-open */
  guint64 end;
  guint64 file_offset; /* of `start`. In kernel and anonymous maps an address is its own offset */
  guint32 binary;
  guint32 is_executable;
} SiftMap;

/* One space while it is being built. All zeros is the empty one. */
typedef struct
{
  guint32 root; /* its current version */
  guint32 n_listed;
  guint32 first_own_node; /* from this one on, the tree's nodes are in no frozen version */
} SiftSpace;

SiftAddressSpaces *sift_address_spaces_new (void);
void sift_address_spaces_free (SiftAddressSpaces *self);

/* @map wins over what it overlaps. */
void sift_address_spaces_insert (SiftAddressSpaces *self, SiftSpace *space, const SiftMap *map);
/* Returns the current version of @space, which then never changes. */
guint32 sift_address_spaces_freeze (SiftAddressSpaces *self, SiftSpace *space);
/* Returns a copy of @space that can go its own way. */
SiftSpace sift_address_spaces_fork (SiftAddressSpaces *self, SiftSpace *space);

/* Whether @runtime_addr is mapped in @version. @found is set to what later maps have left of its map, or else
 * to the gap that it is in, with no binary. */
gboolean sift_address_spaces_find (const SiftAddressSpaces *self,
                                   guint32 version,
                                   guint64 runtime_addr,
                                   SiftMap *found);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (SiftAddressSpaces, sift_address_spaces_free)
