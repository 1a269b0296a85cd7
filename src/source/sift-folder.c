#include "config.h"

#include "source/sift-folder.h"

#include <errno.h>
#include <glib/gi18n-lib.h>
#include <stdlib.h>
#include <unistd.h>

#include "util/sift-text.h"

char *
sift_folder_find_recording (const char *path, GError **error)
{
  static const char *const names[] = { "perf.data", "perf.data/data", "perf.data.perfparser", "data" };
  g_autofree char *printable = sift_dup_printable (path);

  if (!g_file_test (path, G_FILE_TEST_IS_DIR))
    return g_strdup (path);
  for (gsize i = 0; i < G_N_ELEMENTS (names); i++)
    {
      g_autofree char *candidate = g_build_filename (path, names[i], NULL);

      /* Opening one that is out of reach says why it is. */
      if (g_file_test (candidate, G_FILE_TEST_IS_REGULAR) ||
          (access (candidate, F_OK) != 0 && errno == EACCES))
        return g_steal_pointer (&candidate);
    }
  g_set_error (error, SIFT_ERROR, SIFT_ERROR_FOREIGN,
               _ ("The folder “%s” holds no perf.data; name the recording itself"), printable);
  return NULL;
}

static char *
dup_folder (const char *path)
{
  return strcmp (sift_path_get_name (path), "data") == 0 ? g_path_get_dirname (path) : NULL;
}

static int
compare_by_number (gconstpointer a, gconstpointer b)
{
  return strverscmp (*(char *const *) a, *(char *const *) b);
}

GStrv
sift_folder_list_parts (const char *path)
{
  g_autofree char *folder = dup_folder (path);
  g_autoptr (GDir) entries = folder != NULL ? g_dir_open (folder, 0, NULL) : NULL;
  GPtrArray *parts = g_ptr_array_new ();
  const char *name;

  while (entries != NULL && (name = g_dir_read_name (entries)) != NULL)
    if (g_str_has_prefix (name, "data.") &&
        g_ascii_string_to_unsigned (name + strlen ("data."), 10, 0, G_MAXUINT32, NULL, NULL))
      g_ptr_array_add (parts, g_build_filename (folder, name, NULL));
  g_ptr_array_sort (parts, compare_by_number);
  g_ptr_array_add (parts, NULL);
  return (GStrv) g_ptr_array_free (parts, FALSE);
}

char *
sift_folder_find_kallsyms (const char *path)
{
  g_autofree char *folder = dup_folder (path);
  g_autofree char *kallsyms =
      folder != NULL ? g_build_filename (folder, "kcore_dir", "kallsyms", NULL) : NULL;

  return kallsyms != NULL && g_file_test (kallsyms, G_FILE_TEST_IS_REGULAR) ? g_steal_pointer (&kallsyms)
                                                                            : NULL;
}
