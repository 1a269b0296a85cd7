/* PLT stubs have no symbols. Each jumps through a slot of the GOT, and the slot's relocation names its
 * target. Linkers order and size stubs differently, so the jumps themselves are looked for. */

#include "symbols/sift-symbol-table.h"
#include "util/sift-cursor.h"

/* What binutils calls the target of a stub that a nameless function chooses. */
#define NAMELESS "*ABS*"

typedef struct
{
  guint machine;
  guint jump_slot, glob_dat, irelative; /* relocation types */
  guint alignment;
  guint max_size;
  /* Reads a stub up to its jump, and returns the slot's address or 0. */
  guint64 (*find_slot) (SiftCursor *code, guint64 addr, guint64 got);
} Dialect;

static gboolean
skip_bytes (SiftCursor *code, const char *bytes)
{
  gsize size = strlen (bytes);

  return sift_cursor_remaining (code) >= size && memcmp (code->at, bytes, size) == 0 &&
         sift_cursor_consume (code, size);
}

/* [endbr64] [bnd] jmp *SLOT(%rip) */
static guint64
find_x86_64_slot (SiftCursor *code, guint64 addr, guint64 got)
{
  const guint8 *start = code->at;
  gint32 distance;

  skip_bytes (code, "\xf3\x0f\x1e\xfa");
  skip_bytes (code, "\xf2");
  if (!skip_bytes (code, "\xff\x25"))
    return 0;
  distance = (gint32) sift_cursor_u32 (code);
  return addr + (guint64) (code->at - start) + (guint64) distance;
}

/* [endbr32] jmp *SLOT, or jmp *OFFSET(%ebx) */
static guint64
find_i386_slot (SiftCursor *code, guint64 addr, guint64 got)
{
  skip_bytes (code, "\xf3\x0f\x1e\xfb");
  if (skip_bytes (code, "\xff\x25"))
    return sift_cursor_u32 (code);
  return skip_bytes (code, "\xff\xa3") ? (guint32) (got + sift_cursor_u32 (code)) : 0;
}

/* [bti c] adrp x16, PAGE; ldr x17, [x16, #OFFSET] */
static guint64
find_aarch64_slot (SiftCursor *code, guint64 addr, guint64 got)
{
  guint64 page = (addr + (skip_bytes (code, "\x5f\x24\x03\xd5") ? 4 : 0)) >> 12;
  guint32 adrp = sift_cursor_u32 (code);
  guint32 ldr = sift_cursor_u32 (code);

  if ((adrp & 0x9f00001f) != 0x90000010 || (ldr & 0xffc003ff) != 0xf9400211)
    return 0;
  page += (adrp >> 3 & 0xffffc) + (adrp >> 29 & 3) - (guint64) (adrp >> 3 & 0x100000);
  return (page << 12) + 8 * (guint64) (ldr >> 10 & 0xfff);
}

/* [bx pc; nop] add ip, pc, #A; add ip, ip, #B; …; ldr pc, [ip, #C]!
 * or, from lld: ldr ip, DISTANCE; add ip, ip, pc; ldr pc, [ip]; DISTANCE */
static guint64
find_arm_slot (SiftCursor *code, guint64 addr, guint64 got)
{
  guint32 slot = (guint32) addr + 8;
  guint32 word = sift_cursor_u32 (code);

  if ((word & 0xffff) == 0x4778)
    {
      slot += 4;
      word = sift_cursor_u32 (code);
    }
  if (word == 0xe59fc004 && sift_cursor_consume (code, 8))
    return slot + 4 + sift_cursor_u32 (code);
  if (word >> 12 != 0xe28fc)
    return 0;
  do
    {
      guint rotation = word >> 7 & 30;

      slot += (word & 0xff) >> rotation | (word & 0xff) << (-rotation & 31);
      word = sift_cursor_u32 (code);
    }
  while (word >> 12 == 0xe28cc);
  return word >> 12 == 0xe5bcf ? slot + (word & 0xfff) : 0;
}

