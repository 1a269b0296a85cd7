/* One function's source and machine code, without costs: it holds for any selection of one stack set. Making
 * it reads the binary's debug information again, so the window keeps it. It never changes, and any thread
 * may read it.
 *
 *   part ─► instruction ─► line ─► file
 *   frame ───┘     site ────┘
 *
 * Its code has a part for each copy of the function, and for each function that a recorded stack shows it
 * to be inlined into. The latter has only the inlined instructions. */

#pragma once

#include "analysis/sift-function-key.h"
#include "annotate/sift-disassembly.h"
#include "annotate/sift-source-file.h"
#include "import/sift-import.h"

/* A line that is known to have code, or that declares the function. */
typedef struct
{
  guint32 file;
  guint32 number;
} SiftListedLine;

/* Texts are valid UTF-8, or NULL where they do not apply. */
typedef struct
{
  SiftPiece piece;
  guint32 line;             /* of the function itself, or SIFT_NONE */
  const char *target_name;  /* "memcpy@plt", "main+0x1c" */
  const char *inlined;      /* the innermost function that the listed one has inlined here */
  const char *inlined_file; /* and the place in that */
  guint32 inlined_line;
} SiftListedInstruction;

typedef struct
{
  const char *holder; /* the function that it is inlined into, or NULL */
  guint32 first;
  guint32 n_instructions;
} SiftListedPart;

typedef struct
{
  SiftFunctionKey *function; /* it names a binary */
  SiftStackSet *stacks;
  GStringChunk *strings;

  GPtrArray *files; /* SiftSourceFile */
  GArray *lines;    /* SiftListedLine, by path and number */
  char *why_no_files;

  GArray *parts;        /* SiftListedPart: the copies first, and then by address */
  GArray *instructions; /* SiftListedInstruction */
  char *why_no_code;
  GPtrArray *code_doubts; /* translated sentences, like those two */

  guint8 *is_function;          /* for each function of the stack set */
  guint8 *frame_holds_it;       /* for each frame */
  guint32 *line_of_site;        /* SIFT_NONE for the sites of other functions, too */
  guint32 *instruction_of_leaf; /* these two for each frame, by where it is in a stack */
  guint32 *instruction_of_caller;
} SiftListing;

typedef struct
{
  const SiftSymbolPaths *paths;
  gboolean wants_intel_syntax;
  SiftProgress *progress; /* may be NULL */
} SiftListingOptions;

/* Lists each of @functions, which name their binaries, opening each binary once. @stacks is of @import.
 * It gives fewer if it is cancelled. */
GPtrArray *sift_listings_new (SiftImport *import,
                              SiftStackSet *stacks,
                              const SiftFunctionKey *functions,
                              guint n_functions,
                              const SiftListingOptions *options);
SiftListing *sift_listing_ref (SiftListing *self);
void sift_listing_unref (SiftListing *self);

static inline const SiftListedLine *
sift_listing_get_line (const SiftListing *self, guint32 line)
{
  return sift_array_at (self->lines, SiftListedLine, line);
}

static inline const SiftListedInstruction *
sift_listing_get_instruction (const SiftListing *self, guint32 instruction)
{
  return sift_array_at (self->instructions, SiftListedInstruction, instruction);
}

static inline const SiftSourceFile *
sift_listing_get_file (const SiftListing *self, guint32 file)
{
  return self->files->pdata[file];
}

/* Whether the next instruction, which there must be, starts where this one ends. */
static inline gboolean
sift_listing_runs_on (const SiftListing *self, guint32 instruction)
{
  const SiftPiece *piece = &sift_listing_get_instruction (self, instruction)->piece;

  return piece->elf_addr + piece->size ==
         sift_listing_get_instruction (self, instruction + 1)->piece.elf_addr;
}

/* Its place in `lines`, or SIFT_NONE. */
guint32 sift_listing_find_line (const SiftListing *self, guint32 file, guint32 number);
/* The mnemonic, padded, and the operands. */
char *sift_listed_instruction_dup_text (const SiftListedInstruction *self);
/* What follows that: its target, and what is inlined there, with names of at most @width cells. Printable. */
char *sift_listed_instruction_dup_remark (const SiftListedInstruction *self, guint width);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (SiftListing, sift_listing_unref)
