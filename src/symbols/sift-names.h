/* What is known of some addresses of one binary: the question and its answer. */

#pragma once

#include "symbols/sift-symbol-table.h"

/* Strings are NULL and numbers 0 where they are unknown. */
typedef struct
{
  const char *function; /* demangled */
  const char *declared_in;
  guint declared_at;
  const char *file;
  guint line;

  /* Where DWARF has no mangled name for an inlined function, the symbol of a copy that is not inlined may. */
  guint64 copy_addr;
  const char *stem; /* what that symbol's name must contain */
} SiftPlace;

typedef struct
{
  guint64 elf_addr;
  guint64 symbol_addr;
  guint64 symbol_size;
  guint first_place; /* the innermost inlined function first, and the real one last */
  guint n_places;
} SiftNamedAddress;

typedef struct
{
  GArray *addresses; /* SiftNamedAddress, in any order */
  GArray *places;    /* SiftPlace */
  GStringChunk *strings;
} SiftNames;

SiftNames *sift_names_new (void);
void sift_names_free (SiftNames *self);

void sift_names_ask (SiftNames *self, guint64 elf_addr);
/* Names the real function of each address after @symbols, which may be NULL. After this, every address has at
 * least one place. An address is looked up with @shift added. */
void sift_names_apply_symbols (SiftNames *self, const SiftSymbolTable *symbols, guint64 shift);
/* Takes @text, and lends an equal string that lives as long as @self. */
const char *sift_names_keep (SiftNames *self, char *text);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (SiftNames, sift_names_free)
