#include "unwind/sift-exidx.h"

#include "unwind/sift-instruction.h"

#define ENTRY_SIZE 8
#define CANNOT_UNWIND 1
#define FINISH 0xb0

/* An entry's opcodes, which fill words from the top byte down. */
typedef struct
{
  SiftCursor words;
  guint32 word;
  guint n_bytes; /* left in it */
  guint n_words; /* after it */
} Opcodes;

/* The opcodes move a virtual stack pointer, and pop registers from there. */
typedef struct
{
  guint base;
  gint64 offset;
  guint32 popped;
  SiftRecipe slots[16];
} Frame;

static guint
next_byte (Opcodes *opcodes)
{
  if (opcodes->n_bytes == 0)
    {
      if (opcodes->n_words == 0)
        return FINISH;
      opcodes->n_words--;
      opcodes->word = sift_cursor_u32 (&opcodes->words);
      opcodes->n_bytes = 4;
    }
  return opcodes->word >> 8 * --opcodes->n_bytes & 0xff;
}

/* Addresses are 31-bit distances from where they are stored. */
static guint64
resolve (guint64 place, guint32 word)
{
  return (guint32) (place + (guint64) sift_signed_bits (word, 30, 0));
}

/* The address of the last entry that starts at or before @elf_addr, or 0. */
static guint64
find_entry (const SiftCode *code, guint64 elf_addr)
{
  GElf_Phdr table = { 0 };
  guint64 low = 0;
  guint64 high;

  for (int i = 0; table.p_type != PT_ARM_EXIDX; i++)
    if (gelf_getphdr (code->elf->elf, i, &table) == NULL)
      return 0;
  for (high = table.p_filesz / ENTRY_SIZE; low < high;)
    {
      guint64 middle = low + (high - low) / 2;
      guint64 place = table.p_vaddr + middle * ENTRY_SIZE;
      SiftCursor entry = sift_code_read (code, place);

      if (resolve (place, sift_cursor_u32 (&entry)) <= elf_addr)
        low = middle + 1;
      else
        high = middle;
    }
  return low > 0 ? table.p_vaddr + (low - 1) * ENTRY_SIZE : 0;
}

static gboolean
open_entry (const SiftCode *code, guint64 entry, Opcodes *opcodes)
{
  SiftCursor words = sift_code_read (code, entry + 4);
  guint32 word = sift_cursor_u32 (&words);

  if (word == CANNOT_UNWIND || words.overrun)
    return FALSE;
  if (word >> 31 == 0)
    {
      words = sift_code_read (code, resolve (entry + 4, word));
      word = sift_cursor_u32 (&words);
    }

  if (word >> 31 == 0) /* a personality routine, whose data begins with a count and opcodes */
    {
      word = sift_cursor_u32 (&words);
      *opcodes = (Opcodes){ words, word, 3, word >> 24 };
    }
  else if (word >> 24 == 0x80)
    *opcodes = (Opcodes){ words, word, 3, 0 };
  else if (word >> 24 <= 0x82)
    *opcodes = (Opcodes){ words, word, 2, sift_bits (word, 23, 16) };
  else
    return FALSE;
  return TRUE;
}

static gboolean
pop (Frame *frame, guint32 mask)
{
  for (guint reg = 0; reg < 16; reg++)
    if (mask >> reg & 1)
      {
        frame->slots[reg] = sift_recipe_make (reg, frame->base, frame->offset, TRUE);
        frame->offset += 4;
      }
  frame->popped |= mask;
  return mask != 0;
}

static gint64
read_uleb128 (Opcodes *opcodes)
{
  guint byte = 0x80;
  gint64 value = 0;

  for (guint shift = 0; shift < 32 && byte & 0x80; shift += 7)
    {
      byte = next_byte (opcodes);
      value |= (gint64) (byte & 0x7f) << shift;
    }
  return value;
}

static gboolean
run (Frame *frame, guint opcode, Opcodes *opcodes)
{
  gint64 count = (opcode & 7) + 1;

  switch (opcode)
    {
    case 0x00 ... 0x7f:
      frame->offset += (opcode & 0x40 ? -4 : 4) * (gint64) ((opcode & 0x3f) + 1);
      return TRUE;
    case 0x80 ... 0x8f:
      return pop (frame, (opcode & 15) << 12 | next_byte (opcodes) << 4);
    case 0x90 ... 0x9c:
    case 0x9e:
      frame->base = opcode & 15;
      frame->offset = 0;
      return !(frame->popped >> frame->base & 1);
    case 0xa0 ... 0xaf:
      return pop (frame, ((1U << count) - 1) << 4 | (opcode & 8) << 11);
    case 0xb1:
      opcode = next_byte (opcodes);
      return opcode < 16 && pop (frame, opcode);
    case 0xb2:
      frame->offset += 0x204 + 4 * read_uleb128 (opcodes);
      return TRUE;
    /* The rest pop floating-point and vector registers. Those from FSTMFDX have a word more. */
    case 0xb3:
    case 0xc6:
    case 0xc8:
    case 0xc9:
      frame->offset += 8 * (gint64) ((next_byte (opcodes) & 15) + 1) + (opcode == 0xb3 ? 4 : 0);
      return TRUE;
    case 0xb8 ... 0xc5:
    case 0xd0 ... 0xd7:
      frame->offset += 8 * count + (opcode < 0xc0 ? 4 : 0);
      return TRUE;
    case 0xc7:
      frame->offset += 4 * (gint64) __builtin_popcount (next_byte (opcodes) & 15);
      return TRUE;
    default:
      return FALSE;
    }
}

gboolean
sift_exidx_read (const SiftCode *code, guint64 elf_addr, SiftRecipes *recipes)
{
  const SiftArch *arch = code->arch;
  guint64 entry = arch->id == SIFT_ARCH_ARM ? find_entry (code, elf_addr) : 0;
  Frame frame = { .base = arch->sp };
  Opcodes opcodes;

  if (entry == 0 || !open_entry (code, entry, &opcodes))
    return FALSE;
  for (guint opcode; (opcode = next_byte (&opcodes)) != FINISH;)
    if (!run (&frame, opcode, &opcodes))
      return FALSE;

  recipes->return_register = frame.popped >> arch->pc & 1 ? arch->pc : arch->lr;
  recipes->cfa = sift_recipe_make (arch->sp, frame.base, frame.offset, FALSE);
  recipes->count = 0;
  for (guint reg = 0; reg < 16; reg++)
    if (frame.popped >> reg & 1)
      recipes->items[recipes->count++] = frame.slots[reg];
  return !opcodes.words.overrun;
}
