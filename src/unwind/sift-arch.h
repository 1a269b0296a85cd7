/* What the unwinder must know of an architecture: one row of a table each. Registers have DWARF's numbers. */

#pragma once

#include "util/sift-common.h"

#define SIFT_MAX_REGISTERS 33
#define SIFT_NO_REGISTER SIFT_MAX_REGISTERS

typedef enum
{
  SIFT_ARCH_X86_64,
  SIFT_ARCH_I386,
  SIFT_ARCH_AARCH64,
  SIFT_ARCH_ARM,
  SIFT_N_ARCHES
} SiftArchId;

typedef struct
{
  SiftArchId id;
  guint elf_machine;
  guint64 word_mask;
  guint64 pc_mask; /* leaves out the Thumb bit */
  guint word_size;
  guint n_registers;
  guint pc;
  guint sp;
  guint fp;
  guint lr;              /* or SIFT_NO_REGISTER */
  guint64 preserved;     /* a bit for each register that a function must give back as it got it */
  guint64 frame_anchors; /* and for each that it may find its frame by */
  /* For each of perf's register numbers, DWARF's plus 1, or 0 if unwinding does not need it. */
  guint8 from_perf[64];
} SiftArch;

/* The row for a sample, or NULL if its stack cannot be unwound. @name is the machine's, as uname gives it, or
 * empty if the file has none. @regs_abi tells a 32-bit task from a 64-bit one. */
const SiftArch *sift_arch_find (const char *name, guint64 regs_abi, guint64 regs_mask);

gboolean sift_arch_is_known (const char *name);
/* The usual name of each, for a message. */
const char *sift_arch_list_names (void);
