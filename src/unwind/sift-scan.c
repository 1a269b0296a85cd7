/* Runs the code from an address to a return, with every value kept as a formula of the registers at the
 * start. Any path will do, since all leave the stack as the caller expects it. The one pitfall is a call that
 * never returns, after which come unrelated bytes. So paths with fewer calls are tried first. */

#include "unwind/sift-scan.h"

#include "unwind/sift-instruction.h"

#define MAX_INSTRUCTIONS 4096
#define MAX_PATHS 128
#define MAX_STORES 40
#define MAX_START_SIZE 192

/* A register of the start plus an offset, or the word that was at that address. */
typedef struct
{
  gint32 offset;
  guint8 base; /* SIFT_NO_REGISTER if nothing is known */
  guint8 is_loaded;
} Value;

typedef struct
{
  guint64 addr;
  Value registers[SIFT_MAX_REGISTERS + 1];
  struct
  {
    Value address, value;
  } stores[MAX_STORES];
  guint n_stores;
  gboolean is_after_call;
  gboolean has_called;
  gboolean links_frame;
  Value sp_between_functions; /* at a call that may have been its function's last instruction */
} Path;

typedef struct
{
  const SiftCode *code;
  gboolean needs_frame_change;
  gboolean is_straight;
  GHashTable *seen;
  GQueue paths;
  SiftScan result;
} Search;

static const Value unknown = { .base = SIFT_NO_REGISTER };

static void
decode (SiftInstruction *instruction, const SiftCode *code, guint64 addr)
{
  memset (instruction, 0, offsetof (SiftInstruction, effects));
  if (code->arch->id == SIFT_ARCH_AARCH64)
    sift_instruction_decode_aarch64 (instruction, code, addr);
  else if (code->arch->id != SIFT_ARCH_ARM)
    sift_instruction_decode_x86 (instruction, code, addr);
  else if (addr & 1)
    sift_instruction_decode_thumb (instruction, code, addr - 1);
  else
    sift_instruction_decode_arm (instruction, code, addr);
}

static gboolean
is_same (Value a, Value b)
{
  return a.base != SIFT_NO_REGISTER && a.base == b.base && a.offset == b.offset && a.is_loaded == b.is_loaded;
}

static gboolean
is_in_frame (const SiftArch *arch, Value value)
{
  return !value.is_loaded && arch->frame_anchors >> value.base & 1;
}

static Value
add (Value value, gint64 offset)
{
  if ((value.is_loaded && offset != 0) || __builtin_add_overflow (value.offset, offset, &value.offset))
    return unknown;
  return value;
}

static guint
find_store (const Path *path, Value address)
{
  guint i = 0;

  while (i < path->n_stores && !is_same (path->stores[i].address, address))
    i++;
  return i;
}

/* FALSE if the path cannot be followed any further. */
static gboolean
apply (Path *path, const SiftArch *arch, const SiftEffect *effect)
{
  Value value = add (path->registers[effect->base], effect->offset);
  gboolean is_slot = arch->frame_anchors >> effect->base & 1 && is_in_frame (arch, value);
  guint store = is_slot ? find_store (path, value) : 0;

  if (effect->kind == SIFT_EFFECT_STORE)
    {
      /* Registers are saved through the stack pointer. Other bases may hold anything by now. */
      if (!is_slot || effect->base != arch->sp ||
          !(arch->preserved >> effect->reg & 1 || effect->reg == arch->lr))
        return TRUE;
      if (store == MAX_STORES)
        return FALSE;
      path->stores[store].address = value;
      path->stores[store].value = path->registers[effect->reg];
      path->n_stores = MAX (path->n_stores, store + 1);
      return TRUE;
    }

  if (effect->kind == SIFT_EFFECT_LOAD)
    value = !is_slot                 ? unknown
            : store < path->n_stores ? path->stores[store].value
                                     : (Value){ value.offset, value.base, TRUE };
  else if (effect->reg == arch->fp && effect->base == arch->sp && !path->has_called)
    path->links_frame = TRUE;
  if (effect->reg != SIFT_NO_REGISTER)
    path->registers[effect->reg] = value;
  return TRUE;
}

/* Falling into the next function shows. With a link register, that function returns to an unknown address.
 * On x86 it returns with the stack as the call left it. */
