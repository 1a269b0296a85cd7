#include "symbols/sift-object.h"

#include "symbols/sift-dwarf-scopes.h"

struct _SiftObject
{
  const SiftLocator *locator;
  SiftElf *binary;
  Dwarf_CFI *eh_frame;

  gboolean has_sought_debug_file;
  SiftElf *debug_file;
  gboolean has_opened_dwarf;
  Dwarf *dwarf;
};

SiftObject *
sift_object_new (SiftElf *binary, const SiftLocator *locator)
{
  SiftObject *self = g_new0 (SiftObject, 1);

  self->locator = locator;
  self->binary = binary;
  self->eh_frame = dwarf_getcfi_elf (binary->elf);
  return self;
}

void
sift_object_free (SiftObject *self)
{
  g_clear_pointer (&self->eh_frame, dwarf_cfi_end);
  g_clear_pointer (&self->dwarf, dwarf_end);
  g_clear_pointer (&self->debug_file, sift_elf_free);
  sift_elf_free (self->binary);
  g_free (self);
}

const SiftElf *
sift_object_get_binary (const SiftObject *self)
{
  return self->binary;
}

/* The file that holds the debug information if there is any: a separate one, or the binary. */
static const SiftElf *
get_debug_file (SiftObject *self)
{
  if (!self->has_sought_debug_file && !sift_elf_has_dwarf (self->binary))
    self->debug_file = sift_locator_find_debug_file (self->locator, self->binary);
  self->has_sought_debug_file = TRUE;
  return self->debug_file != NULL ? self->debug_file : self->binary;
}

/* This inflates every compressed section, so it is put off as long as possible. */
static Dwarf *
get_dwarf (SiftObject *self)
{
  if (!self->has_opened_dwarf)
    self->dwarf = dwarf_begin_elf (get_debug_file (self)->elf, DWARF_C_READ, NULL);
  self->has_opened_dwarf = TRUE;
  return self->dwarf;
}

Dwarf_Frame *
sift_object_dup_frame (SiftObject *self, guint64 elf_addr)
{
  Dwarf_Frame *frame = NULL;

  if (dwarf_cfi_addrframe (self->eh_frame, elf_addr, &frame) == 0)
    return frame;
  if (sift_elf_find_section (get_debug_file (self), ".debug_frame", NULL) != NULL &&
      dwarf_cfi_addrframe (dwarf_getcfi (get_dwarf (self)), elf_addr, &frame) == 0)
    return frame;
  return NULL;
}

void
sift_object_name (SiftObject *self, SiftNames *names)
{
  g_autoptr (SiftSymbolTable) symbols = sift_symbol_table_new ();

  if (get_dwarf (self) != NULL)
    sift_dwarf_find_places (self->dwarf, self->binary, names);

  if (self->debug_file != NULL)
    sift_symbol_table_add_elf (symbols, self->debug_file);
  sift_symbol_table_add_elf (symbols, self->binary);
  sift_symbol_table_add_plt (symbols, self->binary);
  sift_symbol_table_finish (symbols);
  sift_names_apply_symbols (names, symbols, 0);
}

gboolean
sift_object_is_stripped (SiftObject *self)
{
  return sift_elf_find_section (self->binary, ".symtab", NULL) == NULL &&
         sift_elf_find_section (get_debug_file (self), ".symtab", NULL) == NULL;
}
