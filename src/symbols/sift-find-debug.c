#include "symbols/sift-find-debug.h"

#include <elfutils/libdwelf.h>
#include <zlib.h>

#include "symbols/sift-folders.h"

/* What a binary tells of its debug file. */
typedef struct
{
  SiftBuildId id;
  const char *link; /* a file name, or NULL */
  GElf_Word checksum;
  const char *found_path; /* of the binary; these three may be NULL */
  const char *recorded_path;
  const char *root;
  gboolean has_symbols;
} Clues;

static gboolean
has_symbols (const SiftElf *elf)
{
  return sift_elf_find_section (elf, ".symtab", NULL) != NULL;
}

static gboolean
belongs (const Clues *clues, const SiftElf *elf)
{
  const char *bytes;
  size_t size;

  if (clues->id.size > 0)
    return sift_build_id_equal (&elf->build_id, &clues->id);
  bytes = elf_rawfile (elf->elf, &size);
  return bytes != NULL && crc32_z (0, (const guint8 *) bytes, size) == clues->checksum;
}

static void
add_beside (GPtrArray *paths, const char *root, const char *binary_path, const char *name)
{
  g_autofree char *home = g_path_get_dirname (binary_path);

  g_ptr_array_add (paths, g_build_filename (root != NULL ? root : "", home, name, NULL));
  g_ptr_array_add (paths, g_build_filename (root != NULL ? root : "", home, ".debug", name, NULL));
}

static void
add_by_name (const SiftLocator *locator, const Clues *clues, GPtrArray *paths, const char *name)
{
  g_auto (GStrv) folders = sift_locator_dup_debug_folders (locator, clues->root);
  g_autofree char *home = g_path_get_dirname (clues->recorded_path);

  if (clues->found_path != NULL)
    add_beside (paths, NULL, clues->found_path, name);
  if (g_strcmp0 (clues->found_path, clues->recorded_path) != 0)
    add_beside (paths, clues->root != NULL ? clues->root : locator->paths->sysroot, clues->recorded_path,
                name);
  for (char **folder = folders; *folder != NULL; folder++)
    g_ptr_array_add (paths, g_build_filename (*folder, home, name, NULL));
  sift_locator_add_debug_files_by_name (locator, paths, name);
  sift_locator_add_binaries_by_name (locator, paths, name);
}

static GPtrArray *
list_candidates (const SiftLocator *locator, const Clues *clues)
{
  GPtrArray *paths = g_ptr_array_new_with_free_func (g_free);

  sift_locator_add_paths_by_id (locator, paths, clues->root, &clues->id, ".debug");
  if (clues->link != NULL && clues->recorded_path != NULL)
    add_by_name (locator, clues, paths, clues->link);
  /* The binary may have been stripped since, or for shipping: a whole copy will do. */
  if (clues->id.size > 0 && clues->recorded_path != NULL)
    {
      g_autofree char *name = g_strconcat (sift_path_get_name (clues->recorded_path), ".debug", NULL);

      add_by_name (locator, clues, paths, name);
      add_by_name (locator, clues, paths, sift_path_get_name (clues->recorded_path));
    }
  g_ptr_array_add (paths, sift_locator_dup_cache_path (locator, &clues->id, "debug", FALSE));
  g_ptr_array_add (paths, sift_locator_dup_cache_path (locator, &clues->id, "elf", FALSE));
  return paths;
}

static SiftElf *
find (const SiftLocator *locator, const Clues *clues, SiftFinding *finding)
{
  g_autoptr (GPtrArray) paths = list_candidates (locator, clues);
  g_autoptr (SiftElf) second_best = NULL;
  guint n_namesakes = paths->len;
  SiftElf *best;

  if (clues->id.size > 0 || clues->link != NULL)
    sift_locator_add_given_files (locator, paths);
  for (guint i = 0; i < paths->len; i++)
    {
      g_autoptr (SiftElf) elf = paths->pdata[i] != NULL && g_strcmp0 (paths->pdata[i], clues->found_path) != 0
                                    ? sift_elf_open (paths->pdata[i])
                                    : NULL;

      if (elf == NULL)
        continue;
      if (!belongs (clues, elf))
        {
          if (i < n_namesakes && finding->unfit_file == NULL && has_symbols (elf))
            finding->unfit_file = g_strdup (elf->path);
          continue;
        }
      if (sift_elf_has_dwarf (elf))
        return g_steal_pointer (&elf);
      if (second_best == NULL && !clues->has_symbols && has_symbols (elf))
        second_best = g_steal_pointer (&elf);
    }
  /* Unpacking an archive is only worth it for names, not for lines. */
  if ((best = sift_open_with_id (sift_locator_dup_cache_path (locator, &clues->id, "debug",
                                                              !clues->has_symbols && second_best == NULL),
                                 &clues->id)) != NULL &&
      (sift_elf_has_dwarf (best) || has_symbols (best)))
    return best;
  g_clear_pointer (&best, sift_elf_free);
  best = sift_locator_download (locator, SIFT_DOWNLOAD_DEBUG_FILE, &clues->id, finding);
  return best != NULL ? best : g_steal_pointer (&second_best);
}

