#include "config.h"

#include "symbols/sift-find-binary.h"

#include <glib/gi18n-lib.h>

#include "symbols/sift-find-debug.h"
#include "symbols/sift-folders.h"
#include "util/sift-sandbox.h"

typedef struct
{
  const SiftLocator *locator;
  SiftWanted wanted; /* without its build id, once that proves wrong */
  char *path;        /* without SIFT_DELETED */
  char *local_path;  /* where we see that */
  const char *name;
  SiftFinding *finding;

  char *refused; /* the first file that was not the right one, and why */
  const char *difference;
  const char *doubt_of_id; /* why perf may have read the build id from another file, or NULL */
} Search;

static gboolean
has_id (const Search *search)
{
  return search->wanted.build_id.size > 0;
}

static void
refuse (Search *search, const SiftElf *elf, const char *difference)
{
  if (search->refused != NULL)
    return;
  search->refused = g_strdup (elf->path);
  search->difference = difference;
}

/* For a file in a place that the user named. Copies have new inodes and times, so without a build id the
 * user's word is nearly all that there is. */
static gboolean
accept_copy (Search *search, const SiftElf *elf)
{
  const char *difference = NULL;

  if (!sift_elf_has_code (elf))
    return FALSE;
  if (has_id (search))
    difference =
        sift_build_id_equal (&elf->build_id, &search->wanted.build_id) ? NULL : _ ("its build id differs");
  else if (!sift_identity_could_be_mapped (&search->wanted, elf))
    difference = _ ("its code has another size");
  if (difference != NULL)
    refuse (search, elf, difference);
  return difference == NULL;
}

static SiftElf *
doubt_if_newer (Search *search, SiftElf *elf)
{
  if (elf != NULL && !has_id (search) && sift_identity_is_newer (search->locator, elf))
    sift_finding_add_doubt (
        search->finding,
        sift_diagnostic_new (SIFT_CAUSE_BINARY_UNVERIFIED, search->wanted.path,
                             _ ("%s is newer than the recording, which has no build id to check it by, so "
                                "its names may be wrong; record with --buildid-mmap"),
                             elf->path));
  return elf;
}

static gboolean
accept_unchanged (Search *search, const SiftElf *elf)
{
  const char *difference = sift_identity_find_difference (search->locator, &search->wanted, elf);

  if (difference != NULL)
    refuse (search, elf, difference);
  return difference == NULL;
}

/* For the file with the recorded inode and an old enough date, when there is no build id. */
static gboolean
accept_original (Search *search, const SiftElf *elf)
{
  if (search->wanted.inode == 0 || !sift_identity_may_be_overwritten (search->locator, elf))
    return TRUE;
  if (!accept_copy (search, elf))
    return FALSE;
  /* A second link explains the change: every `perf record` links what it saw into its cache. */
  if (elf->status.st_nlink == 1)
    sift_finding_add_doubt (
        search->finding,
        sift_diagnostic_new (
            SIFT_CAUSE_BINARY_UNVERIFIED, search->wanted.path,
            _ ("%s was overwritten, moved or given other permissions after the recording, which "
               "has no build id to check it by; record with --buildid-mmap"),
            elf->path));
  return TRUE;
}

/* Whether the build id is right, given that @elf is at the recorded path here and has it. A wrong one is
 * dropped. */
static gboolean
trust_id (Search *search, const SiftElf *elf)
{
  SiftIdVerdict verdict = sift_identity_judge_id (search->locator, &search->wanted, elf);

  if (verdict == SIFT_ID_DOUBTED)
    search->doubt_of_id = sift_identity_find_difference (search->locator, &search->wanted, elf);
  if (verdict == SIFT_ID_WRONG)
    search->wanted.build_id = (SiftBuildId){ 0 };
  return verdict == SIFT_ID_TRUSTED;
}

static SiftElf *
try_sysroot (Search *search)
{
  g_autofree char *path = sift_folders_resolve (search->locator->paths->sysroot, search->path);
  g_autoptr (SiftElf) elf = sift_elf_open (path);

  /* For a chroot or a container, perf may have noted the id of this system's file. */
  if (has_id (search) && search->wanted.id_is_by_path &&
      (elf == NULL || !sift_build_id_equal (&elf->build_id, &search->wanted.build_id)))
    {
      g_autoptr (SiftElf) namesake =
          sift_open_with_id (g_strdup (search->local_path), &search->wanted.build_id);

      if (namesake != NULL)
        trust_id (search, namesake);
    }
  if (elf == NULL)
    return NULL;
  /* The recording itself says that another file came to be at this path. */
  if (!has_id (search) && (search->wanted.was_replaced || strcmp (search->path, search->wanted.path) != 0))
    return accept_unchanged (search, elf) ? g_steal_pointer (&elf) : NULL;
  return accept_copy (search, elf) ? doubt_if_newer (search, g_steal_pointer (&elf)) : NULL;
}

