#include "symbols/sift-dwarf-lines.h"

#include <dwarf.h>

#include "symbols/sift-elf.h"
#include "util/sift-cursor.h"

typedef struct
{
  SiftCursor code;
  guint8 instruction_size;
  gint8 line_base;
  guint8 line_range;
  guint8 opcode_base;
  const guint8 *n_operands;

  SiftLineSpan state; /* `start` is the address */
  SiftLineSpan row;   /* the last one, if `has_row` */
  gboolean has_row;
  gboolean is_dropped;
  guint64 dropped_end;
  GArray *spans;
} Program;

/* libdw has inflated the section by now. */
static gboolean
read_header (Program *self, Dwarf_Die *unit)
{
  SiftElf file = { .elf = dwarf_getelf (dwarf_cu_getdwarf (unit->cu)) };
  Elf_Scn *section = sift_elf_find_section (&file, ".debug_line", NULL);
  Elf_Data *data =
      elf_getdata (section != NULL ? section : sift_elf_find_section (&file, ".zdebug_line", NULL), NULL);
  Dwarf_Attribute attribute;
  SiftCursor cursor, header;
  Dwarf_Word offset;
  gboolean is_wide;
  guint32 length;
  guint16 version;

  if (data == NULL || gelf_getehdr (file.elf, &file.header) == NULL ||
      dwarf_formudata (dwarf_attr (unit, DW_AT_stmt_list, &attribute), &offset) != 0)
    return FALSE;
  cursor = sift_cursor_make (data->d_buf, data->d_size,
                             (file.header.e_ident[EI_DATA] == ELFDATA2MSB) != (G_BYTE_ORDER == G_BIG_ENDIAN));
  sift_cursor_consume (&cursor, offset);
  length = sift_cursor_u32 (&cursor);
  is_wide = length == G_MAXUINT32;
  self->code = sift_cursor_slice (&cursor, is_wide ? sift_cursor_u64 (&cursor) : length, 1);
  version = sift_cursor_u16 (&self->code);
  sift_cursor_consume (&self->code, version >= 5 ? 2 : 0); /* the sizes of an address and of a segment */
  header = sift_cursor_slice (&self->code,
                              is_wide ? sift_cursor_u64 (&self->code) : sift_cursor_u32 (&self->code), 1);
  self->instruction_size = sift_cursor_u8 (&header);
  sift_cursor_consume (&header, version >= 4 ? 2 : 1); /* operations per instruction, and default_is_stmt */
  self->line_base = (gint8) sift_cursor_u8 (&header);
  self->line_range = sift_cursor_u8 (&header);
  self->opcode_base = sift_cursor_u8 (&header);
  self->n_operands = sift_cursor_consume (&header, self->opcode_base - 1);
  return !header.overrun && self->line_range > 0;
}

static void
add_row (Program *self)
{
  if (!self->has_row)
    self->is_dropped = self->state.start <= 1;
  self->row.end = self->state.start;
  if (self->is_dropped)
    self->dropped_end = MAX (self->dropped_end, self->state.start);
  else if (self->has_row && self->row.start < self->row.end)
    sift_array_add (self->spans, &self->row);
  self->row = self->state;
  self->has_row = TRUE;
}

static void
run_extended (Program *self)
{
  SiftCursor operands = sift_cursor_slice (&self->code, sift_cursor_leb128 (&self->code, FALSE), 1);
  guint8 opcode = sift_cursor_u8 (&operands);

  if (opcode == DW_LNE_set_address)
    self->state.start =
        sift_cursor_remaining (&operands) == 4 ? sift_cursor_u32 (&operands) : sift_cursor_u64 (&operands);
  else if (opcode == DW_LNE_end_sequence)
    {
      add_row (self);
      self->has_row = FALSE;
      self->state = (SiftLineSpan){ .file = 1, .line = 1 };
    }
}

static void
run_opcode (Program *self, guint8 opcode)
{
  SiftLineSpan *state = &self->state;

  if (opcode >= self->opcode_base)
    {
      state->start += (guint64) ((opcode - self->opcode_base) / self->line_range) * self->instruction_size;
      state->line += (guint) (self->line_base + (opcode - self->opcode_base) % self->line_range);
      add_row (self);
    }
  else if (opcode == 0)
    run_extended (self);
  else if (opcode == DW_LNS_copy)
    add_row (self);
  else if (opcode == DW_LNS_advance_pc)
    state->start += sift_cursor_leb128 (&self->code, FALSE) * self->instruction_size;
  else if (opcode == DW_LNS_advance_line)
    state->line += (guint) sift_cursor_leb128 (&self->code, TRUE);
  else if (opcode == DW_LNS_set_file)
    state->file = sift_cursor_leb128 (&self->code, FALSE);
  else if (opcode == DW_LNS_const_add_pc)
    state->start += (guint64) ((255 - self->opcode_base) / self->line_range) * self->instruction_size;
  else if (opcode == DW_LNS_fixed_advance_pc)
    state->start += sift_cursor_u16 (&self->code);
  else
    for (guint i = 0; i < self->n_operands[opcode - 1]; i++)
      sift_cursor_leb128 (&self->code, FALSE);
}

guint64
sift_dwarf_find_covered_lines (Dwarf_Die *unit, GArray *spans)
{
  Program program = { .state = { .file = 1, .line = 1 }, .spans = spans };
  Dwarf_Lines *lines;
  Dwarf_Addr lowest;
  size_t n_lines;

  g_array_set_size (spans, 0);
  if (dwarf_getsrclines (unit, &lines, &n_lines) != 0 ||
      dwarf_lineaddr (dwarf_onesrcline (lines, 0), &lowest) != 0 || lowest > 1 ||
      !read_header (&program, unit))
    return 0;
  while (sift_cursor_remaining (&program.code) > 0)
    run_opcode (&program, sift_cursor_u8 (&program.code));
  for (guint i = spans->len; i-- > 0;)
    if (g_array_index (spans, SiftLineSpan, i).start > program.dropped_end)
      g_array_remove_index_fast (spans, i);
  return program.dropped_end;
}
