#include "unwind/sift-instruction.h"

#define REX_B 1
#define REX_X 2
#define REX_R 4
#define REX_W 8
#define MAX_SIZE 15

/* What follows each opcode:
 *
 *   .  nothing            m  a ModRM operand           ?  not understood
 *   b  a byte             B  ModRM and a byte          p  it is a prefix
 *   z  two or four bytes  Z  ModRM and those           a  an address
 *   w  two bytes          v  two, four or eight bytes
 */
// clang-format off
static const char one_byte_forms[] =
  "mmmmbz??mmmmbz??" "mmmmbz??mmmmbz??" "mmmmbzp.mmmmbzp." "mmmmbzp.mmmmbzp."
  "................" "................" "???mppppzZbB...." "bbbbbbbbbbbbbbbb"
  "BZBBmmmmmmmmmmmm" "..........?.??.." "aaaa....bz......" "bbbbbbbbvvvvvvvv"
  "BBw.??BZ?.???b??" "mmmmbb?.mmmmmmmm" "bbbbbbbbzz?b...." "p?pp?.mm......mm";
static const char two_byte_forms[] =
  "mmmm?.???????m??" "mmmmmmmmmmmmmmmm" "????????mmmmmmmm" "?.?..???????????"
  "mmmmmmmmmmmmmmmm" "mmmmmmmmmmmmmmmm" "mmmmmmmmmmmmmmmm" "BBBBmmm.mmmmmmmm"
  "zzzzzzzzzzzzzzzz" "mmmmmmmmmmmmmmmm" "??.mBm?????mBmmm" "mmmmmmmmm?Bmmmmm"
  "mmBmBBBm........" "mmmmmmmmmmmmmmmm" "mmmmmmmmmmmmmmmm" "mmmmmmmmmmmmmmm?";
// clang-format on
G_STATIC_ASSERT (sizeof one_byte_forms == 257 && sizeof two_byte_forms == 257);

/* An instruction's fields. Registers have DWARF's numbers. */
typedef struct
{
  gboolean is_64_bit;
  guint rex;
  gboolean is_short; /* operands have 16 bits */
  guint map;         /* 0 for one-byte opcodes, 1 after 0f, 2 after 0f 38, and so on */
  guint opcode;
  guint extension; /* the middle field of ModRM as it stands */
  guint reg;       /* and as a register */
  gboolean is_memory;
  gboolean is_fixed_address;
  guint base; /* the other register, or SIFT_NO_REGISTER if the address is not just it and the displacement */
  gint64 displacement;
  gint64 immediate;
} Fields;

static guint
get_register (const Fields *fields, guint number, guint rex_bit)
{
  static const guint8 dwarf_numbers[] = { 0, 2, 1, 3, 7, 6, 4, 5 };

  if (!fields->is_64_bit)
    return number & 7;
  return fields->rex & rex_bit ? 8 + (number & 7) : dwarf_numbers[number & 7];
}

static gint64
read_signed (SiftCursor *bytes, guint size)
{
  if (size == 1)
    return sift_signed_bits (sift_cursor_u8 (bytes), 7, 0);
  if (size == 2)
    return sift_signed_bits (sift_cursor_u16 (bytes), 15, 0);
  return size == 4 ? sift_signed_bits (sift_cursor_u32 (bytes), 31, 0) : (gint64) sift_cursor_u64 (bytes);
}

static void
read_operand (Fields *fields, SiftCursor *bytes)
{
  guint modrm = sift_cursor_u8 (bytes);
  guint mode = modrm >> 6;
  guint base = modrm & 7;
  gboolean has_index = FALSE;

  fields->extension = modrm >> 3 & 7;
  fields->reg = get_register (fields, fields->extension, REX_R);
  fields->is_memory = mode != 3;
  fields->is_fixed_address = mode == 0 && base == 5;
  if (fields->is_memory && base == 4)
    {
      guint sib = sift_cursor_u8 (bytes);

      has_index = (sib >> 3 & 7) != 4 || fields->rex & REX_X;
      base = sib & 7;
    }
  fields->base =
      has_index || (mode == 0 && base == 5) ? SIFT_NO_REGISTER : get_register (fields, base, REX_B);
  if (mode == 1 || mode == 2 || (mode == 0 && base == 5))
    fields->displacement = read_signed (bytes, mode == 1 ? 1 : 4);
}

