/* A vdso has symbols only for its entry points, and the compiler often makes one a mere jump to a static
 * function. That function does the entry point's work, so it gets its name. The index of the unwind tables
 * says where it ends. */

#include "symbols/sift-vdso.h"

#include "symbols/sift-eh-index.h"

#define LONGEST_STUB 16
#define AARCH64_HINT_MASK 0xfffff01fU
#define AARCH64_HINT 0xd503201fU

/* Where the code in @stub, which is at @addr, jumps to if that is all that it does. Otherwise 0. */
static guint64
find_target (guint machine, SiftCursor stub, guint64 addr)
{
  guint64 end = addr + sift_cursor_remaining (&stub);
  guint32 word;

  if (machine == EM_AARCH64)
    {
      while (((word = sift_cursor_u32 (&stub)) & AARCH64_HINT_MASK) == AARCH64_HINT)
        addr += sizeof word;
      return word >> 26 == 5 ? addr + (guint64) ((gint32) (word << 6) / 16) : 0;
    }
  if (machine != EM_X86_64 && machine != EM_386)
    return 0;
  /* endbr */
  if (sift_cursor_remaining (&stub) > 4 && memcmp (stub.at, "\xf3\x0f\x1e", 3) == 0)
    sift_cursor_consume (&stub, 4);
  word = sift_cursor_u8 (&stub);
  if (word == 0xe9 && sift_cursor_remaining (&stub) == 4)
    return end + (guint64) (gint32) sift_cursor_u32 (&stub);
  return word == 0xeb && sift_cursor_remaining (&stub) == 1 ? end + (guint64) (gint8) sift_cursor_u8 (&stub)
                                                            : 0;
}

void
sift_symbol_table_add_vdso_bodies (SiftSymbolTable *self, const SiftElf *vdso)
{
  GElf_Shdr text, symbols;
  Elf_Data *entries = elf_getdata (sift_elf_find_section (vdso, ".dynsym", &symbols), NULL);
  SiftEhIndex functions = sift_eh_index_make (vdso);
  GElf_Sym entry;

  if (sift_elf_find_section (vdso, ".text", &text) == NULL)
    return;
  for (int i = 0; gelf_getsym (entries, i, &entry) != NULL; i++)
    {
      SiftCursor code = sift_elf_read_section (vdso, ".text");
      SiftSymbol body = { .name = elf_strptr (vdso->elf, symbols.sh_link, entry.st_name),
                          .binding = SIFT_BINDING_WEAK };

      if (GELF_ST_TYPE (entry.st_info) != STT_FUNC || GELF_ST_BIND (entry.st_info) != STB_GLOBAL ||
          entry.st_size > LONGEST_STUB || body.name == NULL)
        continue;
      sift_cursor_consume (&code, entry.st_value - text.sh_addr);
      body.addr =
          find_target (vdso->header.e_machine, sift_cursor_slice (&code, entry.st_size, 1), entry.st_value);
      if ((body.size = sift_eh_index_find_size (&functions, body.addr)) > 0)
        sift_symbol_table_add (self, &body);
    }
}
