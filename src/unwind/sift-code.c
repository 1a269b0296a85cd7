#include "unwind/sift-code.h"

/* How many words on each side of an address are looked at where no symbol tells its instruction set. */
#define N_NEIGHBOURS 8

/* Code of one instruction set. It also ends where the next begins. */
typedef struct
{
  guint32 start;
  guint32 size;
  guint32 is_thumb;
} Stretch;

SiftCursor
sift_code_read (const SiftCode *self, guint64 elf_addr)
{
  size_t size = 0;
  const char *image = elf_rawfile (self->elf->elf, &size);
  SiftCursor file = sift_cursor_make (image, size, G_BYTE_ORDER != G_LITTLE_ENDIAN);

  for (guint i = 0; i < self->elf->segments->len; i++)
    {
      const GElf_Phdr *segment = sift_array_at (self->elf->segments, GElf_Phdr, i);
      guint64 offset = elf_addr - segment->p_vaddr;

      if (offset < segment->p_filesz)
        {
          sift_cursor_consume (&file, segment->p_offset + offset);
          return sift_cursor_slice (&file, MIN (segment->p_filesz - offset, sift_cursor_remaining (&file)),
                                    1);
        }
    }
  return sift_cursor_make (NULL, 0, FALSE);
}

gboolean
sift_code_matches (const SiftCode *self, guint64 elf_addr, const char *bytes, gsize size)
{
  SiftCursor code = sift_code_read (self, elf_addr);
  const guint8 *found = sift_cursor_consume (&code, size);

  return found != NULL && memcmp (found, bytes, size) == 0;
}

/* $a and $t mark where the instruction set changes, and a Thumb function's value is odd. */
static void
add_symbols (GArray *stretches, const SiftElf *elf, Elf_Data *symbols, gsize names)
{
  GElf_Sym symbol;

  for (int i = 0; gelf_getsym (symbols, i, &symbol) != NULL; i++)
    {
      const char *name = elf_strptr (elf->elf, names, symbol.st_name);
      guint32 value = (guint32) symbol.st_value;

      if (name == NULL || symbol.st_shndx == SHN_UNDEF)
        continue;
      if (name[0] == '$' && (name[1] == 'a' || name[1] == 't'))
        sift_array_add (stretches, &(Stretch){ value, G_MAXUINT32, name[1] == 't' });
      else if (GELF_ST_TYPE (symbol.st_info) == STT_FUNC && symbol.st_size > 0)
        sift_array_add (stretches, &(Stretch){ value & ~1U, (guint32) symbol.st_size, value & 1 });
    }
}

static int
compare_stretches (gconstpointer pointer_a, gconstpointer pointer_b)
{
  const Stretch *a = pointer_a;
  const Stretch *b = pointer_b;

  return a->start != b->start ? SIFT_COMPARE (a->start, b->start) : SIFT_COMPARE (a->size, b->size);
}

static GArray *
find_stretches (const SiftElf *elf)
{
  static const char *const arm_sections[] = { ".init", ".fini", ".plt", ".iplt" };
  GArray *stretches = sift_array_new (Stretch);
  GElf_Shdr header;

  for (gsize i = 0; i < G_N_ELEMENTS (arm_sections); i++)
    if (sift_elf_find_section (elf, arm_sections[i], &header) != NULL)
      sift_array_add (stretches, &(Stretch){ (guint32) header.sh_addr, (guint32) header.sh_size, FALSE });
  for (Elf_Scn *section = NULL; (section = elf_nextscn (elf->elf, section)) != NULL;)
    if (gelf_getshdr (section, &header) != NULL &&
        (header.sh_type == SHT_SYMTAB || header.sh_type == SHT_DYNSYM))
      add_symbols (stretches, elf, elf_getdata (section, NULL), header.sh_link);
  g_array_sort (stretches, compare_stretches);
  return stretches;
}

/* The store has the binary's address as one entry, and its stretches as the next. */
static const Stretch *
get_stretches (const SiftElf *elf, SiftInterner *store, gsize *n_stretches)
{
  guint32 n_before = sift_interner_get_count (store);
  guint32 key = sift_interner_add (store, &elf, sizeof elf);
  const Stretch *stretches;

  if (key == n_before)
    {
      g_autoptr (GArray) found = find_stretches (elf);

      /* An empty one at the end keeps the entry apart from that of another copy of the binary. */
      sift_array_add (found, &(Stretch){ G_MAXUINT32, 0, key });
      sift_interner_add (store, found->data, found->len * sizeof (Stretch));
    }
  stretches = sift_interner_get (store, key + 1, n_stretches);
  *n_stretches /= sizeof (Stretch);
  return stretches;
}

/* Most ARM instructions begin with the condition "always", and few words of Thumb code do. */
static int
vote_for_thumb (guint32 word)
{
  guint32 top = word >> 24;

  /* Floating-point and vector instructions look alike in both. */
  if (top == 0 || (top >= 0xec && top <= 0xef) || (top >= 0xf2 && top <= 0xf4))
    return 0;
  /* Thumb's wide arithmetic looks like an ARM branch, but mostly one of over 4 MB. */
  if ((top | 1) == 0xeb && (word >> 20 & 15) % 15 != 0)
    return 1;
  return top >> 4 != 0xe ? 1 : top < 0xe8 ? -3 : -1;
}

static gboolean
looks_like_thumb (const SiftCode *self, guint64 elf_addr)
{
  SiftCursor code = sift_code_read (self, (elf_addr & ~(guint64) 3) - N_NEIGHBOURS * sizeof (guint32));
  int votes = 0;

  for (int i = 0; i <= 2 * N_NEIGHBOURS; i++)
    votes += vote_for_thumb (sift_cursor_u32 (&code)) * (N_NEIGHBOURS + 1 - ABS (i - N_NEIGHBOURS));
  return votes > 0;
}

gboolean
sift_code_is_thumb (const SiftCode *self, SiftInterner *store, guint64 elf_addr)
{
  const Stretch *stretches;
  gsize low = 0;
  gsize high;

  if (self->arch->id != SIFT_ARCH_ARM)
    return FALSE;
  /* "bx pc" is how a PLT stub lets Thumb code in. */
  if (elf_addr & 2 || sift_code_matches (self, elf_addr, "\x78\x47", 2))
    return TRUE;

  stretches = get_stretches (self->elf, store, &high);
  while (low < high)
    {
      gsize middle = low + (high - low) / 2;

      if (stretches[middle].start <= elf_addr)
        low = middle + 1;
      else
        high = middle;
    }
  if (low > 0 && elf_addr - stretches[low - 1].start < stretches[low - 1].size)
    return (gboolean) stretches[low - 1].is_thumb;
  return looks_like_thumb (self, elf_addr);
}