/* Reads up to the opcode, and gives its form. */
static char
read_opcode (Fields *fields, SiftCursor *bytes)
{
  guint byte = sift_cursor_u8 (bytes);
  SiftCursor ahead;

  for (; one_byte_forms[byte] == 'p'; byte = sift_cursor_u8 (bytes))
    fields->is_short |= byte == 0x66;
  if (fields->is_64_bit && byte >> 4 == 4)
    {
      fields->rex = byte;
      byte = sift_cursor_u8 (bytes);
    }

  ahead = *bytes;
  if (byte == 0x0f)
    {
      byte = sift_cursor_u8 (bytes);
      fields->map = byte == 0x38 ? 2 : byte == 0x3a ? 3 : 1;
      if (fields->map > 1)
        byte = sift_cursor_u8 (bytes);
    }
  else if ((byte == 0xc4 || byte == 0xc5 || byte == 0x62) &&
           (fields->is_64_bit || sift_cursor_u8 (&ahead) >= 0xc0)) /* VEX and EVEX */
    {
      guint first = sift_cursor_u8 (bytes);

      fields->map = byte == 0xc5 ? 1 : MAX (first & 7, 1);
      sift_cursor_consume (bytes, byte == 0xc5 ? 0 : byte == 0xc4 ? 1 : 2);
      fields->opcode = 0x100 | (byte = sift_cursor_u8 (bytes));
      if (fields->map == 1 && byte == 0x77)
        return '.';
      return fields->map == 3 || (fields->map == 1 && two_byte_forms[byte] == 'B') ? 'B' : 'm';
    }

  fields->opcode = byte;
  if (fields->map > 1)
    return fields->map == 3 ? 'B' : 'm';
  return (fields->map == 1 ? two_byte_forms : one_byte_forms)[byte];
}

static gboolean
read_fields (Fields *fields, SiftCursor *bytes)
{
  char form = read_opcode (fields, bytes);
  guint usual_size = fields->is_short && !(fields->rex & REX_W) ? 2 : 4;

  if (form == 'm' || form == 'B' || form == 'Z')
    read_operand (fields, bytes);
  /* "test" alone of its group has a constant. */
  if (fields->map == 0 && (fields->opcode | 1) == 0xf7 && fields->extension < 2)
    form = fields->opcode == 0xf6 ? 'b' : 'z';

  if (form == 'b' || form == 'B' || form == 'w')
    fields->immediate = read_signed (bytes, form == 'w' ? 2 : 1);
  else if (form == 'z' || form == 'Z' || form == 'v')
    fields->immediate = read_signed (bytes, form == 'v' && fields->rex & REX_W ? 8 : usual_size);
  else if (form == 'a')
    sift_cursor_consume (bytes, fields->is_64_bit ? 8 : 4);
  return form != '?' && form != 'p' && !bytes->overrun;
}

static void
push (SiftInstruction *self, const SiftArch *arch, guint reg)
{
  sift_instruction_add (self, SIFT_EFFECT_STORE, reg, arch->sp, -(gint64) arch->word_size);
  sift_instruction_set (self, arch->sp, arch->sp, -(gint64) arch->word_size);
}

static void
pop (SiftInstruction *self, const SiftArch *arch, guint reg)
{
  sift_instruction_add (self, SIFT_EFFECT_LOAD, reg, arch->sp, 0);
  sift_instruction_set (self, arch->sp, arch->sp, arch->word_size);
  if (reg == arch->pc)
    self->flow = SIFT_FLOW_RETURN;
}

/* i386 code learns its own address by a call to the next instruction, or to "mov (%esp), %reg; ret". */
static void
decode_call (SiftInstruction *self, const SiftCode *code, guint64 next, gint64 distance)
{
  SiftCursor callee = sift_code_read (code, next + (guint64) distance);

  if (distance == 0)
    push (self, code->arch, SIFT_NO_REGISTER);
  else if ((sift_cursor_u32 (&callee) & 0xffffc7ff) != 0xc324048b)
    self->flow = SIFT_FLOW_CALL;
}

/* A jump through the GOT is a tail call. That of the PLT's header comes after a push from the GOT, and the
 * lazy binder takes over that word and the stub's. */
static void
decode_indirect_jump (SiftInstruction *self, const SiftCode *code, guint64 elf_addr, const Fields *fields)
{
  gboolean is_from_ebx = !fields->is_64_bit && fields->is_memory && fields->base == 3 && self->size == 6;

  if (!fields->is_fixed_address && !is_from_ebx)
    {
      self->flow = SIFT_FLOW_DISPATCH;
      return;
    }
  if (sift_code_matches (code, elf_addr - 6, is_from_ebx ? "\xff\xb3" : "\xff\x35", 2))
    sift_instruction_set (self, code->arch->sp, code->arch->sp, 2 * (gint64) code->arch->word_size);
  pop (self, code->arch, code->arch->pc);
}

static void
decode_move (SiftInstruction *self, const Fields *fields)
{
  gboolean is_load = fields->opcode == 0x8b;

  if (fields->is_short || (fields->is_64_bit && !(fields->rex & REX_W)))
    return;
  if (fields->opcode == 0x8d)
    sift_instruction_set (self, fields->reg, fields->base, fields->displacement);
  else if (fields->is_memory)
    sift_instruction_add (self, is_load ? SIFT_EFFECT_LOAD : SIFT_EFFECT_STORE, fields->reg, fields->base,
                          fields->displacement);
  else
    sift_instruction_set (self, is_load ? fields->reg : fields->base, is_load ? fields->base : fields->reg,
                          0);
}