static SiftElf *
try_recorded_path (Search *search)
{
  g_autoptr (SiftElf) elf = sift_elf_open (search->local_path);
  gboolean is_right;

  if (elf == NULL)
    return NULL;
  if (has_id (search))
    is_right = accept_copy (search, elf) && (trust_id (search, elf) || accept_unchanged (search, elf));
  else
    is_right = accept_unchanged (search, elf) && accept_original (search, elf);
  return is_right ? g_steal_pointer (&elf) : NULL;
}

/* Takes @path. */
static SiftElf *
try_live_file (Search *search, const SiftProcMap *map, char *path)
{
  g_autofree char *owned = path;
  g_autoptr (SiftElf) elf = sift_elf_open (owned);

  if (elf == NULL)
    return NULL;
  /* The inode settles it, whatever perf later found at the path. */
  if (search->wanted.inode != 0
          ? !sift_elf_has_inode (elf, map->inode) || sift_identity_is_newer (search->locator, elf)
          : !sift_build_id_equal (&elf->build_id, &search->wanted.build_id))
    return NULL;
  elf->root = sift_proc_dup_root (map->pid);
  return g_steal_pointer (&elf);
}

/* Upgrades may rename a file before they delete it, so its name only counts if its inode is unknown. */
static gboolean
could_be_live_map (const Search *search, const SiftProcMap *map)
{
  if (search->wanted.inode != 0)
    return search->wanted.inode == map->inode && search->wanted.device == map->device;
  return has_id (search) && g_str_has_prefix (sift_path_get_name (map->path), search->name);
}

/* A running process still has its files, even in a container and once they are deleted. Only root may open
 * its map_files. */
static SiftElf *
try_live_processes (Search *search)
{
  const GArray *maps = sift_locator_get_live_maps (search->locator);
  SiftElf *elf = NULL;

  for (guint i = 0; i < maps->len && elf == NULL; i++)
    {
      const SiftProcMap *map = sift_array_at (maps, SiftProcMap, i);
      g_autofree char *root = NULL;

      if (!could_be_live_map (search, map))
        continue;
      root = sift_proc_dup_root (map->pid);
      if ((elf = try_live_file (search, map, sift_folders_resolve (root, search->path))) == NULL &&
          (elf = try_live_file (search, map, g_strdup_printf ("/proc/%d/exe", map->pid))) == NULL)
        elf = try_live_file (search, map,
                             g_strdup_printf ("/proc/%d/map_files/%" G_GINT64_MODIFIER "x-%" G_GINT64_MODIFIER
                                              "x",
                                              map->pid, map->start, map->end));
    }
  return elf;
}

/* How many folders at the ends of two paths have the same names. */
static guint
count_common_folders (const char *a, const char *b)
{
  guint count = 0;

  for (gsize i = strlen (a), j = strlen (b); i > 0 && j > 0 && a[--i] == b[--j];)
    count += a[i] == '/';
  return count;
}

static gboolean
is_same_program (const SiftElf *a, const SiftElf *b)
{
  return a->build_id.size > 0 ? sift_build_id_equal (&a->build_id, &b->build_id)
                              : a->status.st_dev == b->status.st_dev && a->status.st_ino == b->status.st_ino;
}

static gboolean
is_moved_original (const Search *search, const SiftElf *elf)
{
  return search->wanted.inode != 0 &&
         sift_identity_find_difference (search->locator, &search->wanted, elf) == NULL;
}

/* These need not have the binary's name, so only a build id or the inode can tell whose they are. */
static SiftElf *
try_given_files (const Search *search)
{
  g_autoptr (GPtrArray) paths = g_ptr_array_new_with_free_func (g_free);

  sift_locator_add_given_files (search->locator, paths);
  for (guint i = 0; i < paths->len; i++)
    {
      g_autoptr (SiftElf) elf = sift_elf_open (paths->pdata[i]);

      if (elf != NULL && sift_elf_has_code (elf) &&
          (has_id (search)
               ? sift_build_id_equal (&elf->build_id, &search->wanted.build_id)
               : is_moved_original (search, elf) && sift_identity_could_be_mapped (&search->wanted, elf)))
        return g_steal_pointer (&elf);
    }
  return NULL;
}