SiftElf *
sift_find_debug_file (const SiftLocator *locator, const SiftElf *binary, SiftFinding *finding)
{
  Clues clues = { binary->build_id, .found_path = binary->path,
                  .recorded_path = binary->is_vdso ? NULL : binary->recorded_path, .root = binary->root,
                  .has_symbols = has_symbols (binary) };

  /* These come by the thousand, and no server knows them. */
  if (binary->recorded_path != NULL && sift_path_is_injected (binary->recorded_path))
    return NULL;
  clues.link = dwelf_elf_gnu_debuglink (binary->elf, &clues.checksum);
  return find (locator, &clues, finding);
}

SiftElf *
sift_find_debug_file_by_id (const SiftLocator *locator,
                            const SiftBuildId *id,
                            const char *path,
                            SiftFinding *finding)
{
  return id->size > 0 ? find (locator, &(Clues){ *id, .recorded_path = path }, finding) : NULL;
}

/* GNU's link is a name and a build id. DWARF 5's has three bytes before the name, and the size of the id
 * after it; the supplement repeats that id in a link of its own. */
static const char *
read_supplement_link (const SiftElf *elf, SiftBuildId *id)
{
  SiftCursor link = sift_elf_read_section (elf, ".gnu_debugaltlink");
  gboolean is_standard = sift_cursor_remaining (&link) == 0;
  const char *name;
  gsize length;

  if (is_standard)
    link = sift_elf_read_section (elf, ".debug_sup");
  sift_cursor_consume (&link, is_standard ? 3 : 0);
  name = sift_cursor_peek_text (&link, &length);
  sift_cursor_consume (&link, length + 1 + (is_standard ? 1 : 0));
  *id = sift_build_id_make (link.at, sift_cursor_remaining (&link));
  return link.overrun ? NULL : name;
}

const char *
sift_get_supplement_name (const SiftElf *elf)
{
  SiftBuildId id;

  return read_supplement_link (elf, &id);
}

SiftElf *
sift_find_supplement (const SiftLocator *locator,
                      const SiftElf *binary,
                      const SiftElf *elf,
                      SiftFinding *finding)
{
  g_autoptr (GPtrArray) paths = g_ptr_array_new_with_free_func (g_free);
  g_autofree char *real_path = elf->path != NULL ? g_canonicalize_filename (elf->path, NULL) : NULL;
  SiftBuildId id, other_id;
  const char *name = read_supplement_link (elf, &id);

  if (name == NULL || id.size == 0)
    return NULL;
  sift_locator_add_paths_by_id (locator, paths, binary->root, &id, ".debug");
  if (g_path_is_absolute (name))
    {
      g_ptr_array_add (
          paths, sift_folders_resolve (binary->root != NULL ? binary->root : locator->paths->sysroot, name));
      g_ptr_array_add (paths, sift_folders_resolve (NULL, name));
    }
  if (real_path != NULL)
    {
      /* A relative name counts from the debug file itself, not from a link to it under .build-id. */
      g_autofree char *target = sift_folders_resolve ("", real_path);

      add_beside (paths, NULL, target, name);
      add_beside (paths, NULL, target, sift_path_get_name (name));
    }
  if (binary->recorded_path != NULL)
    add_beside (paths, binary->root, binary->recorded_path, name);
  sift_locator_add_debug_files_by_name (locator, paths, sift_path_get_name (name));
  sift_locator_add_binaries_by_name (locator, paths, sift_path_get_name (name));
  sift_locator_add_given_files (locator, paths);

  for (guint i = 0; i < paths->len; i++)
    {
      g_autoptr (SiftElf) candidate = sift_elf_open (paths->pdata[i]);

      if (candidate != NULL && (sift_build_id_equal (&candidate->build_id, &id) ||
                                (g_strcmp0 (read_supplement_link (candidate, &other_id), "") == 0 &&
                                 sift_build_id_equal (&other_id, &id))))
        return g_steal_pointer (&candidate);
    }
  return sift_locator_download (locator, SIFT_DOWNLOAD_DEBUG_FILE, &id, finding);
}
