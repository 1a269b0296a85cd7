/* Where binaries and their names are looked for, besides the usual places. All zeros adds none. */

#pragma once

#include "util/sift-common.h"

typedef struct
{
  char *sysroot;      /* recorded paths are looked up under it */
  GStrv binary_paths; /* folders that are searched by file name; this and the next two may be NULL */
  GStrv debug_paths;
  GStrv source_paths;
  char *buildid_dir; /* perf's build-id cache in place of ~/.debug, or an archive of one */
  char *kallsyms;
  char *vmlinux;
  char *arch; /* in place of the recording's */
  gboolean no_debuginfod;
} SiftSymbolPaths;

SiftSymbolPaths *sift_symbol_paths_copy (const SiftSymbolPaths *self);
void sift_symbol_paths_free (SiftSymbolPaths *self);

/* Adds @folder, as an absolute path, to one of the lists. */
void sift_symbol_paths_append (GStrv *list, const char *folder);
/* Where the source file that was compiled as @path is now, or NULL if it is still there or nowhere. */
char *sift_symbol_paths_find_source (const SiftSymbolPaths *self, const char *path);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (SiftSymbolPaths, sift_symbol_paths_free)
