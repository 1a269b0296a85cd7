/* The links between DIEs that DWARF has only the other way round. What was read to find them is kept. */

#pragma once

#include <elfutils/libdw.h>

#include "util/sift-common.h"

typedef struct _SiftDwarfTree SiftDwarfTree;

SiftDwarfTree *sift_dwarf_tree_new (void);
void sift_dwarf_tree_free (SiftDwarfTree *self);

/* FALSE if only its unit holds @die. */
gboolean sift_dwarf_tree_find_parent (SiftDwarfTree *self, Dwarf_Die *die, Dwarf_Die *parent);
/* FALSE if @die's unit lists only functions and variables, without their types, as with -g1. */
gboolean sift_dwarf_tree_has_types (SiftDwarfTree *self, Dwarf_Die *die);
/* Where the unit of @inlined has that function's code on its own, or 0. Ask unit by unit. */
guint64 sift_dwarf_tree_find_copy (SiftDwarfTree *self, Dwarf_Die *inlined);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (SiftDwarfTree, sift_dwarf_tree_free)
