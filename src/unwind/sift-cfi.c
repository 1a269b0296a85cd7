#include "unwind/sift-cfi.h"

#include <dwarf.h>

/* libdw gives plain rules as short expressions too, in memory that does not last. */
static SiftRecipe
make_recipe (const Dwarf_Op *ops, gsize n_ops, guint target)
{
  SiftRecipe recipe = { .target = (guint8) target, .is_address = ops[n_ops - 1].atom != DW_OP_stack_value };
  gsize n_steps = n_ops - !recipe.is_address;

  if (n_ops == 1 && (ops[0].atom == DW_OP_regx || ops[0].atom == DW_OP_bregx))
    {
      recipe.origin = SIFT_FROM_REGISTER;
      recipe.base = (guint8) MIN (ops[0].number, SIFT_MAX_REGISTERS);
      recipe.offset = ops[0].atom == DW_OP_bregx ? (gint64) ops[0].number2 : 0;
      recipe.is_address = FALSE;
    }
  else if (ops[0].atom == DW_OP_call_frame_cfa &&
           (n_steps == 1 || (n_steps == 2 && ops[1].atom == DW_OP_plus_uconst)))
    {
      recipe.origin = SIFT_FROM_CFA;
      recipe.offset = n_steps == 2 ? (gint64) ops[1].number : 0;
    }
  else
    {
      recipe.origin = SIFT_FROM_EXPRESSION;
      recipe.ops = ops;
      recipe.n_ops = (guint32) n_ops;
    }
  return recipe;
}

static SiftCfi
read_frame (Dwarf_Frame *frame, const SiftArch *arch, SiftRecipes *recipes)
{
  bool is_signal_frame;
  int return_register = dwarf_frame_info (frame, NULL, NULL, &is_signal_frame);
  Dwarf_Op plain_ops[3];
  Dwarf_Op *ops;
  size_t n_ops;

  if (return_register < 0 || (guint) return_register >= arch->n_registers ||
      dwarf_frame_cfa (frame, &ops, &n_ops) != 0 || n_ops == 0)
    return SIFT_CFI_NONE;
  recipes->return_register = (guint32) return_register;
  recipes->cfa = make_recipe (ops, n_ops, arch->sp);
  recipes->cfa.is_address = FALSE;
  recipes->count = 0;

  for (guint number = 0; number < arch->n_registers; number++)
    {
      if (dwarf_frame_register (frame, (int) number, plain_ops, &ops, &n_ops) != 0)
        return SIFT_CFI_NONE;
      /* Other "undefined" registers are kept: libdw says that of rbx wherever a function leaves it alone. */
      if (n_ops == 0 && number == recipes->return_register && (ops != NULL || number == arch->pc))
        return SIFT_CFI_ROOT;
      if (n_ops > 0)
        {
          SiftRecipe recipe = make_recipe (ops, n_ops, number);

          if (number != arch->sp || recipe.origin != SIFT_FROM_CFA || recipe.offset != 0 || recipe.is_address)
            recipes->items[recipes->count++] = recipe;
        }
    }
  return is_signal_frame ? SIFT_CFI_SIGNAL_FRAME : SIFT_CFI_CALLED;
}

SiftCfi
sift_cfi_read (SiftObject *object, const SiftArch *arch, guint64 elf_addr, SiftRecipes *recipes)
{
  Dwarf_Frame *frame = sift_object_dup_frame (object, elf_addr);
  SiftCfi result = frame != NULL ? read_frame (frame, arch, recipes) : SIFT_CFI_NONE;

  free (frame);
  return result;
}