static gboolean
is_true_return (const Path *path, const SiftArch *arch)
{
  Value sp = path->registers[arch->sp];
  Value pc = path->registers[arch->pc];

  return is_in_frame (arch, sp) && (sp.base != arch->sp || sp.offset >= 0) && pc.base != SIFT_NO_REGISTER &&
         (pc.is_loaded || (pc.base == arch->lr && pc.offset == 0)) &&
         !is_same (add (sp, -(gint64) arch->word_size), path->sp_between_functions);
}

static void
note_call (Path *path, const SiftArch *arch)
{
  path->registers[arch->lr] = unknown;
  path->is_after_call = path->has_called = TRUE;
}

/* Follows @path until it returns, which gives TRUE, or ends, or is put off. */
static gboolean
follow (Search *search, Path *path)
{
  const SiftArch *arch = search->code->arch;
  SiftInstruction instruction;

  while (g_hash_table_size (search->seen) < MAX_INSTRUCTIONS &&
         g_hash_table_add (search->seen, GSIZE_TO_POINTER (path->addr)))
    {
      decode (&instruction, search->code, path->addr);
      if (path->is_after_call && arch->lr == SIFT_NO_REGISTER &&
          (instruction.may_begin_function || path->addr % 16 == 0))
        path->sp_between_functions = path->registers[arch->sp];
      path->is_after_call = FALSE;
      for (guint i = 0; i < instruction.n_effects; i++)
        {
          if (!apply (path, arch, &instruction.effects[i]))
            return FALSE;
          if (instruction.effects[i].reg == arch->sp ||
              (instruction.effects[i].base == arch->sp &&
               (instruction.effects[i].reg == arch->fp || instruction.effects[i].reg == arch->lr)))
            search->needs_frame_change = FALSE;
        }
      path->addr += instruction.size;

      if (instruction.flow == SIFT_FLOW_RETURN)
        return is_true_return (path, arch);
      search->result.has_dispatched |= instruction.flow == SIFT_FLOW_DISPATCH;
      if (instruction.flow == SIFT_FLOW_DISPATCH || instruction.flow == SIFT_FLOW_STOP)
        return FALSE;
      if (instruction.flow == SIFT_FLOW_JUMP)
        path->addr = instruction.target;
      else if (instruction.flow != SIFT_FLOW_NEXT && (search->needs_frame_change || search->is_straight))
        return FALSE;
      else if (instruction.flow == SIFT_FLOW_CALL)
        {
          note_call (path, arch);
          g_queue_push_tail (&search->paths, g_memdup2 (path, sizeof *path));
          return FALSE;
        }
      else if (instruction.flow == SIFT_FLOW_BRANCH && search->paths.length < MAX_PATHS)
        {
          Path *other = g_memdup2 (path, sizeof *path);

          other->addr = instruction.target;
          g_queue_push_head (&search->paths, other);
        }
    }
  return FALSE;
}

static void
write_recipes (const Path *path, const SiftArch *arch, SiftRecipes *recipes)
{
  Value sp = path->registers[arch->sp];

  recipes->return_register = arch->pc;
  recipes->cfa = sift_recipe_make (arch->sp, sp.base, sp.offset, FALSE);
  recipes->count = 0;
  for (guint reg = 0; reg < arch->n_registers; reg++)
    {
      Value value = path->registers[reg];

      if ((arch->preserved >> reg & 1 || reg == arch->pc) &&
          !is_same (value, (Value){ .base = (guint8) reg }))
        recipes->items[recipes->count++] = sift_recipe_make (reg, value.base, value.offset, value.is_loaded);
    }
}

SiftScan
sift_scan_to_return (const SiftCode *code, guint64 elf_addr, SiftScanStart start, SiftRecipes *recipes)
{
  g_autoptr (GHashTable) seen = g_hash_table_new (NULL, NULL);
  Search search = { code, start == SIFT_SCAN_FROM_EDGE, start == SIFT_SCAN_TO_EXIT, seen, G_QUEUE_INIT };
  Path *path = g_new0 (Path, 1);

  path->addr = elf_addr;
  path->sp_between_functions = unknown;
  for (guint reg = 0; reg <= SIFT_NO_REGISTER; reg++)
    path->registers[reg].base = (guint8) reg;
  if (start == SIFT_SCAN_FROM_CALL)
    note_call (path, code->arch);

  for (; path != NULL; path = g_queue_pop_head (&search.paths))
    {
      if (!search.result.has_returned && follow (&search, path))
        {
          write_recipes (path, code->arch, recipes);
          search.result.has_returned = TRUE;
          search.result.links_frame_later = path->links_frame;
        }
      g_free (path);
    }
  return search.result;
}

