/* A binary's machine code, by ELF address. */

#pragma once

#include "symbols/sift-elf.h"
#include "unwind/sift-arch.h"
#include "util/sift-cursor.h"
#include "util/sift-interner.h"

typedef struct
{
  const SiftArch *arch;
  const SiftElf *elf;
} SiftCode;

/* The bytes from @elf_addr to the end of its segment. There are none if the file has no such address. */
SiftCursor sift_code_read (const SiftCode *self, guint64 elf_addr);
gboolean sift_code_matches (const SiftCode *self, guint64 elf_addr, const char *bytes, gsize size);

/* Whether ARM code at @elf_addr is Thumb, which samples do not say. @store remembers the binary's symbols. */
gboolean sift_code_is_thumb (const SiftCode *self, SiftInterner *store, guint64 elf_addr);
