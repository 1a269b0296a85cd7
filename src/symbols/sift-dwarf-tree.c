#include "symbols/sift-dwarf-tree.h"

#include <dwarf.h>

#include "symbols/sift-dwarf-die.h"

#define MAX_NESTING 256

struct _SiftDwarfTree
{
  GHashTable *children; /* the address of a DIE → a GArray of its child DIEs */
  Dwarf_CU *unit_of_copies;
  GHashTable *copies; /* the address of a function's declaration → that of its code, as a guint64 */
};

SiftDwarfTree *
sift_dwarf_tree_new (void)
{
  SiftDwarfTree *self = g_new0 (SiftDwarfTree, 1);

  self->children = g_hash_table_new_full (NULL, NULL, NULL, (GDestroyNotify) g_array_unref);
  self->copies = g_hash_table_new_full (NULL, NULL, NULL, g_free);
  return self;
}

void
sift_dwarf_tree_free (SiftDwarfTree *self)
{
  g_hash_table_unref (self->children);
  g_hash_table_unref (self->copies);
  g_free (self);
}

static GArray *
get_children (SiftDwarfTree *self, Dwarf_Die *parent)
{
  GArray *children = g_hash_table_lookup (self->children, parent->addr);
  Dwarf_Die child;

  if (children != NULL)
    return children;
  children = sift_array_new (Dwarf_Die);
  for (int status = dwarf_child (parent, &child); status == 0; status = dwarf_siblingof (&child, &child))
    sift_array_add (children, &child);
  g_hash_table_insert (self->children, parent->addr, children);
  return children;
}

/* The child that is @wanted or holds it. DIEs lie in the order of a walk. */
static Dwarf_Die *
find_child_towards (SiftDwarfTree *self, Dwarf_Die *parent, const Dwarf_Die *wanted)
{
  GArray *children = get_children (self, parent);
  guint low = 0;
  guint high = children->len;

  while (low < high)
    {
      guint middle = low + (high - low) / 2;

      if ((char *) g_array_index (children, Dwarf_Die, middle).addr <= (char *) wanted->addr)
        low = middle + 1;
      else
        high = middle;
    }
  return low > 0 ? sift_array_at (children, Dwarf_Die, low - 1) : NULL;
}

gboolean
sift_dwarf_tree_find_parent (SiftDwarfTree *self, Dwarf_Die *die, Dwarf_Die *parent)
{
  if (dwarf_diecu (die, parent, NULL, NULL) == NULL)
    return FALSE;
  for (guint depth = 0; depth < MAX_NESTING; depth++)
    {
      const Dwarf_Die *child = find_child_towards (self, parent, die);

      if (child == NULL || child->addr == die->addr)
        return child != NULL && depth > 0;
      *parent = *child;
    }
  return FALSE;
}

gboolean
sift_dwarf_tree_has_types (SiftDwarfTree *self, Dwarf_Die *die)
{
  Dwarf_Die unit;
  GArray *children;

  if (dwarf_diecu (die, &unit, NULL, NULL) == NULL)
    return FALSE;
  children = get_children (self, &unit);
  for (guint i = 0; i < children->len; i++)
    {
      Dwarf_Die *child = sift_array_at (children, Dwarf_Die, i);
      int tag = dwarf_tag (child);

      if ((tag != DW_TAG_subprogram && tag != DW_TAG_variable) || dwarf_hasattr (child, DW_AT_type))
        return TRUE;
    }
  return FALSE;
}

static void
note_copy (SiftDwarfTree *self, Dwarf_Die *function)
{
  Dwarf_Addr base, start, end;

  /* Linkers move the code that they drop to address 0 or 1. */
  if (dwarf_hasattr (function, DW_AT_abstract_origin) &&
      dwarf_ranges (function, 0, &base, &start, &end) > 0 && start > 1)
    g_hash_table_insert (self->copies, sift_dwarf_find_declaration (*function).addr,
                         g_memdup2 (&start, sizeof start));
}

/* A type holds code only if it is local to a function. */
static void
note_copies (SiftDwarfTree *self, Dwarf_Die *parent, gboolean is_in_function, guint depth)
{
  Dwarf_Die die;

  if (depth > MAX_NESTING)
    return;
  for (int status = dwarf_child (parent, &die); status == 0; status = dwarf_siblingof (&die, &die))
    switch (dwarf_tag (&die))
      {
      case DW_TAG_subprogram:
        note_copy (self, &die);
        note_copies (self, &die, TRUE, depth + 1);
        break;
      case DW_TAG_namespace:
      case DW_TAG_module:
      case DW_TAG_lexical_block:
        note_copies (self, &die, is_in_function, depth + 1);
        break;
      case DW_TAG_class_type:
      case DW_TAG_structure_type:
      case DW_TAG_union_type:
        if (is_in_function)
          note_copies (self, &die, TRUE, depth + 1);
        break;
      default:
        break;
      }
}

guint64
sift_dwarf_tree_find_copy (SiftDwarfTree *self, Dwarf_Die *inlined)
{
  const guint64 *elf_addr;
  Dwarf_Die unit;

  if (inlined->cu != self->unit_of_copies)
    {
      self->unit_of_copies = inlined->cu;
      g_hash_table_remove_all (self->copies);
      if (dwarf_diecu (inlined, &unit, NULL, NULL) != NULL)
        note_copies (self, &unit, FALSE, 0);
    }
  elf_addr = g_hash_table_lookup (self->copies, sift_dwarf_find_declaration (*inlined).addr);
  return elf_addr != NULL ? *elf_addr : 0;
}
