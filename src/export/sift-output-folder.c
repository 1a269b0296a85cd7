#include "config.h"

#include "export/sift-output-folder.h"

#include <errno.h>
#include <glib/gi18n-lib.h>
#include <glib/gstdio.h>

#include "util/sift-text.h"

struct _SiftOutputFolder
{
  char *name; /* for messages */
  char *path;
  char *draft; /* beside it or, if it exists, in it: it may be a mount point, or a shell's working folder */
  gboolean exists;
};

static gboolean
fail_with (const SiftOutputFolder *self, int number, GError **error)
{
  return sift_fail (error, SIFT_ERROR_UNWRITABLE, _ ("Cannot write “%s”: %s"), self->name,
                    g_strerror (number));
}

static gboolean
make_draft (SiftOutputFolder *self, const SiftSource *source, GError **error)
{
  mode_t readers = sift_source_get_mode (source) & (S_IRGRP | S_IROTH);
  g_autoptr (GDir) entries = g_dir_open (self->path, 0, NULL);
  g_autofree char *parent = g_path_get_dirname (self->path);
  g_autofree char *draft = g_build_filename (entries != NULL ? self->path : parent, ".perfsift-XXXXXX", NULL);
  struct stat status;

  self->exists = entries != NULL;
  if (self->exists ? g_dir_read_name (entries) != NULL : lstat (self->path, &status) == 0)
    return sift_fail (
        error, SIFT_ERROR_UNWRITABLE,
        _ ("“%s” exists and is not an empty folder; remove it, or name a new one for the parts"), self->name);
  if (*self->path == '\0')
    return fail_with (self, ENOENT, error);
  if (g_mkdtemp_full (draft, (int) (S_IRWXU | readers | readers >> 2)) == NULL)
    return fail_with (self, errno, error);
  self->draft = g_steal_pointer (&draft);
  return TRUE;
}

SiftOutputFolder *
sift_output_folder_open (const char *path, const SiftSource *source, GError **error)
{
  g_autoptr (SiftOutputFolder) self = g_new0 (SiftOutputFolder, 1);
  gsize length = strlen (path);

  while (length > 1 && path[length - 1] == '/')
    length--;
  self->path = g_strndup (path, length);
  self->name = sift_dup_printable (self->path);
  return make_draft (self, source, error) ? g_steal_pointer (&self) : NULL;
}

static GPtrArray *
list_drafts (const SiftOutputFolder *self)
{
  g_autoptr (GDir) entries = self->draft != NULL ? g_dir_open (self->draft, 0, NULL) : NULL;
  GPtrArray *names = g_ptr_array_new_with_free_func (g_free);

  for (const char *name; entries != NULL && (name = g_dir_read_name (entries)) != NULL;)
    g_ptr_array_add (names, g_strdup (name));
  return names;
}

void
sift_output_folder_free (SiftOutputFolder *self)
{
  g_autoptr (GPtrArray) names = list_drafts (self);

  for (guint i = 0; i < names->len; i++)
    {
      g_autofree char *path = sift_output_folder_dup_draft_path (self, names->pdata[i]);

      g_unlink (path);
    }
  if (self->draft != NULL)
    g_rmdir (self->draft);
  g_free (self->draft);
  g_free (self->path);
  g_free (self->name);
  g_free (self);
}

char *
sift_output_folder_dup_draft_path (const SiftOutputFolder *self, const char *name)
{
  return g_build_filename (self->draft, name, NULL);
}

char *
sift_output_folder_dup_final_path (const SiftOutputFolder *self, const char *name)
{
  return g_build_filename (self->path, name, NULL);
}

static void
remove_parts (const SiftOutputFolder *self, const GPtrArray *names, guint n_parts)
{
  for (guint i = 0; i < n_parts; i++)
    {
      g_autofree char *path = sift_output_folder_dup_final_path (self, names->pdata[i]);

      g_unlink (path);
    }
}

gboolean
sift_output_folder_commit (SiftOutputFolder *self, GError **error)
{
  g_autoptr (GPtrArray) names = NULL;

  if (!self->exists)
    {
      if (rename (self->draft, self->path) != 0)
        return fail_with (self, errno, error);
      g_clear_pointer (&self->draft, g_free);
      return TRUE;
    }
  names = list_drafts (self);
  for (guint i = 0; i < names->len; i++)
    {
      g_autofree char *from = sift_output_folder_dup_draft_path (self, names->pdata[i]);
      g_autofree char *to = sift_output_folder_dup_final_path (self, names->pdata[i]);

      if (rename (from, to) != 0)
        {
          fail_with (self, errno, error);
          remove_parts (self, names, i);
          return FALSE;
        }
    }
  return TRUE;
}
