#include "unwind/sift-rule.h"

#include <dwarf.h>

#include "unwind/sift-expression.h"

typedef enum
{
  FROM_CFA,        /* cfa + offset */
  FROM_REGISTER,   /* base + offset */
  FROM_EXPRESSION, /* ops */
} Origin;

/* How to work out one value. */
typedef struct
{
  gint64 offset;
  const Dwarf_Op *ops;
  guint32 n_ops;
  guint8 origin;
  guint8 base;
  guint8 is_address; /* the value is the word stored there */
  guint8 target;
} Recipe;

/* Only the first n_recipes are stored. Registers without one keep their value. */
struct _SiftRule
{
  SiftStep outcome;
  guint16 return_register;
  guint16 n_recipes;
  Recipe cfa;
  Recipe recipes[SIFT_MAX_REGISTERS];
};

/* libdw gives plain rules as short expressions too, in memory that does not last. */
static Recipe
make_recipe (const Dwarf_Op *ops, gsize n_ops, guint target)
{
  Recipe recipe = { .target = (guint8) target, .is_address = ops[n_ops - 1].atom != DW_OP_stack_value };
  gsize n_steps = n_ops - !recipe.is_address;

  if (n_ops == 1 && (ops[0].atom == DW_OP_regx || ops[0].atom == DW_OP_bregx))
    {
      recipe.origin = FROM_REGISTER;
      recipe.base = (guint8) MIN (ops[0].number, SIFT_MAX_REGISTERS);
      recipe.offset = ops[0].atom == DW_OP_bregx ? (gint64) ops[0].number2 : 0;
      recipe.is_address = FALSE;
    }
  else if (ops[0].atom == DW_OP_call_frame_cfa &&
           (n_steps == 1 || (n_steps == 2 && ops[1].atom == DW_OP_plus_uconst)))
    {
      recipe.origin = FROM_CFA;
      recipe.offset = n_steps == 2 ? (gint64) ops[1].number : 0;
    }
  else
    {
      recipe.origin = FROM_EXPRESSION;
      recipe.ops = ops;
      recipe.n_ops = (guint32) n_ops;
    }
  return recipe;
}

static gboolean
read_frame (SiftRule *rule, const SiftArch *arch, Dwarf_Frame *frame)
{
  bool is_signal_frame;
  int return_register = dwarf_frame_info (frame, NULL, NULL, &is_signal_frame);
  Dwarf_Op plain_ops[3];
  Dwarf_Op *ops;
  size_t n_ops;

  if (return_register < 0 || (guint) return_register >= arch->n_registers ||
      dwarf_frame_cfa (frame, &ops, &n_ops) != 0 || n_ops == 0)
    return FALSE;
  rule->outcome = is_signal_frame ? SIFT_STEP_INTERRUPTED : SIFT_STEP_RETURNED;
  rule->return_register = (guint16) return_register;
  rule->cfa = make_recipe (ops, n_ops, arch->sp);
  rule->cfa.is_address = FALSE;

  for (guint number = 0; number < arch->n_registers; number++)
    {
      if (dwarf_frame_register (frame, (int) number, plain_ops, &ops, &n_ops) != 0)
        return FALSE;
      /* Other "undefined" registers are kept: libdw says that of rbx wherever a function leaves it alone. */
      if (n_ops == 0 && number == rule->return_register && (ops != NULL || number == arch->pc))
        rule->outcome = SIFT_STEP_ENDED;
      if (n_ops > 0)
        {
          Recipe recipe = make_recipe (ops, n_ops, number);

          if (number != arch->sp || recipe.origin != FROM_CFA || recipe.offset != 0 || recipe.is_address)
            rule->recipes[rule->n_recipes++] = recipe;
        }
    }
  return TRUE;
}

