#include "symbols/sift-symbol-paths.h"

SiftSymbolPaths *
sift_symbol_paths_copy (const SiftSymbolPaths *self)
{
  SiftSymbolPaths *copy = g_new (SiftSymbolPaths, 1);

  copy->sysroot = g_strdup (self->sysroot);
  copy->binary_paths = g_strdupv (self->binary_paths);
  copy->debug_paths = g_strdupv (self->debug_paths);
  copy->source_paths = g_strdupv (self->source_paths);
  copy->buildid_dir = g_strdup (self->buildid_dir);
  copy->kallsyms = g_strdup (self->kallsyms);
  copy->vmlinux = g_strdup (self->vmlinux);
  copy->arch = g_strdup (self->arch);
  copy->no_debuginfod = self->no_debuginfod;
  return copy;
}

void
sift_symbol_paths_free (SiftSymbolPaths *self)
{
  g_free (self->sysroot);
  g_strfreev (self->binary_paths);
  g_strfreev (self->debug_paths);
  g_strfreev (self->source_paths);
  g_free (self->buildid_dir);
  g_free (self->kallsyms);
  g_free (self->vmlinux);
  g_free (self->arch);
  g_free (self);
}

void
sift_symbol_paths_append (GStrv *list, const char *folder)
{
  gsize length = *list != NULL ? g_strv_length (*list) : 0;

  *list = g_renew (char *, *list, length + 2);
  (*list)[length] = g_canonicalize_filename (folder, NULL);
  (*list)[length + 1] = NULL;
}

char *
sift_symbol_paths_find_source (const SiftSymbolPaths *self, const char *path)
{
  g_autofree char *plain = NULL;

  if (self->source_paths == NULL || (g_path_is_absolute (path) && g_file_test (path, G_FILE_TEST_EXISTS)))
    return NULL;
  /* The longest end of the path that is there wins, so that equal names in different folders stay apart. */
  plain = g_canonicalize_filename (path, "/");
  for (const char *end = plain; end != NULL; end = strchr (end + 1, '/'))
    for (char **folder = self->source_paths; *folder != NULL; folder++)
      {
        g_autofree char *candidate = g_build_filename (*folder, end, NULL);

        if (g_file_test (candidate, G_FILE_TEST_IS_REGULAR))
          return g_steal_pointer (&candidate);
      }
  return NULL;
}
