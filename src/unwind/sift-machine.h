/* One frame's registers, and the stack bytes that a sample holds. It is all that unwinding may read. */

#pragma once

#include "unwind/sift-arch.h"
#include "util/sift-cursor.h"

typedef struct
{
  const SiftArch *arch;
  guint64 registers[SIFT_MAX_REGISTERS];
  guint64 known;          /* a bit for each register */
  gboolean sp_is_too_low; /* a frame record was followed, which need not be at the top of its frame */

  guint64 stack_addr; /* of the first byte */
  SiftCursor stack;
  gboolean ran_past_stack; /* a read wanted bytes from beyond its end */
} SiftMachine;

/* @regs has a u64 for each bit of @regs_mask. FALSE if the program counter or stack pointer is not among
 * them. */
gboolean sift_machine_init (SiftMachine *self,
                            const SiftArch *arch,
                            guint64 regs_mask,
                            SiftCursor regs,
                            SiftCursor stack);

static inline gboolean
sift_machine_get_register (const SiftMachine *self, guint64 number, guint64 *value)
{
  if (number >= SIFT_MAX_REGISTERS || !(self->known >> number & 1))
    return FALSE;
  *value = self->registers[number];
  return TRUE;
}

static inline gboolean
sift_machine_read_word (SiftMachine *self, guint64 addr, guint64 *value)
{
  SiftCursor at = self->stack;

  addr &= self->arch->word_mask;
  sift_cursor_consume (&at, addr - self->stack_addr);
  *value = self->arch->word_size == sizeof (guint64) ? sift_cursor_u64 (&at) : sift_cursor_u32 (&at);
  if (at.overrun && addr >= self->stack_addr)
    self->ran_past_stack = TRUE;
  return !at.overrun;
}
