#include "unwind/sift-rule.h"

#include "unwind/sift-cfi.h"
#include "unwind/sift-exidx.h"
#include "unwind/sift-expression.h"
#include "unwind/sift-scan.h"
#include "unwind/sift-signal-frame.h"

/* A frame pointer that is further than this from the stack pointer is something else. */
#define MAX_FRAME_SIZE ((guint64) 1 << 20)

/* Where a rule is wanted. */
typedef struct
{
  SiftObject *object;
  SiftCode code;
  gboolean is_caller;
  guint64 elf_addr; /* inside the instruction that is under way */
  guint64 next;     /* the instruction that runs next; odd if it is Thumb code */
} Place;

static gboolean
scan (SiftRule *rule, const Place *place, SiftScanStart start)
{
  SiftScan result = sift_scan_to_return (&place->code, place->next, start, &rule->recipes);

  rule->may_be_interpreter = (guint8) result.has_dispatched;
  rule->has_caller_in_lr = (guint16) result.links_frame_later;
  return result.has_returned;
}

static const SiftRecipe *
find_recipe (const SiftRecipes *recipes, guint target)
{
  for (guint i = 0; i < recipes->count; i++)
    if (recipes->items[i].target == target)
      return &recipes->items[i];
  return NULL;
}

/* Replaces the recipes of the tables where those are known to go wrong, and the code tells better. */
static gboolean
correct_tables (SiftRule *rule, const Place *place)
{
  const SiftArch *arch = place->code.arch;
  const SiftRecipe *saved_lr;

  if (arch->id == SIFT_ARCH_X86_64)
    return FALSE;
  /* glibc's string functions push and pop without saying so. */
  if (arch->id == SIFT_ARCH_I386)
    return !place->is_caller && scan (rule, place, SIFT_SCAN_TO_EXIT);
  /* Its lazy binder on AArch64 leaves out what the PLT pushed, so the link register lies above the frame. */
  saved_lr = find_recipe (&rule->recipes, arch->lr);
  if (saved_lr != NULL && saved_lr->origin == SIFT_FROM_CFA && saved_lr->offset >= 0)
    return scan (rule, place, place->is_caller ? SIFT_SCAN_FROM_CALL : SIFT_SCAN_FROM_ANYWHERE);
  /* clang's may hold only from the end of the prologue to the start of the epilogue. All through
   * the prologue they tell of no frame. */
  return !place->is_caller &&
         scan (rule, place, saved_lr == NULL ? SIFT_SCAN_FROM_ANYWHERE : SIFT_SCAN_FROM_EDGE);
}

/* `perf inject --jit` makes a file of each generated function, which is also that file's entry point. */
static gboolean
is_injected (const Place *place)
{
  const char *path = place->code.elf->recorded_path;

  return path != NULL && sift_path_is_injected (path);
}

/* Go keeps no registers across calls, so on x86 the size of a frame is all there is to know. */
static gboolean
read_go_frame (const SiftGoFrame *frame, const SiftArch *arch, SiftRecipes *recipes)
{
  if (arch->lr != SIFT_NO_REGISTER || frame->frame_size < 0)
    return FALSE;
  recipes->return_register = arch->pc;
  recipes->cfa = sift_recipe_make (arch->sp, arch->sp, frame->frame_size + arch->word_size, FALSE);
  recipes->items[0] = sift_recipe_make (arch->pc, arch->sp, frame->frame_size, TRUE);
  recipes->count = 1;
  return TRUE;
}

static SiftRuleKind
choose (SiftRule *rule, const Place *place)
{
  const SiftArch *arch = place->code.arch;
  SiftCfi cfi = sift_cfi_read (place->object, arch, place->elf_addr, &rule->recipes);
  gboolean has_lr = arch->lr != SIFT_NO_REGISTER;
  SiftGoFrame go;
  gboolean is_go = sift_go_table_find (sift_object_get_go_table (place->object), place->elf_addr, &go);

  /* In Go and on both ARMs, a trampoline's tables leave out registers, or are those of the function before
   * it. */
  if ((cfi == SIFT_CFI_NONE || has_lr || is_go) &&
      sift_signal_frame_is_trampoline (&place->code, place->next & arch->pc_mask))
    return SIFT_RULE_TRAMPOLINE;
  /* Go's DWARF tells neither of these, and leads on to whatever lies on the stack. */
  if (is_go && (go.is_root || go.switches_stacks))
    return go.is_root ? SIFT_RULE_ROOT : SIFT_RULE_OTHER_STACK;
  if (is_go && cfi == SIFT_CFI_NONE && read_go_frame (&go, arch, &rule->recipes))
    return SIFT_RULE_EXACT;
  if (place->is_caller && sift_scan_ends_context (&place->code, place->next))
    return SIFT_RULE_ROOT;
  if (cfi == SIFT_CFI_ROOT || cfi == SIFT_CFI_SIGNAL_FRAME)
    return cfi == SIFT_CFI_ROOT ? SIFT_RULE_ROOT : SIFT_RULE_SIGNAL_TABLE;
  if (cfi == SIFT_CFI_CALLED)
    return correct_tables (rule, place) ? SIFT_RULE_INFERRED : SIFT_RULE_EXACT;

  if (place->is_caller && sift_exidx_read (&place->code, place->elf_addr, &rule->recipes))
    return SIFT_RULE_EXACT;
  /* Generated code has its own ways to call and return, but keeps a frame pointer. */
  if (is_injected (place))
    {
      rule->may_be_interpreter = TRUE;
      return SIFT_RULE_NONE;
    }
  if (rule->is_at_start)
    return SIFT_RULE_ROOT;
  if (scan (rule, place, place->is_caller ? SIFT_SCAN_FROM_CALL : SIFT_SCAN_FROM_ANYWHERE) ||
      sift_exidx_read (&place->code, place->elf_addr, &rule->recipes))
    return SIFT_RULE_INFERRED;
  return SIFT_RULE_NONE;
}

