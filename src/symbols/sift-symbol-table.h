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
  /* It has no size of its own: `size` is a limit, and the next symbol ends it sooner. */
  gboolean is_open_ended;
  /* Its version is kept only for programs that were linked long ago, like that of cfree(). */
  gboolean is_obsolete;
} SiftSymbol;

/* Of two names for one address, positive if people know @a better, and 0 if there is no telling. */
int sift_symbol_compare_rank (const SiftSymbol *a, const SiftSymbol *b);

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

/* By address. */
const SiftSymbol *sift_symbol_table_get_all (const SiftSymbolTable *self, gsize *n_symbols);
/* The innermost symbol that holds @addr, under its best name, or NULL. */
const SiftSymbol *sift_symbol_table_find (const SiftSymbolTable *self, guint64 addr);
/* Steps from a symbol that was found through the others at its address, and then gives NULL. */
const SiftSymbol *sift_symbol_table_get_alias (const SiftSymbolTable *self, const SiftSymbol *symbol);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (SiftSymbolTable, sift_symbol_table_free)
