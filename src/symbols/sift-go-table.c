#include "symbols/sift-go-table.h"

#define MAGIC_1_18 0xfffffff0
#define MAGIC_1_20 0xfffffff1
#define FLAG_TOP_FRAME 1
#define FLAG_SP_WRITE 2
/* What a linker may leave after the last function. */
#define MAX_PADDING 64

/* Offsets in a function's record. */
enum
{
  NAME = 4,
  FRAME_SIZES = 16,
  FLAGS_1_18 = 37,
  FLAGS_1_20 = 41,
};

/* The words of the header. */
enum
{
  N_FUNCTIONS,
  TEXT_ADDR = 2,
  NAMES,
  RUNS = 6,
  FUNCTIONS,
  N_WORDS
};

static SiftCursor
skip (SiftCursor cursor, guint64 size)
{
  sift_cursor_consume (&cursor, size);
  return cursor;
}

static guint32
get_u32 (SiftCursor cursor, guint64 offset)
{
  sift_cursor_consume (&cursor, offset);
  return sift_cursor_u32 (&cursor);
}

/* The index has a start and the place of a record for each function, and then the end of the last. */
static guint64
get_start (const SiftGoTable *self, guint32 number)
{
  return self->text_addr + get_u32 (self->functions, 8 * (guint64) number);
}

static SiftCursor
get_record (const SiftGoTable *self, guint32 number)
{
  return skip (self->functions, get_u32 (self->functions, 8 * (guint64) number + 4));
}

static const char *
get_name (const SiftGoTable *self, SiftCursor record)
{
  SiftCursor names = skip (self->names, get_u32 (record, NAME));
  gsize length;
  const char *name = sift_cursor_peek_text (&names, &length);

  return length < sift_cursor_remaining (&names) ? name : "";
}

/* A header need not say where the code starts. That is only certain if .text holds nothing else. */
static gboolean
take_text_section (SiftGoTable *self, const SiftElf *elf)
{
  GElf_Shdr text;

  if (sift_elf_find_section (elf, ".text", &text) == NULL ||
      text.sh_size - get_start (self, self->n_functions) >= MAX_PADDING)
    return FALSE;
  self->text_addr = text.sh_addr;
  return TRUE;
}

SiftGoTable
sift_go_table_make (const SiftElf *elf)
{
  gboolean is_relocated = sift_elf_find_section (elf, ".gopclntab", NULL) == NULL;
  SiftCursor table = sift_elf_read_section (elf, is_relocated ? ".data.rel.ro.gopclntab" : ".gopclntab");
  SiftCursor header = table;
  guint32 magic = sift_cursor_u32 (&header);
  SiftGoTable self = { .flags_offset = magic == MAGIC_1_18 ? FLAGS_1_18 : FLAGS_1_20 };
  guint64 words[N_WORDS];
  guint word_size;

  sift_cursor_consume (&header, 2);
  self.instruction_size = sift_cursor_u8 (&header);
  word_size = sift_cursor_u8 (&header);
  for (guint i = 0; i < N_WORDS; i++)
    words[i] = word_size == 4 ? sift_cursor_u32 (&header) : sift_cursor_u64 (&header);
  if ((magic != MAGIC_1_18 && magic != MAGIC_1_20) || header.overrun)
    return (SiftGoTable){ 0 };

  self.n_functions = (guint32) words[N_FUNCTIONS];
  self.text_addr = words[TEXT_ADDR];
  self.names = skip (table, words[NAMES]);
  self.runs = skip (table, words[RUNS]);
  self.functions = skip (table, words[FUNCTIONS]);
  if (words[N_FUNCTIONS] >= sift_cursor_remaining (&self.functions) / 8 ||
      (self.text_addr == 0 && !take_text_section (&self, elf)))
    return (SiftGoTable){ 0 };
  return self;
}

/* Each run is a change of the size, with its sign in the lowest bit, and a length of code. */
static gint64
find_frame_size (const SiftGoTable *self, SiftCursor record, guint64 offset)
{
  guint32 place = get_u32 (record, FRAME_SIZES);
  SiftCursor runs = skip (self->runs, place);
  guint32 size = G_MAXUINT32;
  guint64 end = 0;
  guint32 change;

  while (place != 0 && (change = (guint32) sift_cursor_leb128 (&runs, FALSE)) != 0)
    {
      size += change >> 1 ^ -(change & 1);
      end += sift_cursor_leb128 (&runs, FALSE) * self->instruction_size;
      if (offset < end)
        return (gint32) size;
    }
  return -1;
}

gboolean
sift_go_table_find (const SiftGoTable *self, guint64 elf_addr, SiftGoFrame *frame)
{
  guint32 low = 0;
  guint32 high = self->n_functions;
  SiftCursor record;
  SiftCursor rest;
  guint flags;

  while (low < high)
    {
      guint32 middle = low + (high - low) / 2;

      if (get_start (self, middle) <= elf_addr)
        low = middle + 1;
      else
        high = middle;
    }
  if (low == 0 || elf_addr >= get_start (self, low))
    return FALSE;

  record = get_record (self, low - 1);
  rest = skip (record, self->flags_offset);
  flags = sift_cursor_u8 (&rest);
  /* Go's tracebacks end at its signal handler, but the kernel's frame leads on. */
  frame->is_root = flags & FLAG_TOP_FRAME && !g_str_has_prefix (get_name (self, record), "runtime.sigtramp");
  frame->switches_stacks = (flags & FLAG_SP_WRITE) != 0;
  frame->frame_size = find_frame_size (self, record, elf_addr - get_start (self, low - 1));
  return TRUE;
}

void
sift_go_table_add_symbols (const SiftGoTable *self, SiftSymbolTable *symbols)
{
  for (guint32 i = 0; i < self->n_functions; i++)
    {
      SiftSymbol symbol = { .addr = get_start (self, i),
                            .size = get_start (self, i + 1) - get_start (self, i),
                            .name = get_name (self, get_record (self, i)),
                            .binding = SIFT_BINDING_LOCAL };

      if (symbol.addr < get_start (self, i + 1) && *symbol.name != '\0')
        sift_symbol_table_add (symbols, &symbol);
    }
}
