#include "unwind/sift-arch.h"

#include <elf.h>
#include <linux/perf_event.h>

#define R(number) ((number) + 1)

static const SiftArch arches[] = {
  {
      .name = "x86_64",
      .regs_abi = PERF_SAMPLE_REGS_ABI_64,
      .usual_regs_mask = 0xff0fff,
      .elf_machine = EM_X86_64,
      .word_size = 8,
      .n_registers = 17,
      .pc = 16,
      .sp = 7,
      .fp = 6,
      /* ax, bx, cx, dx, si, di, bp, sp, ip; flags and six segments; r8 to r15 */
      .from_perf = { R (0), R (3), R (2), R (1), R (4), R (5), R (6), R (7), R (16), [16] = R (8), R (9),
                     R (10), R (11), R (12), R (13), R (14), R (15) },
  },
};

const SiftArch *
sift_arch_find (const char *name, guint64 regs_abi, guint64 regs_mask)
{
  for (const SiftArch *arch = arches; arch < arches + G_N_ELEMENTS (arches); arch++)
    if (arch->regs_abi == regs_abi &&
        (*name != '\0' ? g_str_equal (name, arch->name) : regs_mask == arch->usual_regs_mask))
      return arch;
  return NULL;
}
