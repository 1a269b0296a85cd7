/* The two instruction sets of 32-bit ARM. A conditional instruction other than a branch counts as executed:
 * one that touches the stack is part of an epilogue, and that is as good a way out as any. */

#include "unwind/sift-instruction.h"

enum
{
  IP = 12,
  SP = 13,
  LR = 14,
  PC = 15,
};

#define ALWAYS 0xe
#define BIT(word, number) sift_bits (word, number, number)

static gint64
with_sign (gboolean is_up, guint32 value)
{
  return is_up ? (gint64) value : -(gint64) value;
}

static guint32
rotate_right (guint32 value, guint count)
{
  return value >> count | value << (-count & 31);
}

static void
return_through (SiftInstruction *self, guint reg)
{
  sift_instruction_set (self, PC, reg, 0);
  self->flow = SIFT_FLOW_RETURN;
}

static void
jump_through (SiftInstruction *self, guint reg)
{
  /* Linkers' veneers and the lazy binder go on through ip. */
  if (reg == LR || reg == IP)
    return_through (self, LR);
  else
    self->flow = SIFT_FLOW_DISPATCH;
}

static void
transfer (SiftInstruction *self, gboolean is_load, guint reg, guint base, gint64 offset)
{
  sift_instruction_add (self, is_load ? SIFT_EFFECT_LOAD : SIFT_EFFECT_STORE, reg, base, offset);
  if (is_load && reg == PC)
    self->flow = base == SP || base == 11 ? SIFT_FLOW_RETURN : SIFT_FLOW_DISPATCH;
}

/* The flags are at the same bits in both sets: 24 indexes before, 23 upwards, 21 writes back, 20 loads. */
static void
decode_multiple (SiftInstruction *self, guint32 word)
{
  guint base = sift_bits (word, 19, 16);
  gint64 size = 4 * (gint64) __builtin_popcount (word & 0xffff);
  gint64 lowest = (BIT (word, 23) ? 0 : -size) + (BIT (word, 24) == BIT (word, 23) ? 4 : 0);

  /* The base goes last, in case it is loaded itself. */
  for (guint i = 1; i <= 16; i++)
    {
      guint reg = (base + i) % 16;

      if (BIT (word, reg))
        transfer (self, (gboolean) BIT (word, 20), reg, base,
                  lowest + 4 * (gint64) __builtin_popcount (word & ((1U << reg) - 1)));
    }
  if (BIT (word, 21))
    sift_instruction_set (self, base, base, BIT (word, 23) ? size : -size);
}

/* vpush and vpop, which are the same in both sets. */
static void
decode_coprocessor (SiftInstruction *self, guint32 word)
{
  if ((word & 0x0e2f0000) == 0x0c2d0000)
    sift_instruction_set (self, SP, SP, with_sign ((gboolean) BIT (word, 23), 4 * (word & 0xff)));
}

static void
decode_arm_transfer (SiftInstruction *self, guint32 word, gboolean is_load, guint n_words, guint32 distance)
{
  guint base = sift_bits (word, 19, 16);
  gint64 offset = with_sign ((gboolean) BIT (word, 23), distance);

  for (guint i = 0; i < n_words; i++)
    transfer (self, is_load, (sift_bits (word, 15, 12) + i) % 16, base,
              (BIT (word, 24) ? offset : 0) + 4 * (gint64) i);
  if (!BIT (word, 24) || BIT (word, 21))
    sift_instruction_set (self, base, base, offset);
}

static void
decode_arm_arithmetic (SiftInstruction *self, guint32 word)
{
  guint operation = sift_bits (word, 24, 21);
  guint reg = sift_bits (word, 15, 12);
  gboolean is_move = (word & 0x0fef0ff0) == 0x01a00000;

  /* Comparisons, and the odd instructions that share their codes; then multiplications and short loads. */
  if (operation >> 2 == 2 || (word & 0x02000090) == 0x90)
    return;
  /* "add pc, pc, rN" jumps into the code that follows, which is as good from its start. */
  if (reg == PC && operation == 4 && sift_bits (word, 19, 16) == PC)
    return;
  if (reg == PC)
    jump_through (self, is_move ? word & 15 : PC);
  else if (is_move)
    sift_instruction_set (self, reg, word & 15, 0);
  else if (BIT (word, 25) && (operation == 2 || operation == 4))
    sift_instruction_set (
        self, reg, sift_bits (word, 19, 16),
        with_sign (operation == 4, rotate_right (word & 0xff, 2 * sift_bits (word, 11, 8))));
  else
    sift_instruction_forget (self, reg);
}

