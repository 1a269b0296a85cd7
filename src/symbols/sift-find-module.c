#include "config.h"

#include "symbols/sift-find-module.h"

#include <glib/gi18n-lib.h>

#include "symbols/sift-folders.h"
#include "symbols/sift-identity.h"

typedef struct
{
  const SiftLocator *locator;
  SiftWantedModule wanted;
  SiftFinding *finding;
  SiftModule *best;
} Search;

/* Why a file is not the module that was loaded, where there is no build id to tell. Or NULL. */
static const char *
find_difference (const Search *search, const SiftModule *module, gboolean is_vouched_for)
{
  const SiftWantedModule *wanted = &search->wanted;
  const char *recorded = search->locator->recorded.os_release;
  g_autofree char *release = sift_module_dup_release (module);

  if (release != NULL && *recorded != '\0' && !g_str_equal (release, recorded))
    return _ ("it is of another release");
  if (wanted->listed != NULL)
    return sift_module_agrees_with (module, wanted->listed) ? NULL : _ ("it has other functions");
  if (module->end > wanted->end)
    return _ ("its code has another size");
  if (release == NULL)
    return _ ("it does not say which kernel it is for");
  if (is_vouched_for)
    return NULL;
  if (!wanted->kernel_is_running)
    return _ ("it may be of another build of that release");
  return sift_identity_is_newer (search->locator, module->file) ? _ ("it is newer than the recording") : NULL;
}

static void
refuse (Search *search, const char *path, const char *difference)
{
  if (search->finding->trouble == NULL)
    search->finding->trouble = sift_diagnostic_new (SIFT_CAUSE_BINARY_CHANGED, search->wanted.path,
                                                    _ ("%s is not used for the recorded kernel module (%s); "
                                                       "point --appPath or --sysroot at the recorded one"),
                                                    path, difference);
}

/* Takes @file, which may be NULL. */
static void
consider (Search *search, SiftElf *file, gboolean is_vouched_for)
{
  g_autoptr (SiftElf) owned = file;
  g_autoptr (SiftModule) module = NULL;
  gboolean has_id = search->wanted.build_id.size > 0;
  const char *difference;

  if (file == NULL || (search->best != NULL && (!has_id || !sift_elf_has_dwarf (file))))
    return;
  if (has_id && !sift_build_id_equal (&file->build_id, &search->wanted.build_id))
    {
      refuse (search, file->path, _ ("it has another build id"));
      return;
    }
  if ((module = sift_module_new (g_steal_pointer (&owned), search->wanted.start)) == NULL ||
      module->end <= module->start)
    return;
  if (!has_id && (difference = find_difference (search, module, is_vouched_for)) != NULL)
    {
      refuse (search, module->file->path, difference);
      return;
    }
  if (!has_id && search->wanted.listed == NULL && sift_identity_is_newer (search->locator, module->file))
    sift_finding_add_doubt (
        search->finding, sift_diagnostic_new (SIFT_CAUSE_BINARY_UNVERIFIED, search->wanted.path,
                                              _ ("%s is newer than the recording, which has no build id to "
                                                 "check it by; record with --buildid-mmap"),
                                              module->file->path));
  g_clear_pointer (&search->best, sift_module_free);
  search->best = g_steal_pointer (&module);
  search->wanted.build_id = search->best->file->build_id;
}

/* Empties @paths. */
static void
consider_all (Search *search, GPtrArray *paths, gboolean are_vouched_for)
{
  for (guint i = 0; i < paths->len && (search->best == NULL || !sift_elf_has_dwarf (search->best->file)); i++)
    if (paths->pdata[i] != NULL)
      consider (search, sift_elf_open (paths->pdata[i]), are_vouched_for);
  g_ptr_array_set_size (paths, 0);
}

/* The recorded path up to its ".ko", or just a file name. */
static char *
dup_plain_path (const char *path)
{
  g_autofree char *name = sift_dup_module_name (path);
  const char *suffix = strstr (sift_path_get_name (path), ".ko");

  return suffix != NULL ? g_strndup (path, (gsize) (suffix - path) + strlen (".ko"))
                        : g_strconcat (name, ".ko", NULL);
}

/* Adds @plain_path under @root (optional), and in any compression. */
static void
add_spellings (GPtrArray *paths, const char *root, const char *plain_path)
{
  static const char *const suffixes[] = { "", ".xz", ".zst", ".gz", ".debug" };

  for (gsize i = 0; i < G_N_ELEMENTS (suffixes); i++)
    {
      g_autofree char *path = g_strconcat (plain_path, suffixes[i], NULL);

      g_ptr_array_add (paths, sift_folders_resolve (root, path));
    }
}

static void
add_by_name (const SiftLocator *locator, GPtrArray *paths, const char *plain_path)
{
  g_autoptr (GPtrArray) names = g_ptr_array_new_with_free_func (g_free);

  add_spellings (names, NULL, sift_path_get_name (plain_path));
  for (guint i = 0; i < names->len; i++)
    {
      sift_locator_add_binaries_by_name (locator, paths, names->pdata[i]);
      sift_locator_add_debug_files_by_name (locator, paths, names->pdata[i]);
    }
}

static SiftModule *
finish (Search *search)
{
  if (search->best != NULL)
    g_clear_pointer (&search->finding->trouble, sift_diagnostic_free);
  return search->best;
}

SiftModule *
sift_find_module (const SiftLocator *locator, const SiftWantedModule *wanted, SiftFinding *finding)
{
  g_autoptr (GPtrArray) paths = g_ptr_array_new_with_free_func (g_free);
  g_auto (GStrv) folders = sift_locator_dup_debug_folders (locator, NULL);
  g_autofree char *path = dup_plain_path (wanted->path);
  Search search = { locator, *wanted, finding };

  if (g_path_is_absolute (path))
    add_spellings (paths, locator->paths->sysroot, path);
  consider_all (&search, paths, locator->paths->sysroot != NULL);
  add_by_name (locator, paths, path);
  consider_all (&search, paths, TRUE);

  /* By now, a file may have told the build id that the recording lacks. */
  sift_locator_add_paths_by_id (locator, paths, NULL, &search.wanted.build_id, ".debug");
  if (search.wanted.build_id.size > 0)
    sift_locator_add_given_files (locator, paths);
  for (char **folder = folders; *folder != NULL && g_path_is_absolute (path); folder++)
    add_spellings (paths, *folder, path);
  g_ptr_array_add (paths, sift_locator_dup_cache_path (locator, &search.wanted.build_id, "debug", FALSE));
  g_ptr_array_add (paths, sift_locator_dup_cache_path (locator, &search.wanted.build_id, "elf", FALSE));
  consider_all (&search, paths, FALSE);
  return finish (&search);
}

SiftModule *
sift_fetch_module (const SiftLocator *locator, const SiftWantedModule *wanted, SiftFinding *finding)
{
  const SiftBuildId *id = &wanted->build_id;
  Search search = { locator, *wanted, finding };

  consider (&search, sift_open_with_id (sift_locator_dup_cache_path (locator, id, "elf", TRUE), id), FALSE);
  if (search.best == NULL)
    consider (&search, sift_locator_download (locator, SIFT_DOWNLOAD_DEBUG_FILE, id, finding), FALSE);
  return finish (&search);
}
