#include "symbols/sift-symbol-paths.h"

SiftSymbolPaths *
sift_symbol_paths_copy (const SiftSymbolPaths *self)
{
  SiftSymbolPaths *copy = g_new (SiftSymbolPaths, 1);

  copy->sysroot = g_strdup (self->sysroot);
  copy->buildid_dir = g_strdup (self->buildid_dir);
  copy->debug_paths = g_strdup (self->debug_paths);
  copy->kallsyms = g_strdup (self->kallsyms);
  return copy;
}

void
sift_symbol_paths_free (SiftSymbolPaths *self)
{
  g_free (self->sysroot);
  g_free (self->buildid_dir);
  g_free (self->debug_paths);
  g_free (self->kallsyms);
  g_free (self);
}