gboolean
sift_scan_follows_call (const SiftCode *code, guint64 elf_addr)
{
  /* The usual sizes come first. */
  static const guint8 x86_sizes[] = { 5, 2, 3, 6, 4, 7, 0 };
  static const guint8 thumb_sizes[] = { 4, 2, 0 };
  static const guint8 fixed_sizes[] = { 4, 0 };
  gboolean is_x86 = code->arch->lr == SIFT_NO_REGISTER;
  SiftInstruction instruction;

  if (is_x86 && sift_code_matches (code, elf_addr - 5, "\xe8", 1))
    return TRUE;
  for (const guint8 *size = is_x86 ? x86_sizes : elf_addr & 1 ? thumb_sizes : fixed_sizes; *size != 0; size++)
    {
      decode (&instruction, code, elf_addr - *size);
      if (instruction.flow == SIFT_FLOW_CALL && instruction.size == *size)
        return TRUE;
    }
  return FALSE;
}

/* From the entry point to the first instruction that does not go on, or to a second call in a row: that one
 * is of abort(). */
static gboolean
is_at_entry_point (const SiftCode *code, guint64 elf_addr)
{
  guint64 addr = code->elf->header.e_entry;
  SiftInstruction instruction = { 0 };
  gboolean was_call = FALSE;

  if (addr == 0 || elf_addr - addr >= MAX_START_SIZE)
    return FALSE;
  for (; addr < elf_addr; addr += instruction.size)
    {
      decode (&instruction, code, addr);
      if (instruction.flow > SIFT_FLOW_BRANCH || (was_call && instruction.flow == SIFT_FLOW_CALL))
        return FALSE;
      was_call = instruction.flow == SIFT_FLOW_CALL;
    }
  return TRUE;
}

gboolean
sift_scan_is_at_start (const SiftCode *code, guint64 elf_addr)
{
  if (is_at_entry_point (code, elf_addr))
    return TRUE;
  /* ARM's tables cannot mark a root. A thread's function returns to "mov r7, #1; svc 0", which is exit. */
  return code->arch->id == SIFT_ARCH_ARM &&
         (elf_addr & 1 ? sift_code_matches (code, elf_addr - 1, "\x4f\xf0\x01\x07\x00\xdf", 6)
                       : sift_code_matches (code, elf_addr, "\x01\x70\xa0\xe3\x00\x00\x00\xef", 8));
}

/* [endbr64] mov %rbx, %rsp; mov (%rsp), %rdi */
gboolean
sift_scan_ends_context (const SiftCode *code, guint64 elf_addr)
{
  return code->arch->id == SIFT_ARCH_X86_64 &&
         (sift_code_matches (code, elf_addr, "\x48\x89\xdc\x48\x8b\x3c\x24", 7) ||
          sift_code_matches (code, elf_addr, "\xf3\x0f\x1e\xfa\x48\x89\xdc\x48\x8b\x3c\x24", 11)) &&
         !sift_scan_follows_call (code, elf_addr);
}

gboolean
sift_scan_follows_clone (const SiftCode *code, guint64 elf_addr)
{
  return code->arch->id == SIFT_ARCH_X86_64 &&
         (sift_code_matches (code, elf_addr - 7, "\xb8\x38\x00\x00\x00\x0f\x05", 7) ||
          sift_code_matches (code, elf_addr - 7, "\xb8\xb3\x01\x00\x00\x0f\x05", 7));
}

gboolean
sift_scan_follows_exec (const SiftCode *code, guint64 elf_addr)
{
  if (code->arch->id == SIFT_ARCH_X86_64)
    return sift_code_matches (code, elf_addr - 7, "\xb8\x3b\x00\x00\x00\x0f\x05", 7);
  return code->arch->id == SIFT_ARCH_AARCH64 &&
         sift_code_matches (code, elf_addr - 8, "\xa8\x1b\x80\xd2\x01\x00\x00\xd4", 8);
}
