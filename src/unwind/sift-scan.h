/* Recipes from the machine code itself, for where tables are missing or do not hold: PLT stubs, start-up
 * code, most C on ARM, and prologues and epilogues. Addresses of Thumb code are odd here. */

#pragma once

#include "unwind/sift-code.h"
#include "unwind/sift-recipe.h"

typedef enum
{
  SIFT_SCAN_FROM_ANYWHERE,
  SIFT_SCAN_FROM_CALL, /* the address is a return address */
  SIFT_SCAN_FROM_EDGE, /* give up at the first branch or call, unless the frame has changed by then */
  SIFT_SCAN_TO_EXIT,   /* give up at the first branch or call */
} SiftScanStart;

typedef struct
{
  gboolean has_returned;      /* only then are the recipes set */
  gboolean has_dispatched;    /* some path ended in a computed jump, as an interpreter's do */
  gboolean links_frame_later; /* the frame pointer is still the caller's, and is about to be set */
} SiftScan;

SiftScan sift_scan_to_return (const SiftCode *code,
                              guint64 elf_addr,
                              SiftScanStart start,
                              SiftRecipes *recipes);

/* Whether the instruction before @elf_addr can be a call. */
gboolean sift_scan_follows_call (const SiftCode *code, guint64 elf_addr);
/* Whether @elf_addr is in the code that a process or a thread begins with. */
gboolean sift_scan_is_at_start (const SiftCode *code, guint64 elf_addr);
/* Whether @elf_addr is where glibc for x86-64 lets the function of makecontext() return to. */
gboolean sift_scan_ends_context (const SiftCode *code, guint64 elf_addr);
/* Whether the instructions before @elf_addr make the system call clone or clone3 on x86-64. */
gboolean sift_scan_follows_clone (const SiftCode *code, guint64 elf_addr);
/* Whether the instructions before @elf_addr make the system call execve, as 64-bit C libraries do it. */
gboolean sift_scan_follows_exec (const SiftCode *code, guint64 elf_addr);