static void
decode_one_byte (SiftInstruction *self, const SiftCode *code, guint64 elf_addr, const Fields *fields)
{
  const SiftArch *arch = code->arch;
  guint64 next = elf_addr + self->size;
  gboolean is_of_sp = !fields->is_memory && fields->base == arch->sp;

  switch (fields->opcode)
    {
    case 0x01: /* add, and, sub and xchg of registers */
    case 0x21:
    case 0x29:
    case 0x87:
    case 0x03:
    case 0x23:
    case 0x2b:
      if (fields->opcode & 2 ? fields->reg == arch->sp : is_of_sp)
        sift_instruction_forget (self, arch->sp);
      break;
    case 0x50 ... 0x57:
      push (self, arch, get_register (fields, fields->opcode, REX_B));
      self->may_begin_function = TRUE;
      break;
    case 0x58 ... 0x5f:
      pop (self, arch, get_register (fields, fields->opcode, REX_B));
      break;
    case 0x68:
    case 0x6a:
      push (self, arch, SIFT_NO_REGISTER);
      break;
    case 0x70 ... 0x7f:
    case 0xe0 ... 0xe3:
      sift_instruction_lead (self, SIFT_FLOW_BRANCH, next, fields->immediate);
      break;
    case 0x81:
    case 0x83:
      if (is_of_sp && (fields->extension == 0 || fields->extension == 5))
        sift_instruction_set (self, arch->sp, arch->sp,
                              fields->immediate * (fields->extension == 0 ? 1 : -1));
      else if (is_of_sp && fields->extension != 7)
        sift_instruction_forget (self, arch->sp);
      self->may_begin_function = is_of_sp && fields->extension == 5;
      break;
    case 0x89:
    case 0x8b:
    case 0x8d:
      decode_move (self, fields);
      /* The assembler pads i386 code with "lea 0(%esi), %esi". */
      self->may_begin_function = fields->opcode == 0x8d && fields->displacement == 0;
      break;
    case 0x8f:
      pop (self, arch, SIFT_NO_REGISTER);
      break;
    case 0x90:
      self->may_begin_function = TRUE;
      break;
    case 0xc2:
    case 0xc3:
      /* i386's lazy binder "returns" into the function that it has found, and drops three more words. */
      if (sift_code_matches (code, elf_addr - 4, "\x8b\x44\x24\x04\xc2\x0c\x00", 7))
        sift_instruction_set (self, arch->sp, arch->sp, 16);
      pop (self, arch, arch->pc);
      break;
    case 0xc9:
      sift_instruction_set (self, arch->sp, arch->fp, 0);
      pop (self, arch, arch->fp);
      break;
    case 0xe8:
      decode_call (self, code, next, fields->immediate);
      break;
    case 0xe9:
    case 0xeb:
      sift_instruction_lead (self, SIFT_FLOW_JUMP, next, fields->immediate);
      break;
    case 0xff:
      if (fields->extension == 2)
        self->flow = SIFT_FLOW_CALL;
      else if (fields->extension == 4)
        decode_indirect_jump (self, code, elf_addr, fields);
      else if (fields->extension == 6)
        push (self, arch, SIFT_NO_REGISTER);
      else if (fields->extension > 1)
        self->flow = SIFT_FLOW_STOP;
      break;
    default:
      break;
    }
}

void
sift_instruction_decode_x86 (SiftInstruction *self, const SiftCode *code, guint64 elf_addr)
{
  SiftCursor rest = sift_code_read (code, elf_addr);
  SiftCursor bytes = sift_cursor_slice (&rest, MIN (sift_cursor_remaining (&rest), MAX_SIZE), 1);
  gsize n_before = sift_cursor_remaining (&bytes);
  Fields fields = { .is_64_bit = code->arch->id == SIFT_ARCH_X86_64 };
  gboolean is_understood = read_fields (&fields, &bytes);

  self->size = (guint) (n_before - sift_cursor_remaining (&bytes));
  if (!is_understood)
    self->flow = SIFT_FLOW_STOP;
  else if (fields.map == 0)
    decode_one_byte (self, code, elf_addr, &fields);
  else if (fields.map == 1 && fields.opcode >> 4 == 8)
    sift_instruction_lead (self, SIFT_FLOW_BRANCH, elf_addr + self->size, fields.immediate);
  else
    self->may_begin_function = fields.map == 1 && (fields.opcode | 1) == 0x1f; /* endbr, nop */
}

guint
sift_instruction_measure_x86 (const guint8 *bytes, gsize size, gboolean is_64_bit)
{
  SiftCursor cursor = sift_cursor_make (bytes, MIN (size, MAX_SIZE), G_BYTE_ORDER == G_BIG_ENDIAN);
  Fields fields = { .is_64_bit = is_64_bit };

  return read_fields (&fields, &cursor) ? (guint) (cursor.at - bytes) : 0;
}
