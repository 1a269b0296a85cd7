/* The kernel puts a module's sections of code one after the other, in the file's order, at the start of its
 * map. We write those addresses into our private copy of the section headers, and libdwfl then applies them
 * to the DWARF. */

#include "symbols/sift-module.h"

#include <elfutils/libdwfl.h>

#include "symbols/sift-dwarf-open.h"
#include "symbols/sift-dwarf-scopes.h"
#include "symbols/sift-find-debug.h"

/* Other sections go here, far below any module. At 0, their ranges could pass for the end of a list. */
#define SPARE_ADDR 0x1000

/* What the module was built for, like "6.1.0-9-amd64 SMP mod_unload ". NULL in a debug file. */
static char *
dup_version_magic (const SiftElf *file)
{
  static const char key[] = "vermagic=";
  SiftCursor entries = sift_elf_read_section (file, ".modinfo");

  while (sift_cursor_remaining (&entries) > 0 && !entries.overrun)
    {
      gsize length;
      const char *text = sift_cursor_peek_text (&entries, &length);

      if (length >= strlen (key) && memcmp (text, key, strlen (key)) == 0)
        return g_strndup (text + strlen (key), length - strlen (key));
      sift_cursor_consume (&entries, length + 1);
    }
  return NULL;
}

/* The kernel fills these with stubs, so the file does not tell where the next section begins. */
static gboolean
grows_when_loaded (const char *name)
{
  return g_strv_contains ((const char *[]){ ".plt", ".stubs", ".text.ftrace_trampoline", NULL }, name);
}

static void
lay_out (SiftModule *self)
{
  g_autofree char *magic = dup_version_magic (self->file);
  gboolean keeps_exit_code = magic == NULL || strstr (magic, "mod_unload") != NULL;
  Elf *elf = self->file->elf;
  guint64 spare_addr = SPARE_ADDR;
  gboolean is_lost = FALSE;
  size_t names = 0;
  GElf_Shdr header;

  elf_getshdrstrndx (elf, &names);
  for (Elf_Scn *section = NULL; (section = elf_nextscn (elf, section)) != NULL;)
    {
      const char *name =
          gelf_getshdr (section, &header) != NULL ? elf_strptr (elf, names, header.sh_name) : NULL;
      guint64 *next = &spare_addr;
      guint64 alignment;

      if (name == NULL)
        continue;
      is_lost |= grows_when_loaded (name);
      if (!(header.sh_flags & SHF_ALLOC))
        continue;
      if (header.sh_flags & SHF_EXECINSTR && !is_lost && !g_str_has_prefix (name, ".init") &&
          (keeps_exit_code || !g_str_has_prefix (name, ".exit")))
        next = &self->end;
      alignment = MAX (header.sh_addralign, 1);
      header.sh_addr = *next + (alignment - *next % alignment) % alignment;
      *next = header.sh_addr + header.sh_size;
      gelf_update_shdr (section, &header);
    }
}

SiftModule *
sift_module_new (SiftElf *file, guint64 start)
{
  g_autoptr (SiftModule) self = g_new (SiftModule, 1);

  *self = (SiftModule){ file, sift_symbol_table_new (), start, start };
  if (file->header.e_type != ET_REL || sift_elf_find_section (file, ".symtab", NULL) == NULL)
    return NULL;
  lay_out (self);
  sift_array_add (
      file->segments,
      &(GElf_Phdr){ .p_type = PT_LOAD, .p_flags = PF_X, .p_vaddr = start, .p_memsz = self->end - start });
  sift_symbol_table_add_elf (self->functions, file);
  sift_symbol_table_finish (self->functions);
  return g_steal_pointer (&self);
}

void
sift_module_free (SiftModule *self)
{
  sift_symbol_table_free (self->functions);
  sift_elf_free (self->file);
  g_free (self);
}

char *
sift_module_dup_release (const SiftModule *self)
{
  g_autofree char *magic = dup_version_magic (self->file);

  return magic != NULL ? g_strndup (magic, strcspn (magic, " ")) : NULL;
}

static gboolean
starts_like (const SiftSymbol *symbol, const SiftSymbolTable *listed)
{
  const SiftSymbol *other = sift_symbol_table_find (listed, symbol->addr);

  while (other != NULL && !g_str_equal (other->name, symbol->name))
    other = sift_symbol_table_get_alias (listed, other);
  return other != NULL && other->addr == symbol->addr;
}

gboolean
sift_module_agrees_with (const SiftModule *self, const SiftSymbolTable *listed)
{
  gsize n_symbols;
  const SiftSymbol *symbols = sift_symbol_table_get_all (self->functions, &n_symbols);

  for (gsize i = 0; i < n_symbols; i++)
    if (sift_elf_is_code (self->file, symbols[i].addr) && !symbols[i].is_open_ended &&
        !starts_like (&symbols[i], listed))
      return FALSE;
  return TRUE;
}

static int
hand_over_elf (Dwfl_Module *module,
               void **user_data,
               const char *name,
               Dwarf_Addr start,
               char **path,
               Elf **elf)
{
  *elf = g_steal_pointer (&((SiftElf *) *user_data)->elf);
  return -1;
}

static int
find_no_other_file (Dwfl_Module *module,
                    void **user_data,
                    const char *name,
                    Dwarf_Addr start,
                    const char *path,
                    const char *link,
                    GElf_Word checksum,
                    char **found_path)
{
  return -1;
}

static int
place_no_other_section (Dwfl_Module *module,
                        void **user_data,
                        const char *name,
                        Dwarf_Addr start,
                        const char *section_name,
                        GElf_Word section,
                        const GElf_Shdr *header,
                        Dwarf_Addr *addr)
{
  *addr = (Dwarf_Addr) -1;
  return 0;
}

/* From here on, @session owns the file's handle. */
static Dwarf *
open_dwarf (SiftModule *self, Dwfl *session)
{
  Dwfl_Module *module = dwfl_report_module (session, "", self->start, self->end);
  Dwarf_Addr bias;
  void **user_data;

  if (module == NULL || dwfl_report_end (session, NULL, NULL) != 0)
    return NULL;
  dwfl_module_info (module, &user_data, NULL, NULL, NULL, NULL, NULL, NULL);
  *user_data = self->file;
  sift_dwarf_prepare_relocation (self->file);
  return dwfl_module_getdwarf (module, &bias);
}

gboolean
sift_module_name (SiftModule *self, SiftNames *names)
{
  static const Dwfl_Callbacks callbacks = { hand_over_elf, find_no_other_file, place_no_other_section };
  gboolean has_dwarf = sift_elf_has_dwarf (self->file);
  /* Left to itself, libdw would take any file for dwz's shared one. */
  Dwfl *session = has_dwarf && sift_get_supplement_name (self->file) == NULL ? dwfl_begin (&callbacks) : NULL;
  Dwarf *dwarf = session != NULL ? open_dwarf (self, session) : NULL;
  gboolean is_complete = dwarf != NULL ? sift_dwarf_find_places (dwarf, self->file, self->file, names) ==
                                             SIFT_DWARF_LACKS_NOTHING
                                       : !has_dwarf;

  sift_names_apply_symbols (names, self->functions, 0);
  sift_module_free (self);
  dwfl_end (session);
  return is_complete;
}