/* After "popeq {r4, lr}", only the path on which "beq" is taken has popped. */
static gboolean
follows_conditional_pop (const SiftCode *code, guint64 elf_addr, guint condition)
{
  SiftCursor bytes = sift_code_read (code, elf_addr - 4);
  guint32 before = sift_cursor_u32 (&bytes);

  return before >> 28 == condition &&
         ((before & 0x0fff0000) == 0x08bd0000 || (before & 0x0fff0000) == 0x049d0000);
}

void
sift_instruction_decode_arm (SiftInstruction *self, const SiftCode *code, guint64 elf_addr)
{
  SiftCursor bytes = sift_code_read (code, elf_addr);
  guint32 word = sift_cursor_u32 (&bytes);
  guint condition = word >> 28;

  self->size = 4;
  if (word == 0 || (word & 0x0ff000f0) == 0x07f000f0) /* udf */
    self->flow = SIFT_FLOW_STOP;
  else if (condition > ALWAYS)
    self->flow = word >> 25 == 0x7d ? SIFT_FLOW_CALL : SIFT_FLOW_NEXT;
  else if (sift_bits (word, 27, 24) == 0xb || (word & 0x0ffffff0) == 0x012fff30) /* bl, blx */
    self->flow = SIFT_FLOW_CALL;
  else if (sift_bits (word, 27, 24) == 0xa)
    sift_instruction_lead (self,
                           condition == ALWAYS || follows_conditional_pop (code, elf_addr, condition)
                               ? SIFT_FLOW_JUMP
                               : SIFT_FLOW_BRANCH,
                           elf_addr + 8, 4 * sift_signed_bits (word, 23, 0));
  else if ((word & 0x0ffffff0) == 0x012fff10) /* bx */
    jump_through (self, word & 15);
  else if ((word & 0xffdff000) == 0xe59cf000) /* ldr pc, [ip, #n] ends a PLT stub */
    return_through (self, LR);
  else if ((word & 0xfffff000) == 0xe5bef000) /* ldr pc, [lr, #n]! ends its header, which has pushed lr */
    {
      transfer (self, TRUE, PC, SP, 0);
      sift_instruction_set (self, SP, SP, 4);
    }
  else if (sift_bits (word, 27, 25) == 4)
    decode_multiple (self, word);
  else if (sift_bits (word, 27, 25) == 2)
    decode_arm_transfer (self, word, (gboolean) BIT (word, 20), !BIT (word, 22), word & 0xfff);
  else if ((word & 0x0e50f010) == 0x0610f000) /* ldr pc, [rN, rM] */
    self->flow = SIFT_FLOW_DISPATCH;
  else if ((word & 0x0e5000d0) == 0x004000d0) /* ldrd, strd */
    decode_arm_transfer (self, word, !BIT (word, 5), 2, sift_bits (word, 11, 8) << 4 | (word & 15));
  else if (sift_bits (word, 27, 26) == 0)
    decode_arm_arithmetic (self, word);
  else
    decode_coprocessor (self, word);

  if (self->flow == SIFT_FLOW_DISPATCH && condition != ALWAYS)
    self->flow = SIFT_FLOW_NEXT;
}

