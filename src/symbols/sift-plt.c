/* PLT stubs have no symbols. Each jumps through a slot of the GOT, and the slot's relocation names its
 * target. Linkers order stubs and relocations differently, so the jump itself is read. */

#include "symbols/sift-symbol-table.h"
#include "util/sift-cursor.h"

#define X86_64_STUB_SIZE 16

/* Slot address → the name of the symbol that it gets. */
static GHashTable *
read_slots (const SiftElf *elf)
{
  GHashTable *slots = g_hash_table_new (NULL, NULL);

  for (Elf_Scn *section = NULL; (section = elf_nextscn (elf->elf, section)) != NULL;)
    {
      GElf_Shdr header, symbols_header;
      Elf_Data *relocations, *symbols;
      GElf_Rela relocation;
      GElf_Sym symbol;

      if (gelf_getshdr (section, &header) == NULL || header.sh_type != SHT_RELA ||
          gelf_getshdr (elf_getscn (elf->elf, header.sh_link), &symbols_header) == NULL)
        continue;
      relocations = elf_getdata (section, NULL);
      symbols = elf_getdata (elf_getscn (elf->elf, header.sh_link), NULL);
      for (int i = 0; gelf_getrela (relocations, i, &relocation) != NULL; i++)
        if ((GELF_R_TYPE (relocation.r_info) == R_X86_64_JUMP_SLOT ||
             GELF_R_TYPE (relocation.r_info) == R_X86_64_GLOB_DAT) &&
            gelf_getsym (symbols, (int) GELF_R_SYM (relocation.r_info), &symbol) != NULL)
          g_hash_table_insert (slots, GSIZE_TO_POINTER (relocation.r_offset),
                               elf_strptr (elf->elf, symbols_header.sh_link, symbol.st_name));
        else if (GELF_R_TYPE (relocation.r_info) == R_X86_64_IRELATIVE)
          g_hash_table_insert (slots, GSIZE_TO_POINTER (relocation.r_offset), (gpointer) "*ABS*");
    }
  return slots;
}

static gboolean
skip_bytes (SiftCursor *code, const char *bytes)
{
  gsize size = strlen (bytes);

  return sift_cursor_remaining (code) >= size && memcmp (code->at, bytes, size) == 0 &&
         sift_cursor_consume (code, size);
}

/* A stub is "[endbr64] [bnd] jmp *SLOT(%rip)". Returns the slot's address, or 0. */
static guint64
find_slot (SiftCursor code, guint64 addr)
{
  const guint8 *start = code.at;
  gint32 distance;

  skip_bytes (&code, "\xf3\x0f\x1e\xfa");
  skip_bytes (&code, "\xf2");
  if (!skip_bytes (&code, "\xff\x25"))
    return 0;
  distance = (gint32) sift_cursor_u32 (&code);
  return addr + (guint64) (code.at - start) + (guint64) distance;
}

void
sift_symbol_table_add_plt (SiftSymbolTable *self, const SiftElf *elf)
{
  static const char *const sections[] = { ".plt", ".plt.sec", ".plt.got" };
  g_autoptr (GHashTable) slots = NULL;

  if (elf->header.e_machine != EM_X86_64)
    return;
  slots = read_slots (elf);
  for (gsize i = 0; i < G_N_ELEMENTS (sections); i++)
    {
      GElf_Shdr header;
      Elf_Data *data = elf_getdata (sift_elf_find_section (elf, sections[i], &header), NULL);
      SiftSymbol stub = { .binding = SIFT_BINDING_LOCAL };
      SiftCursor code;

      if (data == NULL)
        continue;
      code = sift_cursor_make (data->d_buf, data->d_size, G_BYTE_ORDER != G_LITTLE_ENDIAN);
      stub.size = header.sh_entsize >= 8 ? header.sh_entsize : X86_64_STUB_SIZE;
      for (stub.addr = header.sh_addr; sift_cursor_remaining (&code) >= stub.size; stub.addr += stub.size)
        {
          guint64 slot = find_slot (sift_cursor_slice (&code, stub.size, 1), stub.addr);
          const char *target = g_hash_table_lookup (slots, GSIZE_TO_POINTER (slot));

          if (target == NULL)
            continue;
          stub.name = sift_symbol_table_keep (self, g_strconcat (target, "@plt", NULL));
          sift_symbol_table_add (self, &stub);
        }
    }
}
