/* The bytes are an ELF file. Places in its code are unwound from and named, which reads its symbols, DWARF,
 * unwind tables and instructions. */

#include <glib/gstdio.h>

#include "fuzz.h"
#include "unwind/sift-rule.h"

#define N_PLACES 48

static const SiftArch *
find_arch (const SiftElf *elf)
{
  if (elf->header.e_machine == EM_AARCH64 || elf->header.e_machine == EM_ARM)
    return sift_arch_find ("aarch64", elf->header.e_machine == EM_ARM ? 1 : 2, 0);
  return sift_arch_find ("x86_64", elf->header.e_machine == EM_386 ? 1 : 2, 0);
}

static void
unwind (SiftObject *object, SiftInterner *rules, guint64 file_offset, SiftCursor stack)
{
  SiftMachine machine = { find_arch (sift_object_get_binary (object)), .known = G_MAXUINT64, .stack = stack };
  const SiftRule *rule = sift_rule_find (rules, machine.arch, object, file_offset);

  if (rule->kind < SIFT_RULE_NONE)
    sift_rule_apply (rule, &machine);
}

static void
use (SiftObject *object, SiftCursor stack)
{
  const SiftElf *elf = sift_object_get_binary (object);
  g_autoptr (SiftInterner) rules = sift_interner_new ();
  g_autoptr (SiftNames) names = sift_names_new ();

  for (guint i = 0; i < MIN (elf->segments->len, 4); i++)
    for (guint place = 0; place < N_PLACES; place++)
      {
        const GElf_Phdr *segment = sift_array_at (elf->segments, GElf_Phdr, i);
        guint64 file_offset = segment->p_offset + segment->p_filesz / N_PLACES * place;
        guint64 elf_addr;

        if (!(segment->p_flags & PF_X) || !sift_elf_offset_to_addr (elf, file_offset, &elf_addr))
          continue;
        unwind (object, rules, file_offset | (place % 2 ? SIFT_OFFSET_IS_OF_CALLER : 0), stack);
        sift_names_ask (names, elf_addr);
      }
  sift_object_name (object, names);
  for (guint i = 0; i < names->addresses->len; i++)
    {
      const SiftNamedAddress *address = sift_array_at (names->addresses, SiftNamedAddress, i);

      g_assert_true (address->n_places > 0 && address->first_place + address->n_places <= names->places->len);
    }
  sift_diagnostic_free (sift_object_explain_unnamed (object));
}

void
fuzz_binary (const guint8 *bytes, gsize size)
{
  g_autofree char *path = fuzz_write (bytes, size);
  SiftSymbolPaths paths = { .sysroot = (char *) fuzz_get_folder (), .no_debuginfod = TRUE };
  g_autoptr (GArray) survivors = sift_array_new (gint32);
  SiftLocator *locator =
      sift_locator_new (&paths, &(SiftRecorded){ "", "", "", .survivors = survivors }, NULL);
  g_auto (SiftFinding) finding = { 0 };
  SiftElf *elf = sift_elf_open (path);

  if (elf != NULL)
    {
      SiftObject *object;

      elf->recorded_path = g_strdup (path);
      object = sift_object_new (elf, locator, &finding);
      use (object, sift_cursor_make (bytes, size, FALSE));
      sift_object_free (object);
    }
  sift_locator_free (locator);
  g_unlink (path);
}
