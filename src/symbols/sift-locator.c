#include "config.h"

#include "symbols/sift-locator.h"

#include <elfutils/libdwelf.h>
#include <glib/gi18n-lib.h>
#include <sys/utsname.h>

#define SYSTEM_DEBUG_FOLDER "/usr/lib/debug"

/* FOLDER/.build-id/ab/cdef…, and then @suffix. */
static char *
dup_path_by_id (const char *folder, const SiftBuildId *id, const char *suffix)
{
  g_autofree char *hex = sift_build_id_to_string (id);

  return id->size > 1 ? g_strdup_printf ("%s/.build-id/%.2s/%s%s", folder, hex, hex + 2, suffix) : NULL;
}

static char *
dup_path_in_cache (const char *cache, const SiftBuildId *id, const char *name)
{
  g_autofree char *entry = dup_path_by_id (cache, id, "");

  /* In old caches the entry is the file itself. */
  if (entry == NULL || g_file_test (entry, G_FILE_TEST_IS_REGULAR))
    return g_steal_pointer (&entry);
  return g_build_filename (entry, name, NULL);
}

char *
sift_locator_dup_cache_path (const SiftLocator *self, const SiftBuildId *id, const char *name)
{
  g_autofree char *own = self->own_cache != NULL ? dup_path_in_cache (self->own_cache, id, name) : NULL;
  g_autofree char *usual = g_build_filename (g_get_home_dir (), ".debug", NULL);

  if (own != NULL && g_file_test (own, G_FILE_TEST_IS_REGULAR))
    return g_steal_pointer (&own);
  return dup_path_in_cache (self->paths->buildid_dir != NULL ? self->paths->buildid_dir : usual, id, name);
}

gboolean
sift_locator_has_running_release (const SiftLocator *self)
{
  struct utsname running;

  return uname (&running) == 0 && strcmp (running.release, self->os_release) == 0;
}

/* Takes @path, which may be NULL. */
static SiftElf *
open_with_id (char *path, const SiftBuildId *id)
{
  g_autofree char *owned = path;
  g_autoptr (SiftElf) elf = owned != NULL ? sift_elf_open (owned) : NULL;

  return elf != NULL && sift_build_id_equal (&elf->build_id, id) ? g_steal_pointer (&elf) : NULL;
}

/* Why @elf is not the file that was recorded, or NULL if it is as far as anything tells. */
static const char *
find_difference (const SiftLocator *self, const SiftWanted *wanted, const SiftElf *elf)
{
  const struct timespec *modified = &elf->status.st_mtim;

  if (wanted->build_id.size > 0)
    return sift_build_id_equal (&elf->build_id, &wanted->build_id) ? NULL : _ ("its build id differs");
  /* Copies have new inodes and times, so only the user can vouch for them. */
  if (self->paths->sysroot != NULL)
    return NULL;
  if (modified->tv_sec != self->finished.tv_sec ? modified->tv_sec > self->finished.tv_sec
                                                : modified->tv_nsec > self->finished.tv_nsec)
    return _ ("it is newer than the recording");
  if (wanted->inode != 0)
    return wanted->inode == elf->status.st_ino ? NULL : _ ("its inode differs");
  return sift_locator_has_running_release (self) ? NULL : _ ("the recording is from another system");
}

SiftElf *
sift_locator_find_binary (const SiftLocator *self, const SiftWanted *wanted, SiftDiagnostic **trouble)
{
  g_autofree char *path =
      g_build_filename (self->paths->sysroot ? self->paths->sysroot : "", wanted->path, NULL);
  g_autoptr (SiftElf) elf = sift_elf_open (path);
  const char *difference = elf != NULL ? find_difference (self, wanted, elf) : NULL;
  SiftElf *cached;

  if (wanted->was_replaced && wanted->build_id.size == 0)
    {
      *trouble = sift_diagnostic_new (
          SIFT_CAUSE_BINARY_CHANGED, wanted->path,
          _ ("%s was replaced during the recording, so what ran before that has no names"), wanted->path);
      return NULL;
    }
  if (elf != NULL && difference == NULL)
    return g_steal_pointer (&elf);
  if ((cached =
           open_with_id (sift_locator_dup_cache_path (self, &wanted->build_id, "elf"), &wanted->build_id)))
    return cached;

  if (difference != NULL)
    *trouble = sift_diagnostic_new (SIFT_CAUSE_BINARY_CHANGED, wanted->path,
                                    _ ("%s is not the file that was recorded (%s), so it is not used; point "
                                       "--sysroot at the recorded one"),
                                    wanted->path, difference);
  else
    *trouble = sift_diagnostic_new (
        SIFT_CAUSE_BINARY_NOT_FOUND, wanted->path,
        _ ("%s was not found as a readable ELF file; point --sysroot or --buildid-dir at a copy"),
        wanted->path);
  return NULL;
}