static const Dialect dialects[] = {
  { EM_X86_64, R_X86_64_JUMP_SLOT, R_X86_64_GLOB_DAT, R_X86_64_IRELATIVE, 8, 16, find_x86_64_slot },
  { EM_386, R_386_JMP_SLOT, R_386_GLOB_DAT, R_386_IRELATIVE, 8, 16, find_i386_slot },
  { EM_AARCH64, R_AARCH64_JUMP_SLOT, R_AARCH64_GLOB_DAT, R_AARCH64_IRELATIVE, 4, 24, find_aarch64_slot },
  { EM_ARM, R_ARM_JUMP_SLOT, R_ARM_GLOB_DAT, R_ARM_IRELATIVE, 4, 20, find_arm_slot },
};

/* "strchr" beats "index" and "__strchr". */
static gboolean
is_better_name (const char *name, const char *other)
{
  if (other == NULL || strspn (name, "_") != strspn (other, "_"))
    return other == NULL || strspn (name, "_") < strspn (other, "_");
  return strlen (name) > strlen (other);
}

/* The address of a function that chooses an implementation → the name of what it chooses. */
static GHashTable *
read_ifuncs (const SiftElf *elf)
{
  GHashTable *ifuncs = g_hash_table_new (NULL, NULL);

  for (Elf_Scn *section = NULL; (section = elf_nextscn (elf->elf, section)) != NULL;)
    {
      GElf_Shdr header;
      GElf_Sym symbol;
      Elf_Data *symbols;
      char *name;

      if (gelf_getshdr (section, &header) == NULL ||
          (header.sh_type != SHT_SYMTAB && header.sh_type != SHT_DYNSYM))
        continue;
      symbols = elf_getdata (section, NULL);
      for (int i = 0; gelf_getsym (symbols, i, &symbol) != NULL; i++)
        if (GELF_ST_TYPE (symbol.st_info) == STT_GNU_IFUNC &&
            (name = elf_strptr (elf->elf, header.sh_link, symbol.st_name)) != NULL &&
            is_better_name (name, g_hash_table_lookup (ifuncs, GSIZE_TO_POINTER (symbol.st_value))))
          g_hash_table_insert (ifuncs, GSIZE_TO_POINTER (symbol.st_value), name);
    }
  return ifuncs;
}

static guint32
read_word (const SiftElf *elf, guint64 elf_addr)
{
  size_t size = 0;
  const char *image = elf_rawfile (elf->elf, &size);

  for (guint i = 0; i < elf->segments->len; i++)
    {
      const GElf_Phdr *segment = sift_array_at (elf->segments, GElf_Phdr, i);
      SiftCursor file = sift_cursor_make (image, size, G_BYTE_ORDER != G_LITTLE_ENDIAN);

      if (elf_addr - segment->p_vaddr < segment->p_filesz &&
          sift_cursor_consume (&file, elf_addr - segment->p_vaddr + segment->p_offset))
        return sift_cursor_u32 (&file);
    }
  return 0;
}

static gboolean
get_relocation (Elf_Data *relocations, guint type, int i, GElf_Rela *relocation)
{
  GElf_Rel plain;

  if (type == SHT_RELA)
    return gelf_getrela (relocations, i, relocation) != NULL;
  if (gelf_getrel (relocations, i, &plain) == NULL)
    return FALSE;
  *relocation = (GElf_Rela){ plain.r_offset, plain.r_info };
  return TRUE;
}

