/* The places where a recording's files may be. What it takes time to list is listed on first use, and any
 * thread may ask. Whether a file is the right one is for sift-find-binary.h and sift-find-debug.h to say. */

#pragma once

#include "symbols/sift-debuginfod.h"
#include "symbols/sift-elf.h"
#include "symbols/sift-proc.h"
#include "symbols/sift-symbol-paths.h"

#define SIFT_SYSTEM_DEBUG_FOLDER "/usr/lib/debug"

/* What is known of the recording as a whole. Texts are empty, paths NULL and times 0 if unknown. */
typedef struct
{
  const char *hostname;
  const char *os_release;
  const char *perf_version;
  gint64 created_ns; /* of its file, since 1970 */
  gint64 finished_ns;
  gint64 duration_ns;
  const GArray *survivors; /* gint32: the processes that it did not see end */
  const char *cache;       /* these two came with it */
  const char *kallsyms;

  /* Unpacks further caches, and lends their folder, or NULL. It is called at most once. */
  const char *(*unpack_cache) (gpointer user_data);
  gpointer user_data;
} SiftRecorded;

typedef struct _SiftLocatorLists SiftLocatorLists;

typedef struct
{
  const SiftSymbolPaths *paths;
  SiftRecorded recorded;
  SiftLocatorLists *lists;
} SiftLocator;

/* What the arguments point to must outlive it. @progress may be NULL. */
SiftLocator *sift_locator_new (const SiftSymbolPaths *paths,
                               const SiftRecorded *recorded,
                               SiftProgress *progress);
void sift_locator_free (SiftLocator *self);

gboolean sift_locator_has_running_release (const SiftLocator *self);
/* Whether this machine has the recorded one's name too. */
gboolean sift_locator_is_recorded_host (const SiftLocator *self);

/* The file called @name, such as "elf", in a build-id cache, or NULL. Only if @may_unpack does it look into
 * archives, which can take long. */
char *sift_locator_dup_cache_path (const SiftLocator *self,
                                   const SiftBuildId *id,
                                   const char *name,
                                   gboolean may_unpack);
/* The folders of debug files: the user's, and the system's in the sysroot, in @root (optional) and here. */
GStrv sift_locator_dup_debug_folders (const SiftLocator *self, const char *root);
/* Adds FOLDER/.build-id/ab/cdef… with @suffix to @paths, for each of those. */
void sift_locator_add_paths_by_id (const SiftLocator *self,
                                   GPtrArray *paths,
                                   const char *root,
                                   const SiftBuildId *id,
                                   const char *suffix);
/* Add the paths of the files called @name below the user's folders of binaries, or of debug files. */
void sift_locator_add_binaries_by_name (const SiftLocator *self, GPtrArray *paths, const char *name);
void sift_locator_add_debug_files_by_name (const SiftLocator *self, GPtrArray *paths, const char *name);
/* Adds what the user gave in place of such a folder: files, which may have any name. */
void sift_locator_add_given_files (const SiftLocator *self, GPtrArray *paths);
/* The SiftProcMaps of code in the recorded processes that still run. */
const GArray *sift_locator_get_live_maps (const SiftLocator *self);
/* From debuginfod, if it may be asked. */
SiftElf *sift_locator_download (const SiftLocator *self,
                                SiftDownload kind,
                                const SiftBuildId *id,
                                SiftFinding *finding);

/* Takes @path, which may be NULL. NULL unless it is an ELF file with the build id @id. */
SiftElf *sift_open_with_id (char *path, const SiftBuildId *id);
/* Whether it is a file that `perf inject --jit` wrote afterwards, and made a map up for. */
gboolean sift_path_is_injected (const char *path);