static gboolean
returns_through_lr (const SiftRecipes *recipes, const SiftArch *arch)
{
  const SiftRecipe *recipe = find_recipe (recipes, recipes->return_register);

  if (recipe == NULL)
    return recipes->return_register == arch->lr;
  return recipe->origin == SIFT_FROM_REGISTER && recipe->base == arch->lr && !recipe->is_address;
}

static void
make_rule (SiftRule *rule, Place *place, SiftInterner *store)
{
  const SiftArch *arch = place->code.arch;

  place->next = place->elf_addr + (place->is_caller ? 1 : 0);
  if (arch->id == SIFT_ARCH_ARM)
    place->next |=
        place->next & 2 || sift_code_is_thumb (&place->code, store, place->next - (place->is_caller ? 4 : 0));

  rule->is_at_start = !is_injected (place) && sift_scan_is_at_start (&place->code, place->next);
  rule->is_in_exec = !place->is_caller && sift_scan_follows_exec (&place->code, place->next);
  rule->kind = (guint8) choose (rule, place);
  if (rule->kind == SIFT_RULE_EXACT || rule->kind == SIFT_RULE_INFERRED)
    rule->has_caller_in_lr |= (guint16) returns_through_lr (&rule->recipes, arch);
  else if (rule->kind != SIFT_RULE_SIGNAL_TABLE)
    memset (&rule->recipes, 0, offsetof (SiftRecipes, items));

  /* Both the parent and the new thread go on from there. */
  if (rule->kind == SIFT_RULE_INFERRED && sift_scan_follows_clone (&place->code, place->next))
    rule->is_at_start = TRUE;

  rule->is_planted =
      place->is_caller && (rule->kind == SIFT_RULE_SIGNAL_TABLE || rule->kind == SIFT_RULE_TRAMPOLINE ||
                           sift_scan_ends_context (&place->code, place->next));
  if (place->is_caller && !rule->is_planted)
    rule->can_be_returned_to = (guint8) sift_scan_follows_call (&place->code, place->next);
}

const SiftRule *
sift_rule_find (SiftInterner *store, const SiftArch *arch, SiftObject *object, guint64 file_offset)
{
  const SiftElf *binary = object != NULL ? sift_object_get_binary (object) : NULL;
  Place place = { object, { arch, binary }, (file_offset & SIFT_OFFSET_IS_OF_CALLER) != 0 };
  SiftRule rule = { .kind = SIFT_RULE_NO_CODE, .can_be_returned_to = TRUE };

  if (binary != NULL && binary->header.e_machine == arch->elf_machine &&
      sift_elf_offset_to_addr (binary, file_offset & ~SIFT_OFFSET_IS_OF_CALLER, &place.elf_addr))
    make_rule (&rule, &place, store);

  return sift_interner_get (
      store,
      sift_interner_add (store, &rule,
                         offsetof (SiftRule, recipes.items) + rule.recipes.count * sizeof (SiftRecipe)),
      NULL);
}

static inline gboolean
follow (const SiftRecipe *recipe, SiftMachine *machine, guint64 cfa, guint64 *value)
{
  if (recipe->origin == SIFT_FROM_CFA)
    *value = cfa;
  else if (recipe->origin == SIFT_FROM_REGISTER
               ? !sift_machine_get_register (machine, recipe->base, value)
               : !sift_expression_evaluate (recipe->ops, recipe->n_ops, machine, cfa, value))
    return FALSE;
  *value = (*value + (guint64) recipe->offset) & machine->arch->word_mask;
  if (!recipe->is_address)
    return TRUE;

  /* In an epilogue the tables still point at slots that were popped. The dump starts above them, but the
   * register has its caller's value again. */
  if (G_UNLIKELY (*value < machine->stack_addr) && recipe->target != machine->arch->pc)
    return sift_machine_get_register (machine, recipe->target, value);
  return sift_machine_read_word (machine, *value, value);
}

