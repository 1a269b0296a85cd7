#include "unwind/sift-arch.h"

#include <elf.h>
#include <linux/perf_event.h>

#define R(number) ((number) + 1)
#define EIGHT_FROM(n)                                                                                        \
  R (n), R ((n) + 1), R ((n) + 2), R ((n) + 3), R ((n) + 4), R ((n) + 5), R ((n) + 6), R ((n) + 7)
#define BIT(number) ((guint64) 1 << (number))
#define BITS(first, last) (BIT ((last) + 1) - BIT (first))

/* What perf asks for. i386 and ARM ask for the same, so only these two give themselves away. */
#define X86_64_REGS_MASK 0xff0fff
#define AARCH64_REGS_MASK BITS (0, 32)
#define AARCH64_VECTOR_LENGTH BIT (46)

static const SiftArch arches[] = {
  {
      .id = SIFT_ARCH_X86_64,
      .elf_machine = EM_X86_64,
      .word_size = 8,
      .word_mask = G_MAXUINT64,
      .pc_mask = G_MAXUINT64,
      .n_registers = 17,
      .pc = 16,
      .sp = 7,
      .fp = 6,
      .lr = SIFT_NO_REGISTER,
      .preserved = BIT (3) | BIT (6) | BITS (12, 15),
      .frame_anchors = BITS (6, 7),
      /* ax, bx, cx, dx, si, di, bp, sp, ip; flags and six segments; r8 to r15 */
      .from_perf = { R (0), R (3), R (2), R (1), R (4), R (5), R (6), R (7), R (16), [16] = EIGHT_FROM (8) },
  },
  {
      .id = SIFT_ARCH_I386,
      .elf_machine = EM_386,
      .word_size = 4,
      .word_mask = G_MAXUINT32,
      .pc_mask = G_MAXUINT32,
      .n_registers = 9,
      .pc = 8,
      .sp = 4,
      .fp = 5,
      .lr = SIFT_NO_REGISTER,
      .preserved = BIT (3) | BITS (5, 7),
      .frame_anchors = BITS (4, 5),
      .from_perf = { R (0), R (3), R (1), R (2), R (6), R (7), R (5), R (4), R (8) },
  },
  {
      .id = SIFT_ARCH_AARCH64,
      .elf_machine = EM_AARCH64,
      .word_size = 8,
      .word_mask = G_MAXUINT64,
      .pc_mask = G_MAXUINT64,
      .n_registers = 33,
      .pc = 32,
      .sp = 31,
      .fp = 29,
      .lr = 30,
      .preserved = BITS (19, 29),
      .frame_anchors = BIT (29) | BIT (31),
      .from_perf = { EIGHT_FROM (0), EIGHT_FROM (8), EIGHT_FROM (16), EIGHT_FROM (24), R (32) },
  },
  {
      .id = SIFT_ARCH_ARM,
      .elf_machine = EM_ARM,
      .word_size = 4,
      .word_mask = G_MAXUINT32,
      .pc_mask = G_MAXUINT32 - 1,
      .n_registers = 16,
      .pc = 15,
      .sp = 13,
      .fp = 11,
      .lr = 14,
      .preserved = BITS (4, 11),
      .frame_anchors = BIT (7) | BIT (11) | BIT (13),
      /* A 64-bit kernel gives r0 to r14 as x0 to x14, but the program counter in its own place. */
      .from_perf = { EIGHT_FROM (0), EIGHT_FROM (8), [32] = R (15) },
  },
};

/* A kernel runs tasks of both widths, and a 32-bit perf may see it under a 32-bit name. So a name tells only
 * the family, which this gives by its 64-bit row. The 32-bit row is the next. */
static const SiftArch *
find_family (const char *name)
{
  static const char *const x86[] = {
    "x86_64", "x86-64", "amd64", "x86", "i386", "i486", "i586", "i686", NULL
  };
  static const char *const arm[] = { "aarch64", "arm64", "arm", "armhf", "armel", NULL };

  if (g_strv_contains (x86, name))
    return &arches[SIFT_ARCH_X86_64];
  /* As in armv5tel and armv7l. A final b is for big-endian. */
  if (g_strv_contains (arm, name) ||
      (g_str_has_prefix (name, "armv") && g_ascii_isdigit (name[4]) && !g_str_has_suffix (name, "b")))
    return &arches[SIFT_ARCH_AARCH64];
  return NULL;
}

const SiftArch *
sift_arch_find (const char *name, guint64 regs_abi, guint64 regs_mask)
{
  const SiftArch *family = NULL;

  if (*name != '\0')
    family = find_family (name);
  else if (regs_mask == X86_64_REGS_MASK)
    family = &arches[SIFT_ARCH_X86_64];
  else if ((regs_mask & ~AARCH64_VECTOR_LENGTH) == AARCH64_REGS_MASK)
    family = &arches[SIFT_ARCH_AARCH64];

  if (family == NULL || (regs_abi != PERF_SAMPLE_REGS_ABI_32 && regs_abi != PERF_SAMPLE_REGS_ABI_64))
    return NULL;
  return regs_abi == PERF_SAMPLE_REGS_ABI_64 ? family : family + 1;
}

gboolean
sift_arch_is_known (const char *name)
{
  return find_family (name) != NULL;
}

const char *
sift_arch_list_names (void)
{
  return "x86_64, i386, aarch64, arm";
}
