/* Machine code as text. The pieces cover the bytes without gap or overlap, and a sampled address always
 * starts one: what cannot be decoded is a piece that says so, and never shifts what follows. */

#pragma once

#include "annotate/sift-mode-map.h"

typedef enum
{
  SIFT_PIECE_INSTRUCTION,
  SIFT_PIECE_DATA, /* constants among the code */
  SIFT_PIECE_UNDECODED,
} SiftPieceKind;

typedef struct
{
  guint64 elf_addr;
  guint32 size;
  SiftPieceKind kind;
  const char *mnemonic;
  const char *operands; /* may be empty */
  guint64 target;       /* of a direct jump or call, or 0 */
  guint64 slot;         /* the address of the pointer that an indirect one goes through, or 0 */
} SiftPiece;

/* An address at which the recording shows an instruction to start. */
typedef struct
{
  guint64 elf_addr;
  gboolean is_certain; /* a return address may come from a wrong step of unwinding */
} SiftAnchor;

typedef struct _SiftDisassembler SiftDisassembler;

/* NULL if Capstone cannot read @binary's architecture. @debug_file may be @binary. Texts go to @strings. */
SiftDisassembler *sift_disassembler_new (const SiftElf *binary,
                                         const SiftElf *debug_file,
                                         gboolean wants_intel_syntax,
                                         GStringChunk *strings);
void sift_disassembler_free (SiftDisassembler *self);
/* The SiftPieces of @size bytes at @elf_addr, or NULL if the file does not hold them. */
GArray *sift_disassembler_run (SiftDisassembler *self, guint64 elf_addr, guint64 size, const GArray *anchors);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (SiftDisassembler, sift_disassembler_free)
