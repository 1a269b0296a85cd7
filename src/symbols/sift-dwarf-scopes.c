/* Each unit is walked once for all of its addresses, entering only the scopes that hold one.
 * dwarf_getscopes() would walk it again for every address. */

#include "symbols/sift-dwarf-scopes.h"

#include <dwarf.h>

#include "symbols/sift-dwarf-open.h"
#include "symbols/sift-dwarf-text.h"
#include "util/sift-sort.h"

#define MAX_NESTING 1024

/* A function's code: a subprogram, or one place where it is inlined. */
typedef struct
{
  Dwarf_Die die;
  guint32 outer; /* the scope that it is inlined into, or SIFT_NONE */
} Scope;

typedef struct
{
  guint64 elf_addr;
  guint32 asked;  /* its place in SiftNames */
  Dwarf_CU *unit; /* the first that claims it */
  guint32 scope;  /* the innermost found so far */
} Target;

typedef struct
{
  const SiftElf *file;
  const SiftElf *binary;
  SiftNames *names;
  SiftDwarfText *text;
  Target *targets; /* by address */
  guint32 n_targets;

  Dwarf_CU *unit; /* the rest is of the unit being walked */
  GPtrArray *claimed;
  GArray *scopes;
  guint n_without_scope;
  gboolean enters_everything;
} Walk;

/* Steps through the targets that lie in a DIE's ranges. */
typedef struct
{
  Dwarf_Die *die;
  ptrdiff_t position;
  Dwarf_Addr base;
  Dwarf_Addr end;
  guint32 next;
} Hits;

static guint32
find_first_target (const Walk *walk, guint64 elf_addr)
{
  guint32 low = 0;
  guint32 high = walk->n_targets;

  while (low < high)
    {
      guint32 middle = low + (high - low) / 2;

      if (walk->targets[middle].elf_addr < elf_addr)
        low = middle + 1;
      else
        high = middle;
    }
  return low;
}

static Target *
next_hit (const Walk *walk, Hits *hits)
{
  while (hits->next >= walk->n_targets || walk->targets[hits->next].elf_addr >= hits->end)
    {
      Dwarf_Addr start;

      if ((hits->position = dwarf_ranges (hits->die, hits->position, &hits->base, &start, &hits->end)) <= 0)
        return NULL;
      /* Linkers move the code that they drop to address 0 or 1, from where it can reach over real code. */
      hits->next = start > 1 && sift_elf_is_code (walk->binary, start) ? find_first_target (walk, start)
                                                                       : walk->n_targets;
    }
  return &walk->targets[hits->next++];
}

/* Moves the targets in @die from the scope @outer into a new one, and returns that, or SIFT_NONE. */
static guint32
open_scope (Walk *walk, Dwarf_Die *die, guint32 outer)
{
  Hits hits = { .die = die };
  guint32 scope = SIFT_NONE;

  for (Target *target; (target = next_hit (walk, &hits)) != NULL;)
    if (target->unit == walk->unit && target->scope == outer)
      {
        if (scope == SIFT_NONE)
          scope = sift_array_add (walk->scopes, &(Scope){ *die, outer });
        target->scope = scope;
        walk->n_without_scope -= outer == SIFT_NONE;
      }
  return scope;
}

static void
walk_children (Walk *walk, Dwarf_Die *parent, guint32 outer, guint depth)
{
  Dwarf_Die die;

  if (depth > MAX_NESTING || dwarf_child (parent, &die) != 0)
    return;
  do
    {
      guint32 scope;

      switch (dwarf_tag (&die))
        {
        case DW_TAG_subprogram:
          scope = open_scope (walk, &die, SIFT_NONE);
          if (scope != SIFT_NONE || walk->enters_everything)
            walk_children (walk, &die, scope, depth + 1);
          break;
        case DW_TAG_inlined_subroutine:
          if (outer != SIFT_NONE && (scope = open_scope (walk, &die, outer)) != SIFT_NONE)
            walk_children (walk, &die, scope, depth + 1);
          break;
        case DW_TAG_namespace:
        case DW_TAG_module:
        case DW_TAG_lexical_block:
        case DW_TAG_try_block:
        case DW_TAG_catch_block:
          walk_children (walk, &die, outer, depth + 1);
          break;
        case DW_TAG_class_type:
        case DW_TAG_structure_type:
        case DW_TAG_union_type:
        case DW_TAG_enumeration_type:
          if (walk->enters_everything)
            walk_children (walk, &die, SIFT_NONE, depth + 1);
          break;
        default:
          break;
        }
    }
  while ((outer != SIFT_NONE || walk->n_without_scope > 0) && dwarf_siblingof (&die, &die) == 0);
}

