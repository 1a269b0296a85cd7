/* The table of functions that Go's runtime keeps for its own tracebacks, from Go 1.18 on. Stripping leaves it
 * in place. */

#pragma once

#include "symbols/sift-symbol-table.h"

typedef struct
{
  guint32 n_functions; /* 0 if the binary has no table that we can read */
  guint64 text_addr;
  guint instruction_size;
  guint flags_offset;
  SiftCursor names;
  SiftCursor runs;
  SiftCursor functions;
} SiftGoTable;

typedef struct
{
  gboolean is_root;         /* of a thread or a goroutine */
  gboolean switches_stacks; /* so its caller may be on another */
  gint64 frame_size;        /* how far the stack pointer has moved since its entry; negative if unknown */
} SiftGoFrame;

/* It lives as long as @elf. */
SiftGoTable sift_go_table_make (const SiftElf *elf);
/* FALSE if @elf_addr is not in Go code. */
gboolean sift_go_table_find (const SiftGoTable *self, guint64 elf_addr, SiftGoFrame *frame);
void sift_go_table_add_symbols (const SiftGoTable *self, SiftSymbolTable *symbols);
