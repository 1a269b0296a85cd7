#include "annotate/sift-disassembly.h"

#include <capstone.h>

#include "unwind/sift-instruction.h"

#define MOST_BYTES_OF_A_PIECE 16

typedef enum
{
  START_UNKNOWN,
  START_LIKELY,
  START_CERTAIN,
} Start;

typedef struct
{
  csh handle;
  cs_insn *decoded;
} Decoder;

struct _SiftDisassembler
{
  const SiftElf *binary;
  SiftModeMap *modes;
  GStringChunk *strings;
  Decoder decoders[SIFT_CODE_MODE_DATA];
};

/* One function. */
typedef struct
{
  guint64 elf_addr;
  guint64 size;
  const guint8 *bytes;
  guint8 *starts; /* a Start for each byte */
} Run;

/* Capstone fills its global tables on first use, without a lock. */
G_LOCK_DEFINE_STATIC (capstone);

static gboolean
open_decoder (Decoder *self, cs_arch arch, cs_mode mode, gboolean wants_intel_syntax)
{
  G_LOCK (capstone);
  if (cs_open (arch, mode, &self->handle) == CS_ERR_OK)
    {
      cs_option (self->handle, CS_OPT_DETAIL, CS_OPT_ON);
      if (arch == CS_ARCH_X86)
        cs_option (self->handle, CS_OPT_SYNTAX, wants_intel_syntax ? CS_OPT_SYNTAX_INTEL : CS_OPT_SYNTAX_ATT);
      self->decoded = cs_malloc (self->handle);
    }
  G_UNLOCK (capstone);
  return self->decoded != NULL;
}

static gboolean
open_decoders (SiftDisassembler *self, gboolean wants_intel_syntax)
{
  Decoder *usual = &self->decoders[SIFT_CODE_MODE_USUAL];

  switch (self->binary->header.e_machine)
    {
    case EM_X86_64:
      return open_decoder (usual, CS_ARCH_X86, CS_MODE_64, wants_intel_syntax);
    case EM_386:
      return open_decoder (usual, CS_ARCH_X86, CS_MODE_32, wants_intel_syntax);
    case EM_AARCH64:
      return open_decoder (usual, CS_ARCH_ARM64, CS_MODE_ARM, FALSE);
    case EM_ARM:
      return self->binary->header.e_ident[EI_DATA] == ELFDATA2LSB &&
             open_decoder (usual, CS_ARCH_ARM, CS_MODE_ARM, FALSE) &&
             open_decoder (&self->decoders[SIFT_CODE_MODE_THUMB], CS_ARCH_ARM, CS_MODE_THUMB, FALSE);
    default:
      return FALSE;
    }
}

SiftDisassembler *
sift_disassembler_new (const SiftElf *binary,
                       const SiftElf *debug_file,
                       gboolean wants_intel_syntax,
                       GStringChunk *strings)
{
  g_autoptr (SiftDisassembler) self = g_new0 (SiftDisassembler, 1);

  self->binary = binary;
  self->modes = sift_mode_map_new (binary, debug_file);
  self->strings = strings;
  return open_decoders (self, wants_intel_syntax) ? g_steal_pointer (&self) : NULL;
}

void
sift_disassembler_free (SiftDisassembler *self)
{
  for (gsize i = 0; i < G_N_ELEMENTS (self->decoders); i++)
    {
      if (self->decoders[i].decoded != NULL)
        cs_free (self->decoders[i].decoded, 1);
      if (self->decoders[i].handle != 0)
        cs_close (&self->decoders[i].handle);
    }
  sift_mode_map_free (self->modes);
  g_free (self);
}

static gboolean
is_x86 (const SiftDisassembler *self)
{
  return self->binary->header.e_machine == EM_X86_64 || self->binary->header.e_machine == EM_386;
}

static void
find_target (const SiftDisassembler *self, const Decoder *decoder, SiftPiece *piece)
{
  const cs_insn *decoded = decoder->decoded;
  const char *space = strrchr (decoded->op_str, ' ');
  const char *last = space != NULL ? space + 1 : decoded->op_str;

  if (cs_insn_group (decoder->handle, decoded, CS_GRP_BRANCH_RELATIVE))
    piece->target = g_ascii_strtoull (last + (*last == '#'), NULL, 0);
  else if (is_x86 (self) && decoded->detail->x86.op_count == 1 &&
           (decoded->id == X86_INS_CALL || decoded->id == X86_INS_JMP) &&
           decoded->detail->x86.operands[0].type == X86_OP_MEM &&
           decoded->detail->x86.operands[0].mem.base == X86_REG_RIP)
    piece->slot = piece->elf_addr + piece->size + (guint64) decoded->detail->x86.operands[0].mem.disp;
}

/* The size of the instruction at @bytes, going by its form alone, or 0. */
static guint
measure (const SiftDisassembler *self, SiftCodeMode mode, const guint8 *bytes, gsize room)
{
  if (is_x86 (self))
    return sift_instruction_measure_x86 (bytes, room, self->binary->header.e_machine == EM_X86_64);
  return mode == SIFT_CODE_MODE_THUMB && (room < 2 || bytes[1] < 0xe8) ? 2 : 4;
}

