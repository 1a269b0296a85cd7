#include "import/sift-kernel-callers.h"

void
sift_kernel_callers_ask (SiftNames *names, const SiftFrameKey *keys, guint32 n_keys, guint64 shift)
{
  for (guint32 i = 0; i < n_keys; i++)
    {
      if (keys[i].role == SIFT_FRAME_KERNEL_CALLER)
        sift_names_ask (names, keys[i].file_offset + shift - 1);
      sift_names_ask (names, keys[i].file_offset + shift);
    }
}

static const char *
get_function (const SiftNames *names, const SiftNamedAddress *address)
{
  return g_array_index (names->places, SiftPlace, address->first_place + address->n_places - 1).function;
}

/* The kernel names the bytes that it keeps free before each function. */
static gboolean
is_padding (const char *function)
{
  return function == NULL || g_str_has_prefix (function, "__pfx_") || g_str_has_prefix (function, "__cfi_");
}

/* Calls that never return are direct ones. */
static gboolean
follows_call (const SiftElf *code, guint64 elf_addr)
{
  GElf_Shdr header = { 0 };
  SiftCursor text = sift_elf_read_section (code, ".text");
  gboolean is_x86 = code->header.e_machine == EM_X86_64 || code->header.e_machine == EM_386;
  const guint8 *bytes;

  sift_elf_find_section (code, ".text", &header);
  sift_cursor_consume (&text, elf_addr - header.sh_addr - 5);
  if ((bytes = sift_cursor_consume (&text, 5)) == NULL || text.overrun)
    return FALSE;
  return is_x86 ? bytes[0] == 0xe8 : code->header.e_machine == EM_AARCH64 && bytes[4] >> 2 == 0x25;
}

/* Only a call that ends one function returns to the start of another. */
static gboolean
is_call (const SiftNames *names,
         const SiftNamedAddress *before,
         const SiftNamedAddress *at,
         const SiftElf *code)
{
  if (at->symbol_addr != at->elf_addr || is_padding (get_function (names, at)))
    return get_function (names, before) != NULL;
  return code != NULL && !is_padding (get_function (names, before)) && follows_call (code, at->elf_addr);
}

void
sift_kernel_callers_settle (SiftNames *names, const SiftFrameKey *keys, guint32 n_keys, const SiftElf *code)
{
  SiftNamedAddress *answers = (SiftNamedAddress *) names->addresses->data;

  for (guint32 i = 0, at = 0; i < n_keys; i++, at++)
    {
      gboolean is_caller = keys[i].role == SIFT_FRAME_KERNEL_CALLER;
      guint64 elf_addr;

      at += is_caller ? 1 : 0;
      elf_addr = answers[at].elf_addr;
      answers[i] = answers[is_caller && is_call (names, &answers[at - 1], &answers[at], code) ? at - 1 : at];
      answers[i].elf_addr = elf_addr;
    }
  g_array_set_size (names->addresses, n_keys);
}