static SiftElf *
try_user_folders (Search *search)
{
  g_autoptr (GPtrArray) paths = g_ptr_array_new_with_free_func (g_free);
  g_autoptr (SiftElf) best = NULL;
  gboolean has_rival = FALSE;

  sift_locator_add_binaries_by_name (search->locator, paths, search->name);
  for (guint i = 0; i < paths->len; i++)
    {
      g_autoptr (SiftElf) elf = sift_elf_open (paths->pdata[i]);
      int order;

      if (elf == NULL || !accept_copy (search, elf))
        continue;
      if (has_id (search) || is_moved_original (search, elf))
        return g_steal_pointer (&elf);
      /* That one has had its chance, and the recording says that the path had several files. */
      if (search->wanted.was_replaced || g_strcmp0 (elf->path, search->local_path) == 0)
        continue;
      order = best == NULL ? 1
                           : SIFT_COMPARE (count_common_folders (elf->path, search->path),
                                           count_common_folders (best->path, search->path));
      has_rival = order <= 0 && (has_rival || (order == 0 && !is_same_program (elf, best)));
      if (order > 0)
        {
          g_clear_pointer (&best, sift_elf_free);
          best = g_steal_pointer (&elf);
        }
    }
  if (!has_rival)
    return doubt_if_newer (search, g_steal_pointer (&best));
  search->finding->trouble =
      sift_diagnostic_new (SIFT_CAUSE_BINARY_NOT_FOUND, search->wanted.path,
                           _ ("Several files could be %s, and the recording has no build id to choose by; "
                              "point --appPath at the right one’s folder"),
                           search->wanted.path);
  return NULL;
}

static SiftElf *
try_by_id (Search *search)
{
  const SiftBuildId *id = &search->wanted.build_id;
  g_autoptr (GPtrArray) paths = g_ptr_array_new_with_free_func (g_free);
  SiftElf *elf = sift_open_with_id (sift_locator_dup_cache_path (search->locator, id, "elf", TRUE), id);

  if (elf != NULL)
    return elf;
  g_ptr_array_add (paths, g_strdup (search->locator->paths->sysroot == NULL ? search->local_path : NULL));
  sift_locator_add_paths_by_id (search->locator, paths, NULL, id, "");
  sift_locator_add_debug_files_by_name (search->locator, paths, search->name);
  for (guint i = 0; i < paths->len; i++)
    {
      g_autoptr (SiftElf) candidate = sift_open_with_id (g_steal_pointer (&paths->pdata[i]), id);

      if (candidate != NULL && sift_elf_has_code (candidate))
        return g_steal_pointer (&candidate);
    }
  return sift_locator_download (search->locator, SIFT_DOWNLOAD_BINARY, id, search->finding);
}

/* A debug file has the binary's addresses but not its offsets. The recorded map tells those of the code. */
static SiftElf *
try_debug_file (Search *search)
{
  g_autoptr (SiftElf) elf =
      sift_find_debug_file_by_id (search->locator, &search->wanted.build_id, search->path, search->finding);
  GElf_Phdr code;
  guint64 page_size;

  if (elf == NULL || sift_elf_has_code (elf))
    return g_steal_pointer (&elf);
  if (sift_elf_find_mapped_segment (elf, search->wanted.code_size, &page_size) == NULL)
    return NULL;
  code = *sift_elf_find_mapped_segment (elf, search->wanted.code_size, &page_size);
  code.p_offset = search->wanted.code_offset + code.p_vaddr % page_size;
  code.p_filesz = code.p_memsz;
  sift_array_add (g_array_set_size (elf->segments, 0), &code);
  sift_finding_add_doubt (
      search->finding, sift_diagnostic_new (SIFT_CAUSE_BINARY_NOT_FOUND, search->wanted.path,
                                            _ ("Only the debug file of %s was found, which gives names but "
                                               "may not unwind stack dumps; point --appPath at the binary"),
                                            search->wanted.path));
  return g_steal_pointer (&elf);
}