static gboolean
decode (SiftDisassembler *self, SiftCodeMode mode, const guint8 *bytes, gsize room, SiftPiece *piece)
{
  const Decoder *decoder = &self->decoders[mode];
  const guint8 *at = bytes;
  uint64_t address = piece->elf_addr;
  size_t n_left = room;
  gboolean is_decoded;

  if (decoder->decoded == NULL)
    return FALSE;
  G_LOCK (capstone);
  is_decoded = cs_disasm_iter (decoder->handle, &at, &n_left, &address, decoder->decoded);
  G_UNLOCK (capstone);
  /* Capstone 4 takes some AVX-512 instructions for others of another size. */
  if (!is_decoded || (self->binary->header.e_machine == EM_X86_64 && bytes[0] == 0x62 &&
                      decoder->decoded->size != measure (self, mode, bytes, room)))
    return FALSE;
  piece->size = decoder->decoded->size;
  piece->mnemonic = g_string_chunk_insert_const (self->strings, decoder->decoded->mnemonic);
  piece->operands = g_string_chunk_insert_const (self->strings, g_strchomp (decoder->decoded->op_str));
  find_target (self, decoder, piece);
  return TRUE;
}

static void
spell_bytes (SiftDisassembler *self, const guint8 *bytes, SiftPiece *piece)
{
  g_autoptr (GString) text = g_string_new (NULL);
  gboolean is_word = piece->kind == SIFT_PIECE_DATA && piece->size == 4;
  SiftCursor word = sift_cursor_make (bytes, piece->size,
                                      (self->binary->header.e_ident[EI_DATA] == ELFDATA2MSB) !=
                                          (G_BYTE_ORDER == G_BIG_ENDIAN));

  if (is_word)
    g_string_printf (text, "0x%08x", sift_cursor_u32 (&word));
  for (guint i = 0; i < piece->size && !is_word; i++)
    g_string_append_printf (text, i > 0 ? " %02x" : "%02x", bytes[i]);
  piece->mnemonic = is_word ? ".word" : piece->kind == SIFT_PIECE_DATA ? ".byte" : "(undecoded)";
  piece->operands = g_string_chunk_insert_const (self->strings, text->str);
}

/* How far it is from @offset to the next start that is at least so @sure, up to @most. */
static gsize
measure_room (const Run *run, gsize offset, gsize most, Start sure)
{
  gsize room = 1;

  while (room < most && run->starts[offset + room] < sure)
    room++;
  return room;
}

/* While it @is_lost, it knows of no instruction that starts at @offset. */
static SiftPiece
read_piece (SiftDisassembler *self, const Run *run, gsize offset, gboolean *is_lost)
{
  const guint8 *bytes = run->bytes + offset;
  SiftPiece piece = { run->elf_addr + offset };
  guint64 end;
  SiftCodeMode mode = sift_mode_map_find (self->modes, piece.elf_addr, &end);
  gsize most = MIN (MIN (end - piece.elf_addr, run->size - offset), MOST_BYTES_OF_A_PIECE);
  gsize room = measure_room (run, offset, most, START_CERTAIN);

  *is_lost &= run->starts[offset] == START_UNKNOWN;
  if (mode == SIFT_CODE_MODE_DATA)
    {
      piece.kind = SIFT_PIECE_DATA;
      piece.size = (guint32) MIN (room, 4 - piece.elf_addr % 4);
    }
  else if (!*is_lost && decode (self, mode, bytes, room, &piece))
    return piece;
  else
    {
      piece.kind = SIFT_PIECE_UNDECODED;
      piece.size = *is_lost ? 0 : (guint32) MIN (measure (self, mode, bytes, most), room);
      if ((*is_lost = piece.size == 0))
        piece.size = (guint32) measure_room (run, offset, room, START_LIKELY);
    }
  spell_bytes (self, bytes, &piece);
  return piece;
}

/* NULL unless the file has them all. */
static const guint8 *
get_bytes (const SiftElf *elf, guint64 elf_addr, guint64 size)
{
  size_t file_size = 0;
  const guint8 *file = (const guint8 *) elf_rawfile (elf->elf, &file_size);

  for (guint i = 0; file != NULL && i < elf->segments->len; i++)
    {
      const GElf_Phdr *segment = sift_array_at (elf->segments, GElf_Phdr, i);
      guint64 inside = elf_addr - segment->p_vaddr;
      guint64 offset = segment->p_offset + inside;

      if (inside < segment->p_filesz && size <= segment->p_filesz - inside && offset < file_size &&
          size <= file_size - offset)
        return file + offset;
    }
  return NULL;
}

static void
mark_start (const Run *run, guint64 elf_addr, Start start)
{
  if (elf_addr - run->elf_addr < run->size)
    run->starts[elf_addr - run->elf_addr] = (guint8) MAX (run->starts[elf_addr - run->elf_addr], start);
}

GArray *
sift_disassembler_run (SiftDisassembler *self, guint64 elf_addr, guint64 size, const GArray *anchors)
{
  Run run = { elf_addr, size, get_bytes (self->binary, elf_addr, size) };
  g_autofree guint8 *starts = NULL;
  gboolean is_lost = FALSE;
  GArray *pieces;

  if (run.bytes == NULL)
    return NULL;
  starts = g_new0 (guint8, size + 1);
  run.starts = starts;
  for (guint i = 0; i < anchors->len; i++)
    mark_start (&run, g_array_index (anchors, SiftAnchor, i).elf_addr,
                g_array_index (anchors, SiftAnchor, i).is_certain ? START_CERTAIN : START_LIKELY);

  pieces = sift_array_new (SiftPiece);
  for (gsize offset = 0; offset < size;)
    {
      SiftPiece piece = read_piece (self, &run, offset, &is_lost);

      mark_start (&run, piece.target, START_LIKELY);
      sift_array_add (pieces, &piece);
      offset += piece.size;
    }
  return pieces;
}
