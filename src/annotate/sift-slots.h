/* What the dynamic linker puts into a binary's pointers. Rust, and C built with -fno-plt, call through them.
 */

#pragma once

#include "symbols/sift-elf.h"

typedef struct _SiftSlots SiftSlots;

/* It reads nothing until it is asked. @elf must outlive it. */
SiftSlots *sift_slots_new (const SiftElf *elf);
void sift_slots_free (SiftSlots *self);

/* The demangled symbol that the pointer at @slot is bound to, or NULL. A @slot of 0 is none. */
char *sift_slots_dup_name (SiftSlots *self, guint64 slot);
/* Where it points to in the same binary, or 0. */
guint64 sift_slots_get_target (SiftSlots *self, guint64 slot);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (SiftSlots, sift_slots_free)
