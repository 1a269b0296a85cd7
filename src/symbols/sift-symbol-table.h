/* Functions by address: sorted once, then searched. libdwfl's look-ups scan the whole table each time. */

#pragma once

#include "symbols/sift-elf.h"

typedef struct _SiftSymbolTable SiftSymbolTable;

/* In rising order of how likely the name is the one that people know. */
typedef enum
{
  SIFT_BINDING_WEAK,
  SIFT_BINDING_LOCAL,
  SIFT_BINDING_GLOBAL,
} SiftBinding;

typedef struct
{
  guint64 addr;
  guint64 size;
  const char *name; /* as stored: mangled */
  SiftBinding binding;
  gboolean
      is_open_ended; /* it has no size of its own: `size` is a limit, and the next symbol ends it sooner */
} SiftSymbol;

SiftSymbolTable *sift_symbol_table_new (void);
void sift_symbol_table_free (SiftSymbolTable *self);

/* The symbol's name must outlive the table: see sift_symbol_table_keep(). */
void sift_symbol_table_add (SiftSymbolTable *self, const SiftSymbol *symbol);
/* Takes @text and keeps it as long as the table. */
char *sift_symbol_table_keep (SiftSymbolTable *self, char *text);
/* Adds the code symbols of @elf, which must outlive the table. */
void sift_symbol_table_add_elf (SiftSymbolTable *self, const SiftElf *elf);
/* Adds a symbol like "memcpy@plt" for each of its stubs. */
void sift_symbol_table_add_plt (SiftSymbolTable *self, const SiftElf *elf);
/* Call once, between adding and finding. */
void sift_symbol_table_finish (SiftSymbolTable *self);

/* NULL if no symbol holds @addr. */
const SiftSymbol *sift_symbol_table_find (const SiftSymbolTable *self, guint64 addr);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (SiftSymbolTable, sift_symbol_table_free)
