#include "unwind/sift-machine.h"

gboolean
sift_machine_init (SiftMachine *self,
                   const SiftArch *arch,
                   guint64 regs_mask,
                   SiftCursor regs,
                   SiftCursor stack)
{
  guint64 pc;

  self->arch = arch;
  self->known = 0;
  self->sp_is_too_low = FALSE;
  self->stack = stack;
  self->ran_past_stack = FALSE;
  for (; regs_mask != 0; regs_mask &= regs_mask - 1)
    {
      guint number_plus_one = arch->from_perf[__builtin_ctzll (regs_mask)];
      guint64 value = sift_cursor_u64 (&regs);

      if (number_plus_one != 0)
        {
          self->registers[number_plus_one - 1] = value & arch->word_mask;
          self->known |= (guint64) 1 << (number_plus_one - 1);
        }
    }
  return sift_machine_get_register (self, arch->pc, &pc) &&
         sift_machine_get_register (self, arch->sp, &self->stack_addr);
}
