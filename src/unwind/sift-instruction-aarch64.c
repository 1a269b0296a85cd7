#include "unwind/sift-instruction.h"

enum
{
  LR = 30,
  SP = 31, /* as a base; as data it is zero */
  PC = 32,
};

/* stp x16, x30, [sp, #-16]! */
#define PLT_HEADER_PUSH "\xf0\x7b\xbf\xa9"

static void
decode_register_branch (SiftInstruction *self, const SiftCode *code, guint64 elf_addr, guint32 word)
{
  guint operation = sift_bits (word, 23, 21);
  guint reg = sift_bits (word, 9, 5);

  if (operation == 1)
    self->flow = SIFT_FLOW_CALL;
  else if (operation == 2 || (operation == 0 && (reg == 16 || reg == 17)))
    {
      /* Stubs and tail calls go through x16 and x17. The lazy binder takes over what the PLT pushed. */
      if (operation == 0 && sift_code_matches (code, elf_addr - 16, PLT_HEADER_PUSH, 4))
        sift_instruction_set (self, SP, SP, 16);
      sift_instruction_set (self, PC, operation == 2 && reg != SP ? reg : LR, 0);
      self->flow = SIFT_FLOW_RETURN;
    }
  else
    self->flow = operation == 0 ? SIFT_FLOW_DISPATCH : SIFT_FLOW_STOP;
}

/* Of one or two registers. An @indexing of 1 moves the base afterwards, and 3 before. */
static void
decode_transfer (SiftInstruction *self, guint32 word, guint n_registers, guint indexing, gint64 offset)
{
  gboolean is_load = (gboolean) sift_bits (word, 22, 22);
  guint base = sift_bits (word, 9, 5);

  /* The base goes last, in case it is loaded itself. */
  for (guint pass = 0; pass < 2; pass++)
    for (guint i = 0; i < n_registers; i++)
      {
        guint reg = i == 0 ? sift_bits (word, 4, 0) : sift_bits (word, 14, 10);

        if (reg != SP && (reg == base) == pass)
          sift_instruction_add (self, is_load ? SIFT_EFFECT_LOAD : SIFT_EFFECT_STORE, reg, base,
                                (indexing == 1 ? 0 : offset) + 8 * (gint64) i);
      }
  if (indexing & 1)
    sift_instruction_set (self, base, base, offset);
}

static void
decode_data (SiftInstruction *self, guint32 word)
{
  guint size = sift_bits (word, 31, 30);
  gboolean is_vector = (gboolean) sift_bits (word, 26, 26);

  if ((word & 0x3a000000) == 0x28000000) /* ldp, stp */
    decode_transfer (self, word, !is_vector && size == 2 ? 2 : 0, sift_bits (word, 24, 23),
                     sift_signed_bits (word, 21, 15) * (4 << (is_vector ? size : size / 2)));
  else if ((word & 0x3b200000) == 0x38000000) /* ldr, str with nine bits of offset */
    decode_transfer (self, word, !is_vector && size == 3 && !sift_bits (word, 23, 23),
                     sift_bits (word, 11, 10), sift_signed_bits (word, 20, 12));
  else if ((word & 0xff800000) == 0xf9000000) /* and with twelve */
    decode_transfer (self, word, 1, 0, 8 * (gint64) sift_bits (word, 21, 10));
  else if ((word & 0xbf800000) == 0x91000000) /* add, sub */
    sift_instruction_set (self, sift_bits (word, 4, 0), sift_bits (word, 9, 5),
                          ((gint64) sift_bits (word, 21, 10) << 12 * sift_bits (word, 22, 22)) *
                              (size == 3 ? -1 : 1));
  else if ((word & 0xffe0ffff) == 0xaa0003fe && sift_bits (word, 20, 16) != SP) /* mov x30, xN */
    sift_instruction_set (self, LR, sift_bits (word, 20, 16), 0);
  else if ((word & 0xbfe0001f) == 0x8b20001f || (word & 0xff80001f) == 0x9200001f ||
           (word & 0xffa0f81f) == 0x0420501f) /* add and sub of a register, and, addvl */
    sift_instruction_forget (self, SP);
}

void
sift_instruction_decode_aarch64 (SiftInstruction *self, const SiftCode *code, guint64 elf_addr)
{
  SiftCursor bytes = sift_code_read (code, elf_addr);
  guint32 word = sift_cursor_u32 (&bytes);

  self->size = 4;
  if (word >> 16 == 0 || (word & 0xffe0001f) == 0xd4200000) /* udf, brk */
    self->flow = SIFT_FLOW_STOP;
  else if ((word & 0x7c000000) == 0x14000000) /* b, bl */
    sift_instruction_lead (self, word >> 31 ? SIFT_FLOW_CALL : SIFT_FLOW_JUMP, elf_addr,
                           4 * sift_signed_bits (word, 25, 0));
  else if (word >> 24 == 0x54 || (word & 0x7e000000) == 0x34000000) /* b.cond, cbz */
    sift_instruction_lead (self, SIFT_FLOW_BRANCH, elf_addr, 4 * sift_signed_bits (word, 23, 5));
  else if ((word & 0x7e000000) == 0x36000000) /* tbz */
    sift_instruction_lead (self, SIFT_FLOW_BRANCH, elf_addr, 4 * sift_signed_bits (word, 18, 5));
  else if ((word & 0xfe000000) == 0xd6000000)
    decode_register_branch (self, code, elf_addr, word);
  else
    decode_data (self, word);
}