static void
add_places (Walk *walk, Dwarf_Die *unit_die, const Target *target)
{
  SiftNamedAddress *address = sift_array_at (walk->names->addresses, SiftNamedAddress, target->asked);
  SiftPlace place = { 0 };
  guint32 id = target->scope;

  address->first_place = walk->names->places->len;
  sift_dwarf_text_get_line (walk->text, unit_die, target->elf_addr, &place);
  do
    {
      Scope *scope = id != SIFT_NONE ? sift_array_at (walk->scopes, Scope, id) : NULL;

      if (scope != NULL)
        sift_dwarf_text_get_function (walk->text, &scope->die, &place);
      sift_array_add (walk->names->places, &place);
      address->n_places++;
      id = scope != NULL ? scope->outer : SIFT_NONE;
      if (id != SIFT_NONE)
        sift_dwarf_text_get_call_site (walk->text, &scope->die, &place);
    }
  while (id != SIFT_NONE);
}

/* FALSE if it holds a target, but its split part is missing. */
static gboolean
walk_unit (Walk *walk, Dwarf_Die *unit_die, gboolean is_split)
{
  Hits hits = { .die = unit_die };
  Dwarf_Die tree = *unit_die;
  gboolean is_whole;

  g_ptr_array_set_size (walk->claimed, 0);
  g_array_set_size (walk->scopes, 0);
  for (Target *target; (target = next_hit (walk, &hits)) != NULL;)
    if (target->unit == NULL)
      {
        target->unit = walk->unit;
        g_ptr_array_add (walk->claimed, target);
      }

  is_whole = !is_split || walk->claimed->len == 0 || sift_dwarf_open_split_unit (walk->file, unit_die, &tree);

  /* The code of lambdas and of some methods is described inside other functions and types. Looking there
   * means reading the whole unit, so it is the second try. */
  walk->n_without_scope = walk->claimed->len;
  for (int attempt = 0; attempt < 2 && walk->n_without_scope > 0; attempt++)
    {
      walk->enters_everything = attempt > 0;
      walk_children (walk, &tree, SIFT_NONE, 0);
    }
  for (guint i = 0; i < walk->claimed->len; i++)
    add_places (walk, unit_die, walk->claimed->pdata[i]);
  return is_whole;
}

static Target *
make_targets (const SiftNames *names)
{
  guint32 n_targets = names->addresses->len;
  g_autofree guint32 *order = sift_new_indices (n_targets);
  g_autofree guint64 *addrs = g_new (guint64, n_targets + 1);
  Target *targets = g_new (Target, n_targets + 1);

  for (guint32 i = 0; i < n_targets; i++)
    addrs[i] = g_array_index (names->addresses, SiftNamedAddress, i).elf_addr;
  sift_sort_indices (order, n_targets, addrs);
  for (guint32 i = 0; i < n_targets; i++)
    targets[i] = (Target){ addrs[order[i]], order[i], NULL, SIFT_NONE };
  return targets;
}

SiftDwarfLack
sift_dwarf_find_places (Dwarf *dwarf, const SiftElf *file, const SiftElf *binary, SiftNames *names)
{
  g_autoptr (SiftDwarfText) text = sift_dwarf_text_new (names);
  g_autofree Target *targets = make_targets (names);
  g_autoptr (GPtrArray) claimed = g_ptr_array_new ();
  g_autoptr (GArray) scopes = sift_array_new (Scope);
  Walk walk = {
    file, binary, names, text, targets, names->addresses->len, .claimed = claimed, .scopes = scopes
  };
  SiftDwarfLack lack = SIFT_DWARF_LACKS_NOTHING;
  Dwarf_Die unit_die;
  guint8 type;
  int status;

  /* Asking each unit for its ranges is cheap, and works where .debug_aranges is missing, as with clang. */
  while ((status = dwarf_get_units (dwarf, walk.unit, &walk.unit, NULL, &type, &unit_die, NULL)) == 0)
    if ((type == DW_UT_compile || type == DW_UT_skeleton) &&
        !walk_unit (&walk, &unit_die, type == DW_UT_skeleton))
      lack = SIFT_DWARF_LACKS_SPLIT_UNITS;
  return status < 0 ? SIFT_DWARF_IS_DAMAGED : lack;
}