/* @pc is what the instruction reads from that register, with the Thumb bit. */
static void
decode_narrow (SiftInstruction *self, guint32 half, guint64 pc)
{
  guint low = sift_bits (half, 10, 8);
  guint high = BIT (half, 7) << 3 | (half & 7);
  guint source = sift_bits (half, 6, 3);

  if (half == 0 || half >> 8 == 0xde || half >> 8 == 0xbe) /* udf, bkpt */
    self->flow = SIFT_FLOW_STOP;
  else if (half >> 9 == 0x5a) /* push */
    decode_multiple (self, 0x092d0000 | BIT (half, 8) << LR | (half & 0xff));
  else if (half >> 9 == 0x5e) /* pop */
    decode_multiple (self, 0x08bd0000 | BIT (half, 8) << PC | (half & 0xff));
  else if (half >> 8 == 0xb0)
    sift_instruction_set (self, SP, SP, with_sign (!BIT (half, 7), 4 * (half & 0x7f)));
  else if (half >> 11 == 0x15)
    sift_instruction_set (self, low, SP, 4 * (gint64) (half & 0xff));
  else if (half >> 12 == 3) /* adds, subs */
    sift_instruction_set (self, low, low, with_sign (!BIT (half, 11), half & 0xff));
  else if (half >> 10 == 7)
    sift_instruction_set (self, half & 7, source & 7, with_sign (!BIT (half, 9), sift_bits (half, 8, 6)));
  else if (half >> 12 == 9)
    transfer (self, (gboolean) BIT (half, 11), low, SP, 4 * (gint64) (half & 0xff));
  else if (half == 0x4778) /* bx pc */
    sift_instruction_lead (self, SIFT_FLOW_JUMP, pc & ~(guint64) 3, 0);
  else if (half >> 7 == 0x8f)
    self->flow = SIFT_FLOW_CALL;
  else if (half >> 7 == 0x8e || (half >> 8 == 0x46 && high == PC && source >= IP))
    jump_through (self, source);
  else if (half >> 8 == 0x46 && high == PC) /* into the code that follows, as in libgcc's division */
    self->flow = SIFT_FLOW_NEXT;
  else if (half >> 8 == 0x46)
    sift_instruction_set (self, high, source, 0);
  else if (half >> 8 == 0x44 && high == PC)
    self->flow = SIFT_FLOW_DISPATCH;
  else if (half >> 8 == 0x44)
    sift_instruction_forget (self, high);
  else if ((half & 0xf500) == 0xb100) /* cbz, cbnz */
    sift_instruction_lead (self, SIFT_FLOW_BRANCH, pc, BIT (half, 9) << 6 | sift_bits (half, 7, 3) << 1);
  else if (half >> 12 == 0xd && half >> 8 != 0xdf)
    sift_instruction_lead (self, SIFT_FLOW_BRANCH, pc, 2 * sift_signed_bits (half, 7, 0));
  else if (half >> 11 == 0x1c)
    sift_instruction_lead (self, SIFT_FLOW_JUMP, pc, 2 * sift_signed_bits (half, 10, 0));
}

static void
decode_wide_branch (SiftInstruction *self, guint32 word, guint64 pc)
{
  guint32 sign = BIT (word, 26);
  guint32 far = sign << 23 | !(BIT (word, 13) ^ sign) << 22 | !(BIT (word, 11) ^ sign) << 21 |
                sift_bits (word, 25, 16) << 11 | (word & 0x7ff);
  guint32 near = sign << 19 | BIT (word, 11) << 18 | BIT (word, 13) << 17 | sift_bits (word, 21, 16) << 11 |
                 (word & 0x7ff);

  if (BIT (word, 14))
    self->flow = SIFT_FLOW_CALL;
  else if (BIT (word, 12))
    sift_instruction_lead (self, SIFT_FLOW_JUMP, pc, 2 * sift_signed_bits (far, 23, 0));
  else if (sift_bits (word, 25, 22) < ALWAYS)
    sift_instruction_lead (self, SIFT_FLOW_BRANCH, pc, 2 * sift_signed_bits (near, 19, 0));
  else if (word >> 20 == 0xf7f) /* udf */
    self->flow = SIFT_FLOW_STOP;
}