/* Slot address → the name of the symbol that it gets. */
static GHashTable *
read_slots (const SiftElf *elf, const Dialect *dialect)
{
  GHashTable *slots = g_hash_table_new (NULL, NULL);
  g_autoptr (GHashTable) ifuncs = NULL;

  for (Elf_Scn *section = NULL; (section = elf_nextscn (elf->elf, section)) != NULL;)
    {
      GElf_Shdr header, symbols_header = { 0 };
      Elf_Data *relocations, *symbols;
      GElf_Rela relocation;
      GElf_Sym symbol;

      if (gelf_getshdr (section, &header) == NULL ||
          (header.sh_type != SHT_RELA && header.sh_type != SHT_REL))
        continue;
      gelf_getshdr (elf_getscn (elf->elf, header.sh_link), &symbols_header);
      relocations = elf_getdata (section, NULL);
      symbols = elf_getdata (elf_getscn (elf->elf, header.sh_link), NULL);
      for (int i = 0; get_relocation (relocations, header.sh_type, i, &relocation); i++)
        {
          guint64 type = GELF_R_TYPE (relocation.r_info);
          const char *name = NULL;

          if ((type == dialect->jump_slot || type == dialect->glob_dat) &&
              gelf_getsym (symbols, (int) GELF_R_SYM (relocation.r_info), &symbol) != NULL)
            name = elf_strptr (elf->elf, symbols_header.sh_link, symbol.st_name);
          else if (type == dialect->irelative)
            {
              /* A relocation without an addend has it in the slot. */
              guint64 chooser = header.sh_type == SHT_RELA ? (guint64) relocation.r_addend
                                                           : read_word (elf, relocation.r_offset);

              if (ifuncs == NULL)
                ifuncs = read_ifuncs (elf);
              if ((name = g_hash_table_lookup (ifuncs, GSIZE_TO_POINTER (chooser))) == NULL)
                name = NAMELESS;
            }
          if (name != NULL)
            g_hash_table_insert (slots, GSIZE_TO_POINTER (relocation.r_offset), (gpointer) name);
        }
    }
  return slots;
}

/* A stub ends where the next begins. */
static void
add_stub (SiftSymbolTable *self, const Dialect *dialect, const char *target, guint64 start, guint64 end)
{
  if (target != NULL)
    sift_symbol_table_add (
        self, &(SiftSymbol){ .addr = start,
                             .size = MIN (end - start, dialect->max_size),
                             .name = sift_symbol_table_keep (self, g_strconcat (target, "@plt", NULL)),
                             .binding = SIFT_BINDING_LOCAL });
}

static void
add_stubs (SiftSymbolTable *self, const SiftElf *elf, const Dialect *dialect)
{
  static const char *const sections[] = { ".plt", ".plt.sec", ".plt.got", ".iplt" };
  g_autoptr (GHashTable) slots = read_slots (elf, dialect);
  GElf_Shdr got = { 0 };

  if (sift_elf_find_section (elf, ".got.plt", &got) == NULL)
    sift_elf_find_section (elf, ".got", &got);
  for (gsize i = 0; i < G_N_ELEMENTS (sections); i++)
    {
      GElf_Shdr header;
      Elf_Data *data = elf_getdata (sift_elf_find_section (elf, sections[i], &header), NULL);
      const char *target = NULL;
      guint64 start = 0;
      gsize size;

      if (data == NULL)
        continue;
      for (gsize offset = 0; offset < data->d_size; offset += size)
        {
          SiftCursor code = sift_cursor_make (data->d_buf, data->d_size, G_BYTE_ORDER != G_LITTLE_ENDIAN);
          guint64 addr = header.sh_addr + offset;
          const char *found;

          sift_cursor_consume (&code, offset);
          found =
              g_hash_table_lookup (slots, GSIZE_TO_POINTER (dialect->find_slot (&code, addr, got.sh_addr)));
          size = dialect->alignment;
          if (found == NULL || code.overrun)
            continue;
          add_stub (self, dialect, target, start, addr);
          target = found;
          start = addr;
          while (offset + size < data->d_size - sift_cursor_remaining (&code))
            size += dialect->alignment;
        }
      add_stub (self, dialect, target, start, header.sh_addr + data->d_size);
    }
}

void
sift_symbol_table_add_plt (SiftSymbolTable *self, const SiftElf *elf)
{
  for (gsize i = 0; i < G_N_ELEMENTS (dialects); i++)
    if (dialects[i].machine == elf->header.e_machine)
      add_stubs (self, elf, &dialects[i]);
}
