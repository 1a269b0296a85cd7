#include "config.h"

#include <glib/gi18n-lib.h>

#include "symbols/sift-find-kernel.h"
#include "symbols/sift-folders.h"

static SiftKernelMarks
read_marks (const SiftElf *elf, const SiftWantedKernel *wanted)
{
  SiftKernelMarks marks = { 0 };
  GElf_Shdr header;
  Elf_Data *data = elf_getdata (sift_elf_find_section (elf, ".symtab", &header), NULL);
  GElf_Sym entry;

  for (int i = 0; gelf_getsym (data, i, &entry) != NULL; i++)
    {
      const char *name = elf_strptr (elf->elf, header.sh_link, entry.st_name);

      /* Absolute symbols may be any number, but old linkers make the marks so too. */
      if (name != NULL && (entry.st_shndx != SHN_ABS || (name[0] == '_' && name[1] != '_')))
        sift_kernel_marks_note (&marks, wanted, name, entry.st_value);
    }
  return marks;
}

/* A debug file has no banner, and a pipe may have no release. */
static gboolean
has_other_release (const SiftElf *elf, const char *release)
{
  static const char any_banner[] = "Linux version ";
  g_autofree char *banner = g_strconcat (any_banner, release, " ", NULL);
  SiftCursor data = sift_elf_read_section (elf, ".rodata");
  gsize size = sift_cursor_remaining (&data);

  return *release != '\0' && size > 0 && memmem (data.at, size, banner, strlen (banner)) == NULL &&
         memmem (data.at, size, any_banner, strlen (any_banner)) != NULL;
}

/* Why @elf is of no use, or NULL. */
static const char *
find_fault (const SiftLocator *locator, const SiftWantedKernel *wanted, const SiftElf *elf, guint64 *shift)
{
  gboolean is_given = locator->paths->vmlinux != NULL;
  SiftKernelMarks marks;
  SiftKernelFit fit;

  if (wanted->build_id.size > 0 && !sift_build_id_equal (&elf->build_id, &wanted->build_id))
    return _ ("it has another build id");
  marks = read_marks (elf, wanted);
  if (marks.reference_addr == 0)
    return _ ("it lacks the kernel’s symbols");
  *shift = sift_kernel_marks_get_shift (&marks, wanted);
  if (wanted->build_id.size > 0)
    return NULL;

  if (has_other_release (elf, locator->recorded.os_release))
    return _ ("it is of another release");
  fit = sift_kernel_marks_judge (&marks, wanted);
  return fit == SIFT_KERNEL_FITS || (fit == SIFT_KERNEL_MAY_FIT && is_given)
             ? NULL
             : _ ("its code has another size");
}

static SiftElf *
try_given (const SiftLocator *locator, const SiftWantedKernel *wanted, guint64 *shift, SiftFinding *finding)
{
  const char *path = locator->paths->vmlinux;
  g_autoptr (SiftElf) elf = sift_elf_open (path);
  const char *fault =
      elf != NULL ? find_fault (locator, wanted, elf, shift) : _ ("it is not a readable ELF file");

  if (fault == NULL)
    return g_steal_pointer (&elf);
  finding->trouble = sift_diagnostic_new (SIFT_CAUSE_BINARY_CHANGED, SIFT_KERNEL_NAME,
                                          _ ("%s is not used (%s); pass the vmlinux of the recorded kernel’s "
                                             "debug package or build as --vmlinux"),
                                          path, fault);
  return NULL;
}

/* Where distributions and `make install` put it, in the system at @root or in a folder of debug files. */
static void
add_usual_places (GPtrArray *paths, const char *root, const char *release)
{
  static const char *const places[][2] = {
    { "/boot/vmlinux-", "" },
    { "/boot/vmlinux-", ".debug" },
    { "/lib/modules/", "/vmlinux" },
    { "/usr/lib/modules/", "/vmlinux" },
    { "/lib/modules/", "/build/vmlinux" },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (places); i++)
    {
      g_autofree char *path = g_strconcat (places[i][0], release, places[i][1], NULL);

      g_ptr_array_add (paths, sift_folders_resolve (root, path));
    }
}

static GPtrArray *
list_candidates (const SiftLocator *locator, const SiftWantedKernel *wanted)
{
  GPtrArray *paths = g_ptr_array_new_with_free_func (g_free);
  g_auto (GStrv) folders = sift_locator_dup_debug_folders (locator, NULL);
  g_autofree char *full_name = g_strconcat ("vmlinux-", locator->recorded.os_release, NULL);
  const char *names[] = { full_name, "vmlinux", "vmlinux.debug" };

  sift_locator_add_paths_by_id (locator, paths, NULL, &wanted->build_id, ".debug");
  if (wanted->build_id.size > 0)
    sift_locator_add_given_files (locator, paths);
  for (char **folder = folders; *folder != NULL; folder++)
    add_usual_places (paths, *folder, locator->recorded.os_release);
  add_usual_places (paths, locator->paths->sysroot, locator->recorded.os_release);
  if (g_path_is_absolute (wanted->path))
    g_ptr_array_add (paths, sift_folders_resolve (locator->paths->sysroot, wanted->path));
  for (gsize i = 0; i < G_N_ELEMENTS (names); i++)
    {
      sift_locator_add_debug_files_by_name (locator, paths, names[i]);
      sift_locator_add_binaries_by_name (locator, paths, names[i]);
    }
  g_ptr_array_add (paths, sift_locator_dup_cache_path (locator, &wanted->build_id, "elf", FALSE));
  return paths;
}

SiftElf *
sift_find_vmlinux (const SiftLocator *locator,
                   const SiftWantedKernel *wanted,
                   guint64 *shift,
                   SiftFinding *finding)
{
  g_autoptr (GPtrArray) paths = NULL;
  SiftElf *best = NULL;

  if (locator->paths->vmlinux != NULL)
    return try_given (locator, wanted, shift, finding);
  paths = list_candidates (locator, wanted);
  for (guint i = 0; i < paths->len && (best == NULL || !sift_elf_has_dwarf (best)); i++)
    {
      g_autoptr (SiftElf) elf = paths->pdata[i] != NULL ? sift_elf_open (paths->pdata[i]) : NULL;
      guint64 its_shift = 0;

      if (elf == NULL || (best != NULL && !sift_elf_has_dwarf (elf)) ||
          find_fault (locator, wanted, elf, &its_shift) != NULL)
        continue;
      g_clear_pointer (&best, sift_elf_free);
      best = g_steal_pointer (&elf);
      *shift = its_shift;
    }
  return best;
}

SiftElf *
sift_fetch_vmlinux (const SiftLocator *locator,
                    const SiftWantedKernel *wanted,
                    guint64 *shift,
                    SiftFinding *finding)
{
  const SiftBuildId *id = &wanted->build_id;
  g_autoptr (SiftElf) elf = sift_open_with_id (sift_locator_dup_cache_path (locator, id, "elf", TRUE), id);

  if (elf == NULL)
    elf = sift_locator_download (locator, SIFT_DOWNLOAD_DEBUG_FILE, id, finding);
  return elf != NULL && find_fault (locator, wanted, elf, shift) == NULL ? g_steal_pointer (&elf) : NULL;
}