static void
follow_frame_pointer (SiftRule *rule, const SiftArch *arch)
{
  gint64 word = arch->word_size;

  rule->outcome = SIFT_STEP_GUESSED;
  rule->return_register = (guint16) arch->pc;
  rule->cfa = (Recipe){ .origin = FROM_REGISTER, .base = (guint8) arch->fp, .offset = 2 * word };
  rule->recipes[0] =
      (Recipe){ .target = (guint8) arch->fp, .origin = FROM_CFA, .offset = -2 * word, .is_address = TRUE };
  rule->recipes[1] =
      (Recipe){ .target = (guint8) arch->pc, .origin = FROM_CFA, .offset = -word, .is_address = TRUE };
  rule->n_recipes = 2;
}

const SiftRule *
sift_rule_find (SiftInterner *store, const SiftArch *arch, SiftObject *object, guint64 file_offset)
{
  const SiftElf *binary = object != NULL ? sift_object_get_binary (object) : NULL;
  Dwarf_Frame *frame = NULL;
  SiftRule rule = { 0 };
  guint64 elf_addr;

  if (binary != NULL && binary->header.e_machine == arch->elf_machine &&
      sift_elf_offset_to_addr (binary, file_offset, &elf_addr))
    frame = sift_object_dup_frame (object, elf_addr);
  if (frame == NULL || !read_frame (&rule, arch, frame))
    follow_frame_pointer (&rule, arch);
  free (frame);

  return sift_interner_get (
      store,
      sift_interner_add (store, &rule, offsetof (SiftRule, recipes) + rule.n_recipes * sizeof (Recipe)),
      NULL);
}

static inline gboolean
follow (const Recipe *recipe, SiftMachine *machine, guint64 cfa, guint64 *value)
{
  if (recipe->origin == FROM_CFA)
    *value = cfa;
  else if (recipe->origin == FROM_REGISTER
               ? !sift_machine_get_register (machine, recipe->base, value)
               : !sift_expression_evaluate (recipe->ops, recipe->n_ops, machine, cfa, value))
    return FALSE;
  *value += (guint64) recipe->offset;
  if (!recipe->is_address)
    return TRUE;

  /* In an epilogue the tables still point at slots that were popped. The dump starts above them, but the
   * register has its caller's value again. */
  if (G_UNLIKELY (*value < machine->stack_addr) && recipe->target != machine->arch->pc)
    return sift_machine_get_register (machine, recipe->target, value);
  return sift_machine_read_word (machine, *value, value);
}

SiftStep
sift_rule_apply (const SiftRule *self, SiftMachine *machine)
{
  const SiftArch *arch = machine->arch;
  guint64 old_sp = machine->registers[arch->sp];
  guint64 old_pc = machine->registers[arch->pc];
  guint64 values[SIFT_MAX_REGISTERS];
  guint32 known = machine->known;
  guint64 cfa, sp, pc;

  machine->ran_past_stack = FALSE;
  if (self->outcome == SIFT_STEP_ENDED || !follow (&self->cfa, machine, 0, &cfa))
    return SIFT_STEP_ENDED;

  /* Every recipe reads this frame's registers, so none is written before all are known. */
  for (guint i = 0; i < self->n_recipes; i++)
    if (follow (&self->recipes[i], machine, cfa, &values[i]))
      known |= 1U << self->recipes[i].target;
    else
      {
        known &= ~(1U << self->recipes[i].target);
        values[i] = 0;
      }
  machine->registers[arch->sp] = cfa;
  for (guint i = 0; i < self->n_recipes; i++)
    machine->registers[self->recipes[i].target] = values[i];
  machine->known = known;

  /* What a frame pointer that was only guessed at points to says nothing about the size of the dump. */
  if (self->outcome == SIFT_STEP_GUESSED)
    machine->ran_past_stack = FALSE;
  if (!sift_machine_get_register (machine, self->return_register, &pc) ||
      !sift_machine_get_register (machine, arch->sp, &sp))
    return SIFT_STEP_ENDED;

  machine->ran_past_stack = FALSE;
  machine->registers[arch->pc] = pc;
  if (pc == 0 || (self->outcome != SIFT_STEP_INTERRUPTED && (sp < old_sp || (sp == old_sp && pc == old_pc))))
    return SIFT_STEP_ENDED;
  return self->outcome;
}
