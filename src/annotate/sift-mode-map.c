#include "annotate/sift-mode-map.h"

typedef struct
{
  guint64 elf_addr;
  SiftCodeMode mode;
} Mark;

struct _SiftModeMap
{
  GArray *marks; /* by address */
};

/* A stripped file has lost its "$a", "$t" and "$d", but the address of a Thumb function is still odd. */
static void
add_symbol (GArray *marks, const SiftElf *elf, const GElf_Sym *symbol, const char *name)
{
  gboolean is_arm = elf->header.e_machine == EM_ARM;
  guint type = GELF_ST_TYPE (symbol->st_info);
  guint64 even_addr = symbol->st_value & ~(guint64) 1;
  GElf_Shdr home;

  if (name == NULL || gelf_getshdr (elf_getscn (elf->elf, symbol->st_shndx), &home) == NULL ||
      !(home.sh_flags & SHF_EXECINSTR))
    return;
  if (name[0] == '$' && name[1] != '\0' && strchr ("atxd", name[1]) != NULL &&
      (name[2] == '\0' || name[2] == '.'))
    sift_array_add (marks, &(Mark){ symbol->st_value, name[1] == 'd'   ? SIFT_CODE_MODE_DATA
                                                      : name[1] == 't' ? SIFT_CODE_MODE_THUMB
                                                                       : SIFT_CODE_MODE_USUAL });
  else if (type == STT_FUNC || type == STT_GNU_IFUNC)
    sift_array_add (marks,
                    &(Mark){ even_addr, is_arm && even_addr != symbol->st_value ? SIFT_CODE_MODE_THUMB
                                                                                : SIFT_CODE_MODE_USUAL });
}

static void
add_file (GArray *marks, const SiftElf *elf)
{
  GElf_Shdr header;

  if (sift_elf_find_section (elf, ".plt", &header) != NULL)
    sift_array_add (marks, &(Mark){ header.sh_addr, SIFT_CODE_MODE_USUAL });
  for (Elf_Scn *section = NULL; (section = elf_nextscn (elf->elf, section)) != NULL;)
    {
      GElf_Sym symbol;
      Elf_Data *data;

      if (gelf_getshdr (section, &header) == NULL ||
          (header.sh_type != SHT_SYMTAB && header.sh_type != SHT_DYNSYM) ||
          (data = elf_getdata (section, NULL)) == NULL)
        continue;
      for (int i = 0; gelf_getsym (data, i, &symbol) != NULL; i++)
        add_symbol (marks, elf, &symbol, elf_strptr (elf->elf, header.sh_link, symbol.st_name));
    }
}

static int
compare_marks (gconstpointer pointer_a, gconstpointer pointer_b)
{
  const Mark *a = pointer_a;
  const Mark *b = pointer_b;

  return a->elf_addr != b->elf_addr ? SIFT_COMPARE (a->elf_addr, b->elf_addr)
                                    : SIFT_COMPARE (a->mode, b->mode);
}

SiftModeMap *
sift_mode_map_new (const SiftElf *binary, const SiftElf *debug_file)
{
  SiftModeMap *self = g_new (SiftModeMap, 1);

  self->marks = sift_array_new (Mark);
  if (binary->header.e_machine != EM_ARM && binary->header.e_machine != EM_AARCH64)
    return self;
  add_file (self->marks, binary);
  if (debug_file != binary)
    add_file (self->marks, debug_file);
  g_array_sort (self->marks, compare_marks);
  return self;
}

void
sift_mode_map_free (SiftModeMap *self)
{
  g_array_unref (self->marks);
  g_free (self);
}

SiftCodeMode
sift_mode_map_find (const SiftModeMap *self, guint64 elf_addr, guint64 *end)
{
  const Mark *marks = (const Mark *) self->marks->data;
  guint low = 0;
  guint high = self->marks->len;

  while (low < high)
    {
      guint middle = low + (high - low) / 2;

      if (marks[middle].elf_addr <= elf_addr)
        low = middle + 1;
      else
        high = middle;
    }
  *end = low < self->marks->len ? marks[low].elf_addr : G_MAXUINT64;
  return low > 0 ? marks[low - 1].mode : SIFT_CODE_MODE_USUAL;
}
