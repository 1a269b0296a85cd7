#include "unwind/sift-expression.h"

#include <dwarf.h>

typedef struct
{
  guint64 values[16];
  guint depth;
  gboolean failed; /* stays set, like a cursor's overrun */
} Stack;

static void
push (Stack *stack, guint64 value)
{
  if (stack->depth < G_N_ELEMENTS (stack->values))
    stack->values[stack->depth++] = value;
  else
    stack->failed = TRUE;
}

static guint64
peek (Stack *stack, guint64 below_top)
{
  if (below_top < stack->depth)
    return stack->values[stack->depth - 1 - below_top];
  stack->failed = TRUE;
  return 0;
}

static guint64
pop (Stack *stack)
{
  guint64 value = peek (stack, 0);

  stack->depth -= stack->depth > 0;
  return value;
}

static void
push_register (Stack *stack, const SiftMachine *machine, guint64 number, guint64 offset)
{
  guint64 value = 0;

  stack->failed |= !sift_machine_get_register (machine, number, &value);
  push (stack, (value + offset) & machine->arch->word_mask);
}

static void
apply_binary (Stack *stack, guint atom)
{
  guint64 b = pop (stack);
  guint64 a = pop (stack);

  switch (atom)
    {
    // clang-format off
    case DW_OP_plus:  push (stack, a + b); break;
    case DW_OP_minus: push (stack, a - b); break;
    case DW_OP_mul:   push (stack, a * b); break;
    case DW_OP_and:   push (stack, a & b); break;
    case DW_OP_or:    push (stack, a | b); break;
    case DW_OP_xor:   push (stack, a ^ b); break;
    case DW_OP_shl:   push (stack, b < 64 ? a << b : 0); break;
    case DW_OP_shr:   push (stack, b < 64 ? a >> b : 0); break;
    case DW_OP_eq:    push (stack, a == b); break;
    case DW_OP_ne:    push (stack, a != b); break;
    case DW_OP_lt:    push (stack, (gint64) a < (gint64) b); break;
    case DW_OP_le:    push (stack, (gint64) a <= (gint64) b); break;
    case DW_OP_gt:    push (stack, (gint64) a > (gint64) b); break;
    case DW_OP_ge:    push (stack, (gint64) a >= (gint64) b); break;
    case DW_OP_swap:  push (stack, b); push (stack, a); break;
    default:          stack->failed = TRUE;
      // clang-format on
    }
}

static void
apply (Stack *stack, const Dwarf_Op *op, SiftMachine *machine, guint64 cfa)
{
  guint64 word;

  switch (op->atom)
    {
    case DW_OP_lit0 ... DW_OP_lit31:
      push (stack, op->atom - DW_OP_lit0);
      break;
    case DW_OP_const1u ... DW_OP_consts:
      push (stack, op->number);
      break;
    case DW_OP_breg0 ... DW_OP_breg31:
      push_register (stack, machine, op->atom - DW_OP_breg0, op->number);
      break;
    case DW_OP_bregx:
      push_register (stack, machine, op->number, op->number2);
      break;
    case DW_OP_call_frame_cfa:
      push (stack, cfa);
      break;
    case DW_OP_plus_uconst:
      push (stack, pop (stack) + op->number);
      break;
    case DW_OP_deref:
      stack->failed |= !sift_machine_read_word (machine, pop (stack), &word);
      push (stack, word);
      break;
    case DW_OP_neg:
      push (stack, -pop (stack));
      break;
    case DW_OP_not:
      push (stack, ~pop (stack));
      break;
    case DW_OP_dup:
    case DW_OP_over:
    case DW_OP_pick:
      push (stack, peek (stack, op->atom == DW_OP_pick ? op->number : op->atom == DW_OP_over));
      break;
    case DW_OP_drop:
      pop (stack);
      break;
    case DW_OP_nop:
    case DW_OP_stack_value:
      break;
    default:
      apply_binary (stack, op->atom);
    }
}

gboolean
sift_expression_evaluate (const Dwarf_Op *ops,
                          gsize n_ops,
                          SiftMachine *machine,
                          guint64 cfa,
                          guint64 *result)
{
  Stack stack = { 0 };

  for (gsize i = 0; i < n_ops && !stack.failed; i++)
    apply (&stack, &ops[i], machine, cfa);
  *result = pop (&stack) & machine->arch->word_mask;
  return !stack.failed;
}
