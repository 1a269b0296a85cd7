/* An instruction, reduced to where it leads and what it does to the stack.
 *
 * Other effects are left out. That is safe for the registers that unwinding needs, because a function that
 * changes one has to load it from its frame again before it returns. */

#pragma once

#include "unwind/sift-code.h"

typedef enum
{
  SIFT_FLOW_NEXT,
  SIFT_FLOW_CALL,
  SIFT_FLOW_BRANCH,   /* to the target or the next */
  SIFT_FLOW_JUMP,     /* to the target */
  SIFT_FLOW_RETURN,   /* or a tail call: the effects leave the return address in the program counter */
  SIFT_FLOW_DISPATCH, /* to a computed address */
  SIFT_FLOW_STOP,     /* it traps, or is not understood */
} SiftFlow;

typedef enum
{
  SIFT_EFFECT_SET,   /* reg = base + offset; unknown if base is SIFT_NO_REGISTER */
  SIFT_EFFECT_LOAD,  /* reg = *(base + offset) */
  SIFT_EFFECT_STORE, /* *(base + offset) = reg */
} SiftEffectKind;

typedef struct
{
  SiftEffectKind kind;
  guint reg;
  guint base;
  gint64 offset;
} SiftEffect;

typedef struct
{
  guint size;
  SiftFlow flow;
  guint64 target;              /* odd if it is Thumb code */
  gboolean may_begin_function; /* or pad the gap before one; only told for x86 */
  guint n_effects;
  SiftEffect effects[18]; /* in order */
} SiftInstruction;

/* These fill in a zeroed instruction. */
void sift_instruction_decode_x86 (SiftInstruction *self, const SiftCode *code, guint64 elf_addr);
void sift_instruction_decode_aarch64 (SiftInstruction *self, const SiftCode *code, guint64 elf_addr);
void sift_instruction_decode_arm (SiftInstruction *self, const SiftCode *code, guint64 elf_addr);
void sift_instruction_decode_thumb (SiftInstruction *self, const SiftCode *code, guint64 elf_addr);

static inline void
sift_instruction_add (SiftInstruction *self, SiftEffectKind kind, guint reg, guint base, gint64 offset)
{
  g_assert (self->n_effects < G_N_ELEMENTS (self->effects));
  self->effects[self->n_effects++] = (SiftEffect){ kind, reg, base, offset };
}

static inline void
sift_instruction_set (SiftInstruction *self, guint reg, guint base, gint64 offset)
{
  sift_instruction_add (self, SIFT_EFFECT_SET, reg, base, offset);
}

static inline void
sift_instruction_forget (SiftInstruction *self, guint reg)
{
  sift_instruction_set (self, reg, SIFT_NO_REGISTER, 0);
}

static inline void
sift_instruction_lead (SiftInstruction *self, SiftFlow flow, guint64 from, gint64 distance)
{
  self->flow = flow;
  self->target = from + (guint64) distance;
}

/* The size of the x86 instruction that @size @bytes start with, or 0 if its form is not understood. */
guint sift_instruction_measure_x86 (const guint8 *bytes, gsize size, gboolean is_64_bit);

/* The bits of @word from @high down to @low. */
static inline guint32
sift_bits (guint32 word, guint high, guint low)
{
  return word >> low & G_MAXUINT32 >> (31 - high + low);
}

static inline gint64
sift_signed_bits (guint32 word, guint high, guint low)
{
  return (gint64) sift_bits (word, high, low) - ((gint64) sift_bits (word, high, high) << (high - low + 1));
}