static SiftElf *
try_everywhere (Search *search)
{
  gboolean has_sysroot = search->locator->paths->sysroot != NULL;
  SiftElf *elf = has_sysroot ? try_sysroot (search) : try_recorded_path (search);

  /* Only the live process can show that perf read a build id from the wrong file, so it comes first. */
  if (elf == NULL && !has_sysroot)
    elf = try_live_processes (search);
  if (elf != NULL)
    return elf;
  if ((elf = try_given_files (search)) != NULL || (elf = try_user_folders (search)) != NULL ||
      !has_id (search))
    return elf;
  if ((elf = try_by_id (search)) == NULL)
    elf = try_debug_file (search);
  if (elf != NULL && search->doubt_of_id != NULL)
    sift_finding_add_doubt (search->finding,
                            sift_diagnostic_new (SIFT_CAUSE_BINARY_UNVERIFIED, search->wanted.path,
                                                 _ ("%s has the build id that perf noted, but may not be the "
                                                    "file that ran (%s); record with --buildid-mmap"),
                                                 search->wanted.path, search->doubt_of_id));
  return elf;
}

static SiftDiagnostic *
explain (const Search *search)
{
  const char *path = search->wanted.path;
  g_autofree char *out_of_reach = sift_sandbox_explain (search->path);

  if (search->refused != NULL && strcmp (search->refused, search->local_path) != 0)
    return sift_diagnostic_new (
        SIFT_CAUSE_BINARY_CHANGED, path,
        _ ("%s is not the %s that was recorded (%s), so it is not used; point --appPath at the recorded one"),
        search->refused, path, search->difference);
  if (search->refused != NULL)
    return sift_diagnostic_new (SIFT_CAUSE_BINARY_CHANGED, path,
                                _ ("%s is not the file that was recorded (%s), so it is not used; point "
                                   "--appPath or --sysroot at the recorded one"),
                                search->path, search->difference);
  if (search->wanted.was_replaced && !has_id (search))
    return sift_diagnostic_new (SIFT_CAUSE_BINARY_CHANGED, path,
                                _ ("%s was replaced during the recording, so what ran before that has no "
                                   "names; record with --buildid-mmap"),
                                path);
  if (out_of_reach != NULL && search->locator->paths->sysroot == NULL)
    return sift_diagnostic_new (SIFT_CAUSE_BINARY_NOT_FOUND, path, "%s", out_of_reach);
  if (g_file_test (search->local_path, G_FILE_TEST_EXISTS) && search->locator->paths->sysroot == NULL)
    return sift_diagnostic_new (
        SIFT_CAUSE_BINARY_NOT_FOUND, path,
        _ ("%s was not found as a readable ELF file; point --appPath or --sysroot at a copy"), path);
  return sift_diagnostic_new (
      SIFT_CAUSE_BINARY_NOT_FOUND, path,
      has_id (search) ? _ ("%s was not found; point --appPath, --sysroot or --buildid-dir at a copy")
                      : _ ("%s was not found; point --appPath or --sysroot at a copy"),
      path);
}

SiftElf *
sift_find_binary (const SiftLocator *locator, const SiftWanted *wanted, SiftFinding *finding)
{
  g_autofree char *path = sift_dup_undeleted (wanted->path);
  g_autofree char *local_path = sift_folders_resolve (NULL, path);
  Search search = { locator, *wanted, path, local_path, sift_path_get_name (path), finding };
  SiftElf *elf = try_everywhere (&search);

  if (elf != NULL)
    elf->recorded_path = g_strdup (path);
  else if (finding->trouble == NULL)
    finding->trouble = explain (&search);
  g_free (search.refused);
  return elf;
}

SiftElf *
sift_find_vdso (const SiftLocator *locator, const SiftWanted *wanted, SiftFinding *finding)
{
  const SiftBuildId *id = &wanted->build_id;
  g_autoptr (SiftElf) own = sift_elf_open_own_vdso ();
  SiftElf *elf;

  if (own != NULL &&
      (id->size > 0 ? sift_build_id_equal (&own->build_id, id)
                    : sift_locator_has_running_release (locator) && strcmp (wanted->path, "[vdso]") == 0))
    elf = g_steal_pointer (&own);
  else if ((elf = sift_open_with_id (sift_locator_dup_cache_path (locator, id, "vdso", TRUE), id)) == NULL)
    elf = sift_locator_download (locator, SIFT_DOWNLOAD_BINARY, id, finding);
  if (elf != NULL)
    {
      elf->is_vdso = TRUE;
      elf->recorded_path = g_strdup (wanted->path);
      return elf;
    }

  finding->trouble = sift_diagnostic_new (
      SIFT_CAUSE_BINARY_NOT_FOUND, wanted->path,
      _ ("The recorded kernel’s %s was not found; point --buildid-dir at that machine’s ~/.debug"),
      wanted->path);
  return NULL;
}