SiftElf *
sift_locator_find_vdso (const SiftLocator *self, const SiftWanted *wanted, SiftDiagnostic **trouble)
{
  SiftElf *cached =
      open_with_id (sift_locator_dup_cache_path (self, &wanted->build_id, "vdso"), &wanted->build_id);
  g_autoptr (SiftElf) own = NULL;

  if (cached != NULL)
    return cached;
  own = sift_elf_open_own_vdso ();
  if (own != NULL && (wanted->build_id.size > 0
                          ? sift_build_id_equal (&own->build_id, &wanted->build_id)
                          : sift_locator_has_running_release (self) && strcmp (wanted->path, "[vdso]") == 0))
    return g_steal_pointer (&own);

  *trouble = sift_diagnostic_new (
      SIFT_CAUSE_BINARY_NOT_FOUND, wanted->path,
      _ ("The recorded kernel’s %s was not found; point --buildid-dir at that machine’s ~/.debug"),
      wanted->path);
  return NULL;
}

static void
add_debug_folder (GPtrArray *candidates, const char *folder, const SiftElf *binary, const char *link)
{
  g_ptr_array_add (candidates, dup_path_by_id (folder, &binary->build_id, ".debug"));
  if (link != NULL)
    {
      g_autofree char *home = g_path_get_dirname (binary->path);

      g_ptr_array_add (candidates, g_build_filename (folder, link, NULL));
      g_ptr_array_add (candidates, g_build_filename (folder, home, link, NULL));
    }
}

SiftElf *
sift_locator_find_debug_file (const SiftLocator *self, const SiftElf *binary)
{
  g_autoptr (GPtrArray) candidates = g_ptr_array_new_with_free_func (g_free);
  g_auto (GStrv) folders = g_strsplit (self->paths->debug_paths ? self->paths->debug_paths : "", ":", -1);
  GElf_Word checksum;
  const char *link = binary->path != NULL ? dwelf_elf_gnu_debuglink (binary->elf, &checksum) : NULL;

  if (binary->build_id.size == 0)
    return NULL;

  for (char **folder = folders; *folder != NULL; folder++)
    add_debug_folder (candidates, *folder, binary, link);
  if (self->paths->sysroot != NULL)
    {
      g_autofree char *folder = g_build_filename (self->paths->sysroot, SYSTEM_DEBUG_FOLDER, NULL);

      add_debug_folder (candidates, folder, binary, link);
    }
  add_debug_folder (candidates, SYSTEM_DEBUG_FOLDER, binary, link);
  g_ptr_array_add (candidates, sift_locator_dup_cache_path (self, &binary->build_id, "debug"));
  if (link != NULL)
    {
      g_autofree char *home = g_path_get_dirname (binary->path);

      g_ptr_array_add (candidates, g_build_filename (home, link, NULL));
      g_ptr_array_add (candidates, g_build_filename (home, ".debug", link, NULL));
    }

  for (guint i = 0; i < candidates->len; i++)
    {
      g_autoptr (SiftElf) elf = open_with_id (g_steal_pointer (&candidates->pdata[i]), &binary->build_id);

      if (elf != NULL && (sift_elf_has_dwarf (elf) || sift_elf_find_section (elf, ".symtab", NULL) != NULL))
        return g_steal_pointer (&elf);
    }
  return NULL;
}
