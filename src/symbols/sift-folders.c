#include "symbols/sift-folders.h"

#include "util/sift-sandbox.h"

#include <fts.h>

#define MAX_LINKS 40

static int
compare_entries (const FTSENT **a, const FTSENT **b)
{
  return (*a)->fts_level == FTS_ROOTLEVEL ? 0 : strcmp ((*a)->fts_name, (*b)->fts_name);
}

static void
add_file (GHashTable *files, const char *path)
{
  g_autofree char *name = g_path_get_basename (path);
  GPtrArray *paths = g_hash_table_lookup (files, name);

  if (paths == NULL)
    g_hash_table_insert (files, g_strdup (name), paths = g_ptr_array_new_with_free_func (g_free));
  g_ptr_array_add (paths, g_strdup (path));
}

GHashTable *
sift_folders_list (GStrv folders, GCancellable *cancellable)
{
  GHashTable *files =
      g_hash_table_new_full (g_str_hash, g_str_equal, g_free, (GDestroyNotify) g_ptr_array_unref);

  for (char **folder = folders; folder != NULL && *folder != NULL; folder++)
    {
      FTS *walk = fts_open ((char *[]){ *folder, NULL },
                            FTS_PHYSICAL | FTS_COMFOLLOW | FTS_NOCHDIR | FTS_NOSTAT, compare_entries);

      if (walk == NULL)
        continue;
      for (FTSENT *entry; (entry = fts_read (walk)) != NULL && !g_cancellable_is_cancelled (cancellable);)
        if (entry->fts_info != FTS_D && entry->fts_info != FTS_DP)
          add_file (files, entry->fts_path);
      fts_close (walk);
    }
  return files;
}

/* Follows links by hand. Returns NULL if they go round. */
static char *
resolve_inside (const char *root, const char *path)
{
  g_autoptr (GString) done = g_string_new (root);
  g_autofree char *todo = g_strdup (path);
  guint n_links = 0;

  for (const char *at = todo; *(at += strspn (at, "/")) != '\0';)
    {
      gsize length = strcspn (at, "/");
      gsize parent_length = done->len;
      g_autofree char *target = NULL;

      if (length == 2 && g_str_has_prefix (at, ".."))
        g_string_truncate (done, done->len > strlen (root) ? (gsize) (strrchr (done->str, '/') - done->str)
                                                           : done->len);
      else if (length != 1 || *at != '.')
        target = g_file_read_link (
            g_string_append_len (g_string_append_c (done, '/'), at, (gssize) length)->str, NULL);
      at += length;
      if (target != NULL)
        {
          char *longer;

          if (++n_links > MAX_LINKS)
            return NULL;
          g_string_truncate (done, *target == '/' ? strlen (root) : parent_length);
          longer = g_strconcat (target, at, NULL);
          g_free (todo);
          at = todo = longer;
        }
    }
  return g_strdup (done->str);
}

char *
sift_folders_resolve (const char *root, const char *path)
{
  g_autofree char *inside = NULL;

  if ((root == NULL || strcmp (root, "/") == 0) && sift_sandbox_moves (path))
    root = SIFT_HOST_ROOT;
  inside = root != NULL && strcmp (root, "/") != 0 ? resolve_inside (root, path) : NULL;
  if (inside != NULL && g_file_test (inside, G_FILE_TEST_EXISTS))
    return g_canonicalize_filename (inside, NULL);
  return g_build_filename (root != NULL ? root : "", path, NULL);
}
