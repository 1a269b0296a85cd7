#include "annotate/sift-slots.h"

#include "symbols/sift-demangle.h"
#include "util/sift-id-table.h"

typedef struct
{
  const char *symbol;
  guint64 target;
} Slot;

struct _SiftSlots
{
  const SiftElf *elf;
  SiftIdTable *slots; /* by address */
};

SiftSlots *
sift_slots_new (const SiftElf *elf)
{
  return g_memdup2 (&(SiftSlots){ elf }, sizeof (SiftSlots));
}

void
sift_slots_free (SiftSlots *self)
{
  g_clear_pointer (&self->slots, sift_id_table_free);
  g_free (self);
}

/* Only the GOT's pointers stay as they are: a program may change its others. */
static void
read_section (SiftSlots *self, Elf_Scn *section, const GElf_Shdr *header)
{
  Elf_Scn *table = elf_getscn (self->elf->elf, header->sh_link);
  Elf_Data *relocations = elf_getdata (section, NULL);
  Elf_Data *symbols = elf_getdata (table, NULL);
  GElf_Shdr table_header, got;
  GElf_Rela relocation;
  GElf_Sym symbol;

  if (sift_elf_find_section (self->elf, ".got", &got) == NULL)
    got = (GElf_Shdr){ 0 };
  for (int i = 0; gelf_getrela (relocations, i, &relocation) != NULL; i++)
    {
      guint64 type = GELF_R_TYPE (relocation.r_info);

      if (type == R_X86_64_RELATIVE && relocation.r_offset - got.sh_addr < got.sh_size)
        ((Slot *) sift_id_table_get (self->slots, relocation.r_offset))->target =
            (guint64) relocation.r_addend;
      else if ((type == R_X86_64_GLOB_DAT || type == R_X86_64_JUMP_SLOT) &&
               gelf_getshdr (table, &table_header) != NULL &&
               gelf_getsym (symbols, (int) GELF_R_SYM (relocation.r_info), &symbol) != NULL)
        ((Slot *) sift_id_table_get (self->slots, relocation.r_offset))->symbol =
            elf_strptr (self->elf->elf, table_header.sh_link, symbol.st_name);
    }
}

static Slot
find_slot (SiftSlots *self, guint64 slot)
{
  GElf_Shdr header;

  if (slot == 0 || self->elf->header.e_machine != EM_X86_64)
    return (Slot){ 0 };
  if (self->slots == NULL)
    {
      self->slots = sift_id_table_new (sizeof (Slot));
      for (Elf_Scn *section = NULL; (section = elf_nextscn (self->elf->elf, section)) != NULL;)
        if (gelf_getshdr (section, &header) != NULL && header.sh_type == SHT_RELA &&
            header.sh_flags & SHF_ALLOC)
          read_section (self, section, &header);
    }
  return *(Slot *) sift_id_table_get (self->slots, slot);
}

char *
sift_slots_dup_name (SiftSlots *self, guint64 slot)
{
  const char *symbol = find_slot (self, slot).symbol;

  return symbol != NULL ? sift_demangle (symbol) : NULL;
}

guint64
sift_slots_get_target (SiftSlots *self, guint64 slot)
{
  return find_slot (self, slot).target;
}
