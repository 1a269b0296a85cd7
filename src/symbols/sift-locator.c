#include "symbols/sift-locator.h"

#include <pthread.h>
#include <sys/utsname.h>

#include "symbols/sift-folders.h"
#include "util/sift-sandbox.h"

struct _SiftLocatorLists
{
  SiftProgress *progress;
  SiftDebuginfod *debuginfod;

  pthread_mutex_t lock; /* for making the rest, which then never changes */
  GHashTable *binaries;
  GHashTable *debug_files;
  GArray *live_maps;
  GStringChunk *live_paths;
  gboolean has_unpacked;
  const char *unpacked_cache;
};

SiftLocator *
sift_locator_new (const SiftSymbolPaths *paths, const SiftRecorded *recorded, SiftProgress *progress)
{
  SiftLocator *self = g_new (SiftLocator, 1);

  *self = (SiftLocator){ paths, *recorded, g_new0 (SiftLocatorLists, 1) };
  self->lists->progress = progress;
  self->lists->debuginfod = paths->no_debuginfod ? NULL : sift_debuginfod_new (progress);
  self->lists->live_paths = g_string_chunk_new (4096);
  pthread_mutex_init (&self->lists->lock, NULL);
  return self;
}

void
sift_locator_free (SiftLocator *self)
{
  pthread_mutex_destroy (&self->lists->lock);
  g_clear_pointer (&self->lists->debuginfod, sift_debuginfod_free);
  g_clear_pointer (&self->lists->binaries, g_hash_table_unref);
  g_clear_pointer (&self->lists->debug_files, g_hash_table_unref);
  g_clear_pointer (&self->lists->live_maps, g_array_unref);
  g_string_chunk_free (self->lists->live_paths);
  g_free (self->lists);
  g_free (self);
}

gboolean
sift_locator_has_running_release (const SiftLocator *self)
{
  struct utsname running;

  return uname (&running) == 0 && strcmp (running.release, self->recorded.os_release) == 0;
}

gboolean
sift_locator_is_recorded_host (const SiftLocator *self)
{
  return sift_locator_has_running_release (self) && strcmp (g_get_host_name (), self->recorded.hostname) == 0;
}

static char *
dup_path_by_id (const char *folder, const SiftBuildId *id, const char *suffix)
{
  g_autofree char *hex = sift_build_id_to_string (id);

  return g_strdup_printf ("%s/.build-id/%.2s/%s%s", folder, hex, hex + 2, suffix);
}

static char *
dup_path_in_cache (const char *cache, const SiftBuildId *id, const char *name)
{
  g_autofree char *entry = cache != NULL ? dup_path_by_id (cache, id, "") : NULL;
  g_autofree char *inside = entry != NULL ? g_build_filename (entry, name, NULL) : NULL;

  if (entry == NULL)
    return NULL;
  /* In old caches the entry is the file itself. */
  if (g_file_test (entry, G_FILE_TEST_IS_REGULAR))
    return g_steal_pointer (&entry);
  return g_file_test (inside, G_FILE_TEST_IS_REGULAR) ? g_steal_pointer (&inside) : NULL;
}

char *
sift_locator_dup_cache_path (const SiftLocator *self,
                             const SiftBuildId *id,
                             const char *name,
                             gboolean may_unpack)
{
  g_autofree char *usual = g_build_filename (g_get_home_dir (), ".debug", NULL);
  const char *given = self->paths->buildid_dir;
  SiftLocatorLists *lists = self->lists;
  char *path;

  if (id->size < 2)
    return NULL;
  if ((path = dup_path_in_cache (self->recorded.cache, id, name)) != NULL ||
      (path = dup_path_in_cache (given != NULL ? given : usual, id, name)) != NULL || !may_unpack)
    return path;

  pthread_mutex_lock (&lists->lock);
  if (!lists->has_unpacked && self->recorded.unpack_cache != NULL)
    lists->unpacked_cache = self->recorded.unpack_cache (self->recorded.user_data);
  lists->has_unpacked = TRUE;
  pthread_mutex_unlock (&lists->lock);
  return dup_path_in_cache (lists->unpacked_cache, id, name);
}

