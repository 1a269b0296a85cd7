#include "unwind/sift-signal-frame.h"

#define SKIP SIFT_NO_REGISTER
#define BYTES(text) text, sizeof (text) - 1

/* The system call sigreturn or rt_sigreturn. `starts` has a bit for the offset of each instruction. */
static const struct
{
  SiftArchId arch;
  guint starts;
  const char *bytes;
  gsize size;
} trampolines[] = {
  { SIFT_ARCH_X86_64, 0x81, BYTES ("\x48\xc7\xc0\x0f\x00\x00\x00\x0f\x05") },
  { SIFT_ARCH_X86_64, 0x21, BYTES ("\xb8\x0f\x00\x00\x00\x0f\x05") },
  { SIFT_ARCH_I386, 0x43, BYTES ("\x58\xb8\x77\x00\x00\x00\xcd\x80") },
  { SIFT_ARCH_I386, 0x21, BYTES ("\xb8\xad\x00\x00\x00\xcd\x80") },
  { SIFT_ARCH_AARCH64, 0x11, BYTES ("\x68\x11\x80\xd2\x01\x00\x00\xd4") },
  { SIFT_ARCH_ARM, 0x11, BYTES ("\x77\x70\xa0\xe3\x00\x00\x00\xef") },
  { SIFT_ARCH_ARM, 0x11, BYTES ("\xad\x70\xa0\xe3\x00\x00\x00\xef") },
  { SIFT_ARCH_ARM, 0x11, BYTES ("\x4f\xf0\x77\x07\x00\xdf") },
  { SIFT_ARCH_ARM, 0x11, BYTES ("\x4f\xf0\xad\x07\x00\xdf") },
  { SIFT_ARCH_ARM, 0x05, BYTES ("\x77\x27\x00\xdf") },
  { SIFT_ARCH_ARM, 0x05, BYTES ("\xad\x27\x00\xdf") },
};

/* The order of struct sigcontext on x86. On ARM it is DWARF's. */
static const guint8 x86_64_order[] = { 8, 9, 10, 11, 12, 13, 14, 15, 5, 4, 6, 3, 1, 0, 2, 7, 16 };
static const guint8 i386_order[] = { 7, 6, 5, 4, 3, 2, 1, 0, SKIP, SKIP, 8 };

/* A word that every such frame has: the one at `offset` has `value` in the bits of `mask`. */
typedef struct
{
  guint offset;
  guint32 mask;
  guint32 value;
} Mark;

/* Offsets are from the stack pointer in the trampoline. */
static const struct
{
  SiftArchId arch;
  guint first_register;
  guint n_words;
  const guint8 *order;
  Mark marks[2];
} layouts[] = {
  /* The user's code segment, and the fixed bits of the flags. */
  { SIFT_ARCH_X86_64, 40, 17, x86_64_order, { { 184, 0xffff, 0x33 }, { 176, 0xffc0022a, 0x202 } } },
  /* The same, with the segment 0x23 or 0x73: with siginfo, without, and once the signal's number is popped.
   */
  { SIFT_ARCH_I386, 176, 11, i386_order, { { 220, 0xffaf, 0x23 }, { 224, 0xffc0022a, 0x202 } } },
  { SIFT_ARCH_I386, 20, 11, i386_order, { { 64, 0xffaf, 0x23 }, { 68, 0xffc0022a, 0x202 } } },
  { SIFT_ARCH_I386, 16, 11, i386_order, { { 60, 0xffaf, 0x23 }, { 64, 0xffc0022a, 0x202 } } },
  /* FPSIMD_MAGIC, and user mode in pstate. */
  { SIFT_ARCH_AARCH64, 312, 33, NULL, { { 592, G_MAXUINT32, 0x46508001 }, { 576, 0x1f, 0 } } },
  /* uc_flags, and user mode in cpsr: without siginfo, the same under qemu, and with siginfo. */
  { SIFT_ARCH_ARM, 32, 16, NULL, { { 0, G_MAXUINT32, 0x5ac3c35a }, { 96, 0x1f, 0x10 } } },
  { SIFT_ARCH_ARM, 32, 16, NULL, { { 0, G_MAXUINT32, 0 }, { 96, 0x1f, 0x10 } } },
  { SIFT_ARCH_ARM, 160, 16, NULL, { { 128, G_MAXUINT32, 0 }, { 224, 0x1f, 0x10 } } },
};

gboolean
sift_signal_frame_is_trampoline (const SiftCode *code, guint64 elf_addr)
{
  for (gsize i = 0; i < G_N_ELEMENTS (trampolines); i++)
    for (guint starts = trampolines[i].starts; trampolines[i].arch == code->arch->id && starts != 0;
         starts &= starts - 1)
      if (sift_code_matches (code, elf_addr - (guint) __builtin_ctz (starts), trampolines[i].bytes,
                             trampolines[i].size))
        return TRUE;
  return FALSE;
}

static gboolean
has_mark (SiftMachine *machine, guint64 sp, const Mark *mark)
{
  guint64 word;

  return sift_machine_read_word (machine, sp + mark->offset, &word) && (word & mark->mask) == mark->value;
}

gboolean
sift_signal_frame_leave (SiftMachine *machine)
{
  const SiftArch *arch = machine->arch;
  guint64 sp = machine->registers[arch->sp];

  for (gsize i = 0; i < G_N_ELEMENTS (layouts); i++)
    {
      if (layouts[i].arch != arch->id || !has_mark (machine, sp, &layouts[i].marks[0]) ||
          !has_mark (machine, sp, &layouts[i].marks[1]))
        continue;
      machine->known = 0;
      for (guint j = 0; j < layouts[i].n_words; j++)
        {
          guint reg = layouts[i].order != NULL ? layouts[i].order[j] : j;

          if (reg != SKIP &&
              sift_machine_read_word (machine, sp + layouts[i].first_register + (guint64) j * arch->word_size,
                                      &machine->registers[reg]))
            machine->known |= (guint64) 1 << reg;
        }
      machine->sp_is_too_low = FALSE;
      return TRUE;
    }
  return FALSE;
}
