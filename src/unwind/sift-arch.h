/* What the unwinder must know of an architecture: one row of a table each. Registers have DWARF's numbers. */

#pragma once

#include "util/sift-common.h"

#define SIFT_MAX_REGISTERS 32

typedef struct
{
  const char *name; /* as uname gives it */
  guint64 regs_abi; /* a PERF_SAMPLE_REGS_ABI_… */
  guint64
      usual_regs_mask; /* what perf asks for, which tells the architecture of a file that does not name it */
  guint elf_machine;
  guint word_size;
  guint n_registers;
  guint pc;
  guint sp;
  guint fp;
  /* For each of perf's register numbers, DWARF's plus 1, or 0 if unwinding does not need it. */
  guint8 from_perf[64];
} SiftArch;

/* The row for a sample, or NULL if its stack cannot be unwound. @name is empty if the file has none. */
const SiftArch *sift_arch_find (const char *name, guint64 regs_abi, guint64 regs_mask);
