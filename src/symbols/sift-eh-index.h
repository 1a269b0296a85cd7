/* The table in .eh_frame_hdr, which knows where functions begin and end even in a stripped file. */

#pragma once

#include "symbols/sift-elf.h"
#include "util/sift-cursor.h"

typedef struct
{
  SiftCursor table;
  guint64 table_base; /* the address that its offsets count from */
  SiftCursor eh_frame;
  guint64 eh_frame_addr;
} SiftEhIndex;

/* It borrows from @elf, and is empty if that has no such table. */
SiftEhIndex sift_eh_index_make (const SiftElf *elf);
/* The size of the function that begins at @elf_addr, or 0. */
guint64 sift_eh_index_find_size (const SiftEhIndex *self, guint64 elf_addr);
