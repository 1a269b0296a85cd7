/* Items sorted into numbered groups, in which they keep their order. */

#pragma once

#include "util/sift-common.h"

typedef struct
{
  guint32 n_groups;
  guint32 *first; /* group g has the places from first[g] up to first[g + 1] */
  guint32 *items;
} SiftGroups;

/* Puts items[i], or i if @items is NULL, into the group keys[i]. A key of no group leaves it out. */
void sift_groups_init (SiftGroups *self,
                       guint32 n_groups,
                       const guint32 *keys,
                       const guint32 *items,
                       guint32 n_items);
void sift_groups_clear (SiftGroups *self);
