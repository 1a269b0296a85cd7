/* Where binaries and their names are looked for, besides the usual places. All zeros adds none. */

#pragma once

#include "util/sift-common.h"

typedef struct
{
  char *sysroot;     /* recorded paths are looked up under it */
  char *buildid_dir; /* perf's build-id cache, in place of ~/.debug */
  char *debug_paths; /* more folders of debug files, separated by colons */
  char *kallsyms;    /* the kernel's symbols */
} SiftSymbolPaths;

SiftSymbolPaths *sift_symbol_paths_copy (const SiftSymbolPaths *self);
void sift_symbol_paths_free (SiftSymbolPaths *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (SiftSymbolPaths, sift_symbol_paths_free)
