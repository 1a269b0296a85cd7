#include "config.h"

#include "source/sift-folder.h"

#include <errno.h>
#include <glib/gi18n-lib.h>
#include <stdlib.h>
#include <unistd.h>

#include "util/sift-text.h"

#define SEARCH_DEPTH 2

static char *
find_in (const char *folder, gboolean is_named)
{
  static const char *const names[] = {
    "perf.data",    "perf.data/data", "perf.data.perfparser", "perf.data.zst",
    "perf.data.gz", "perf.data.xz",   "perf.data.bz2",        "data"
  };

  /* The last is too common a name to mean anything in a folder that the user did not name. */
  for (gsize i = 0; i < G_N_ELEMENTS (names) - (is_named ? 0 : 1); i++)
    {
      g_autofree char *candidate = g_build_filename (folder, names[i], NULL);

      /* Opening one that is out of reach says why it is. */
      if (g_file_test (candidate, G_FILE_TEST_IS_REGULAR) ||
          (is_named && access (candidate, F_OK) != 0 && errno == EACCES))
        return g_steal_pointer (&candidate);
    }
  return NULL;
}

static void
search_below (const char *folder, guint depth, GPtrArray *found)
{
  g_autoptr (GDir) entries = depth > 0 ? g_dir_open (folder, 0, NULL) : NULL;
  const char *name;

  while (entries != NULL && found->len < 2 && (name = g_dir_read_name (entries)) != NULL)
    {
      g_autofree char *child = g_build_filename (folder, name, NULL);
      char *recording;

      if (*name == '.' || g_file_test (child, G_FILE_TEST_IS_SYMLINK) ||
          !g_file_test (child, G_FILE_TEST_IS_DIR))
        continue;
      if ((recording = find_in (child, FALSE)) != NULL)
        g_ptr_array_add (found, recording);
      else
        search_below (child, depth - 1, found);
    }
}

char *
sift_folder_find_recording (const char *path, GError **error)
{
  g_autoptr (GPtrArray) found = g_ptr_array_new_with_free_func (g_free);
  g_autofree char *printable = sift_dup_printable (path);
  char *recording = g_file_test (path, G_FILE_TEST_IS_DIR) ? find_in (path, TRUE) : g_strdup (path);

  if (recording != NULL)
    return recording;
  search_below (path, SEARCH_DEPTH, found);
  if (found->len == 1)
    return g_ptr_array_steal_index (found, 0);
  g_set_error (error, SIFT_ERROR, SIFT_ERROR_FOREIGN,
               found->len == 0 ? _ ("The folder “%s” holds no perf.data; name the recording itself")
                               : _ ("The folder “%s” holds several recordings further down; name one"),
               printable);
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

char *
sift_folder_find_archive (const char *path)
{
  g_autofree char *folder = dup_folder (path);
  g_autofree char *archive = g_strconcat (folder != NULL ? folder : path, ".tar.bz2", NULL);

  return g_file_test (archive, G_FILE_TEST_IS_REGULAR) ? g_steal_pointer (&archive) : NULL;
}