GStrv
sift_locator_dup_debug_folders (const SiftLocator *self, const char *root)
{
  const char *roots[] = { self->paths->sysroot, root, sift_is_sandboxed () ? SIFT_HOST_ROOT : "/" };
  g_autoptr (GStrvBuilder) folders = g_strv_builder_new ();

  if (self->paths->debug_paths != NULL)
    g_strv_builder_addv (folders, (const char **) self->paths->debug_paths);
  for (gsize i = 0; i < G_N_ELEMENTS (roots); i++)
    if (roots[i] != NULL)
      {
        g_autofree char *folder = g_build_filename (roots[i], SIFT_SYSTEM_DEBUG_FOLDER, NULL);

        g_strv_builder_add (folders, folder);
      }
  return g_strv_builder_end (folders);
}

void
sift_locator_add_paths_by_id (const SiftLocator *self,
                              GPtrArray *paths,
                              const char *root,
                              const SiftBuildId *id,
                              const char *suffix)
{
  g_auto (GStrv) folders = sift_locator_dup_debug_folders (self, root);

  for (char **folder = folders; *folder != NULL && id->size >= 2; folder++)
    g_ptr_array_add (paths, dup_path_by_id (*folder, id, suffix));
}

static void
add_by_name (SiftLocatorLists *lists, GHashTable **files, GStrv folders, GPtrArray *paths, const char *name)
{
  GPtrArray *found;

  if (folders == NULL)
    return;
  pthread_mutex_lock (&lists->lock);
  if (*files == NULL)
    *files = sift_folders_list (folders, sift_progress_get_cancellable (lists->progress));
  pthread_mutex_unlock (&lists->lock);
  found = g_hash_table_lookup (*files, name);
  for (guint i = 0; found != NULL && i < found->len; i++)
    g_ptr_array_add (paths, g_strdup (found->pdata[i]));
}

void
sift_locator_add_binaries_by_name (const SiftLocator *self, GPtrArray *paths, const char *name)
{
  add_by_name (self->lists, &self->lists->binaries, self->paths->binary_paths, paths, name);
}

void
sift_locator_add_debug_files_by_name (const SiftLocator *self, GPtrArray *paths, const char *name)
{
  add_by_name (self->lists, &self->lists->debug_files, self->paths->debug_paths, paths, name);
}

void
sift_locator_add_given_files (const SiftLocator *self, GPtrArray *paths)
{
  const GStrv lists[] = { self->paths->binary_paths, self->paths->debug_paths };

  for (gsize i = 0; i < G_N_ELEMENTS (lists); i++)
    for (char **path = lists[i]; path != NULL && *path != NULL; path++)
      if (g_file_test (*path, G_FILE_TEST_IS_REGULAR))
        g_ptr_array_add (paths, g_strdup (*path));
}

static void
list_live_maps (SiftLocatorLists *lists, const GArray *pids)
{
  lists->live_maps = sift_array_new (SiftProcMap);
  for (guint i = 0; i < pids->len; i++)
    {
      g_autoptr (GArray) maps = sift_proc_read_maps (g_array_index (pids, gint32, i), lists->live_paths);

      for (guint j = 0; j < maps->len; j++)
        if (g_array_index (maps, SiftProcMap, j).is_executable)
          sift_array_add (lists->live_maps, sift_array_at (maps, SiftProcMap, j));
    }
}

const GArray *
sift_locator_get_live_maps (const SiftLocator *self)
{
  pthread_mutex_lock (&self->lists->lock);
  if (self->lists->live_maps == NULL)
    list_live_maps (self->lists, self->recorded.survivors);
  pthread_mutex_unlock (&self->lists->lock);
  return self->lists->live_maps;
}

SiftElf *
sift_locator_download (const SiftLocator *self,
                       SiftDownload kind,
                       const SiftBuildId *id,
                       SiftFinding *finding)
{
  if (self->lists->debuginfod == NULL || id->size == 0)
    return NULL;
  return sift_open_with_id (sift_debuginfod_fetch (self->lists->debuginfod, kind, id, finding), id);
}

SiftElf *
sift_open_with_id (char *path, const SiftBuildId *id)
{
  g_autofree char *owned = path;
  g_autoptr (SiftElf) elf = owned != NULL ? sift_elf_open (owned) : NULL;

  return elf != NULL && sift_build_id_equal (&elf->build_id, id) ? g_steal_pointer (&elf) : NULL;
}

gboolean
sift_path_is_injected (const char *path)
{
  return g_str_has_prefix (sift_path_get_name (path), "jitted-") && g_str_has_suffix (path, ".so");
}