static void
decode_wide_arithmetic (SiftInstruction *self, guint32 word)
{
  guint32 number = BIT (word, 26) << 11 | sift_bits (word, 14, 12) << 8 | (word & 0xff);
  guint reg = sift_bits (word, 11, 8);
  guint base = sift_bits (word, 19, 16);

  /* A result for pc only sets the flags. Constants that repeat a byte are too large for a frame. */
  if (reg == PC)
    return;
  if ((word & 0xfbf08000) == 0xf2000000 || (word & 0xfbf08000) == 0xf2a00000) /* addw, subw */
    sift_instruction_set (self, reg, base, with_sign (!BIT (word, 23), number));
  else if (((word & 0xfbe08000) == 0xf1000000 || (word & 0xfbe08000) == 0xf1a00000) &&
           (number < 0x100 || number >= 0x400))
    sift_instruction_set (
        self, reg, base,
        with_sign (!BIT (word, 23),
                   number < 0x100 ? number : rotate_right (0x80 | (number & 0x7f), number >> 7)));
  else if ((word & 0xffeff0f0) == 0xea4f0000)
    sift_instruction_set (self, reg, word & 15, 0);
  else
    sift_instruction_forget (self, reg);
}

/* A table of distances follows. Any case of a switch leads to a return as well as another. */
static void
decode_table_branch (SiftInstruction *self, guint32 word, SiftCursor table, guint64 pc)
{
  if (sift_bits (word, 19, 16) != PC)
    self->flow = SIFT_FLOW_DISPATCH;
  else
    sift_instruction_lead (self, SIFT_FLOW_JUMP, pc,
                           2 * (gint64) (BIT (word, 4) ? sift_cursor_u16 (&table) : sift_cursor_u8 (&table)));
}

static void
decode_wide (SiftInstruction *self, guint32 word, SiftCursor rest, guint64 pc)
{
  gboolean is_load = (gboolean) BIT (word, 20);
  guint base = sift_bits (word, 19, 16);
  guint reg = sift_bits (word, 15, 12);
  gint64 offset;

  if ((word & 0xf8008000) == 0xf0008000)
    decode_wide_branch (self, word, pc);
  else if (word >> 27 == 0x1e || word >> 25 == 0x75)
    decode_wide_arithmetic (self, word);
  else if ((word & 0xfe400000) == 0xe8000000)
    decode_multiple (self, word);
  else if ((word & 0xfff0ffe0) == 0xe8d0f000)
    decode_table_branch (self, word, rest, pc);
  else if ((word & 0xfe400000) == 0xe8400000 && (BIT (word, 24) || BIT (word, 21))) /* ldrd, strd */
    {
      offset = with_sign ((gboolean) BIT (word, 23), 4 * (word & 0xff));
      transfer (self, is_load, reg, base, BIT (word, 24) ? offset : 0);
      transfer (self, is_load, sift_bits (word, 11, 8), base, (BIT (word, 24) ? offset : 0) + 4);
      if (BIT (word, 21))
        sift_instruction_set (self, base, base, offset);
    }
  else if ((word & 0xffe00000) == 0xf8c00000) /* ldr, str */
    transfer (self, is_load, reg, base, word & 0xfff);
  else if ((word & 0xffe00800) == 0xf8400800 && base != PC) /* with indexing */
    {
      offset = with_sign ((gboolean) BIT (word, 9), word & 0xff);
      transfer (self, is_load, reg, base, BIT (word, 10) ? offset : 0);
      if (BIT (word, 8))
        sift_instruction_set (self, base, base, offset);
    }
  else if ((word & 0xfff0f000) == 0xf850f000) /* other loads of pc */
    self->flow = SIFT_FLOW_DISPATCH;
  else
    decode_coprocessor (self, word);
}

void
sift_instruction_decode_thumb (SiftInstruction *self, const SiftCode *code, guint64 elf_addr)
{
  SiftCursor bytes = sift_code_read (code, elf_addr);
  guint32 half = sift_cursor_u16 (&bytes);
  guint32 second;

  self->size = half >> 11 >= 0x1d ? 4 : 2;
  if (self->size == 2)
    {
      decode_narrow (self, half, elf_addr + 5);
      return;
    }
  second = sift_cursor_u16 (&bytes);
  decode_wide (self, half << 16 | second, bytes, elf_addr + 5);
}
