#include "fuzz.h"

#include <glib/gstdio.h>
#include <stdlib.h>

static const struct
{
  const char *name;
  const char *magic; /* keeps a fuzzer that starts from one format's seeds at that format */
  void (*run) (const guint8 *bytes, gsize size);
} targets[] = {
  { "perf-data", "", fuzz_recording },
  { "perfparser", "QPERFSTREAM", fuzz_recording },
  { "jit", "", fuzz_jit },
  { "expression", "", fuzz_expression },
  { "filter", "", fuzz_filter },
  { "binary", "\177ELF", fuzz_binary },
};

static char *folder;

static void
remove_folder (void)
{
  g_rmdir (folder);
}

const char *
fuzz_get_folder (void)
{
  if (folder == NULL)
    {
      folder = g_dir_make_tmp ("perfsift-fuzz-XXXXXX", NULL);
      g_assert_true (folder != NULL && atexit (remove_folder) == 0);
    }
  return folder;
}

char *
fuzz_write (const guint8 *bytes, gsize size)
{
  char *path = g_build_filename (fuzz_get_folder (), "input", NULL);

  /* GLib 2.74 would leave the end of a longer file. */
  g_unlink (path);
  g_assert_true (g_file_set_contents_full (path, (const char *) bytes, (gssize) size,
                                           G_FILE_SET_CONTENTS_NONE, 0600, NULL));
  return path;
}

int
LLVMFuzzerTestOneInput (const guint8 *bytes, gsize size)
{
  g_log_set_always_fatal (G_LOG_LEVEL_CRITICAL | G_LOG_LEVEL_WARNING);
  for (gsize i = 0; i < G_N_ELEMENTS (targets); i++)
    if (g_strcmp0 (g_getenv ("SIFT_FUZZ_TARGET"), targets[i].name) == 0)
      {
        if (size >= strlen (targets[i].magic) &&
            memcmp (bytes, targets[i].magic, strlen (targets[i].magic)) == 0)
          targets[i].run (bytes, size);
        return 0;
      }
  g_error ("SIFT_FUZZ_TARGET names no target");
}