/* The frame pointer points at where its old value is saved, and the recipes say how far up that is. */
static gboolean
recover_sp (const SiftRecipes *recipes, SiftMachine *machine)
{
  const SiftArch *arch = machine->arch;
  const SiftRecipe *saved = find_recipe (recipes, arch->fp);
  guint64 fp;

  machine->sp_is_too_low = FALSE;
  if (recipes->cfa.base != arch->sp)
    return TRUE;
  if (saved == NULL || !saved->is_address || !sift_machine_get_register (machine, arch->fp, &fp))
    return FALSE;
  fp -= (guint64) (saved->offset + (saved->origin == SIFT_FROM_CFA ? recipes->cfa.offset : 0));
  if (fp < machine->registers[arch->sp])
    return FALSE;
  machine->registers[arch->sp] = fp;
  return TRUE;
}

static inline SiftStep
apply_recipes (const SiftRecipes *recipes, SiftMachine *machine, gboolean is_signal_frame)
{
  const SiftArch *arch = machine->arch;
  guint64 old_sp = machine->registers[arch->sp];
  guint64 old_pc = machine->registers[arch->pc];
  guint64 values[SIFT_MAX_REGISTERS];
  guint64 known = machine->known;
  guint64 cfa, sp, pc;

  if ((G_UNLIKELY (machine->sp_is_too_low) && !recover_sp (recipes, machine)) ||
      !follow (&recipes->cfa, machine, 0, &cfa))
    return SIFT_STEP_FAILED;

  /* Every recipe reads this frame's registers, so none is written before all are known. */
  for (guint i = 0; i < recipes->count; i++)
    if (follow (&recipes->items[i], machine, cfa, &values[i]))
      known |= (guint64) 1 << recipes->items[i].target;
    else
      {
        known &= ~((guint64) 1 << recipes->items[i].target);
        values[i] = 0;
      }
  machine->registers[arch->sp] = cfa;
  for (guint i = 0; i < recipes->count; i++)
    machine->registers[recipes->items[i].target] = values[i];
  machine->known = known;

  if (!sift_machine_get_register (machine, recipes->return_register, &pc) ||
      !sift_machine_get_register (machine, arch->sp, &sp))
    return SIFT_STEP_FAILED;
  machine->registers[arch->pc] = pc;
  if (is_signal_frame)
    return SIFT_STEP_INTERRUPTED;

  /* The call overwrote the caller's own link register. */
  machine->known &= ~((guint64) 1 << arch->lr);
  if (pc == 0)
    return SIFT_STEP_ENDED;
  return sp < old_sp || (sp == old_sp && pc == old_pc) ? SIFT_STEP_FAILED : SIFT_STEP_RETURNED;
}

SiftStep
sift_rule_apply (const SiftRule *self, SiftMachine *machine)
{
  machine->ran_past_stack = FALSE;
  if (G_LIKELY (self->kind <= SIFT_RULE_SIGNAL_TABLE) || self->kind == SIFT_RULE_INFERRED)
    return apply_recipes (&self->recipes, machine, self->kind == SIFT_RULE_SIGNAL_TABLE);
  if (self->kind == SIFT_RULE_TRAMPOLINE && sift_signal_frame_leave (machine))
    return SIFT_STEP_INTERRUPTED;
  return self->kind == SIFT_RULE_ROOT ? SIFT_STEP_ENDED : SIFT_STEP_FAILED;
}

SiftStep
sift_rule_follow_frame_pointer (SiftMachine *machine)
{
  const SiftArch *arch = machine->arch;
  guint64 *registers = machine->registers;
  guint64 fp;

  machine->ran_past_stack = FALSE;
  if (!sift_machine_get_register (machine, arch->fp, &fp) || fp - registers[arch->sp] > MAX_FRAME_SIZE ||
      fp % arch->word_size != 0 || !sift_machine_read_word (machine, fp, &registers[arch->fp]) ||
      !sift_machine_read_word (machine, fp + arch->word_size, &registers[arch->pc]))
    return SIFT_STEP_FAILED;

  registers[arch->sp] = fp + 2 * (guint64) arch->word_size;
  machine->known &= ~((guint64) 1 << arch->lr);
  machine->sp_is_too_low = arch->id == SIFT_ARCH_AARCH64;
  return registers[arch->pc] != 0 ? SIFT_STEP_RETURNED : SIFT_STEP_ENDED;
}
