/* Only the encoding that linkers and compilers use by default is read: signed offsets of four bytes. */

#include "symbols/sift-eh-index.h"

#include <dwarf.h>

#define ROW_SIZE 8

static SiftCursor
read_section (const SiftElf *elf, const char *name, guint64 *elf_addr)
{
  GElf_Shdr header;

  if (sift_elf_find_section (elf, name, &header) != NULL)
    *elf_addr = header.sh_addr;
  return sift_elf_read_section (elf, name);
}

static guint64
read_address (SiftCursor *cursor, guint64 base)
{
  return base + (guint64) (gint32) sift_cursor_u32 (cursor);
}

SiftEhIndex
sift_eh_index_make (const SiftElf *elf)
{
  /* The version, and the encodings of the address of .eh_frame, of the count and of the rows. */
  static const guint8 usual[] = { 1, DW_EH_PE_pcrel | DW_EH_PE_sdata4, DW_EH_PE_udata4,
                                  DW_EH_PE_datarel | DW_EH_PE_sdata4 };
  SiftEhIndex self = { .table = sift_cursor_make (NULL, 0, FALSE) };
  SiftCursor header = read_section (elf, ".eh_frame_hdr", &self.table_base);
  const guint8 *form = sift_cursor_consume (&header, sizeof usual + 4);
  guint32 n_rows = sift_cursor_u32 (&header);

  self.eh_frame = read_section (elf, ".eh_frame", &self.eh_frame_addr);
  if (form != NULL && memcmp (form, usual, sizeof usual) == 0)
    self.table = sift_cursor_slice (&header, n_rows, ROW_SIZE);
  return self;
}

static guint64
read_size (const SiftEhIndex *self, guint64 entry_addr, guint64 elf_addr)
{
  guint64 field_addr = entry_addr + 8; /* after the entry's length and its link to the common part */
  SiftCursor entry = self->eh_frame;

  sift_cursor_consume (&entry, field_addr - self->eh_frame_addr);
  return read_address (&entry, field_addr) == elf_addr ? sift_cursor_u32 (&entry) : 0;
}

guint64
sift_eh_index_find_size (const SiftEhIndex *self, guint64 elf_addr)
{
  gsize low = 0;
  gsize high = sift_cursor_remaining (&self->table) / ROW_SIZE;

  while (low < high)
    {
      gsize middle = low + (high - low) / 2;
      SiftCursor row = self->table;
      guint64 start;

      sift_cursor_consume_array (&row, middle, ROW_SIZE);
      start = read_address (&row, self->table_base);
      if (start == elf_addr)
        return read_size (self, read_address (&row, self->table_base), elf_addr);
      if (start < elf_addr)
        low = middle + 1;
      else
        high = middle;
    }
  return 0;
}
