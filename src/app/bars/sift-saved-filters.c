#include "config.h"

#include "app/bars/sift-saved-filters.h"

#include <errno.h>
#include <glib/gi18n-lib.h>
#include <glib/gstdio.h>

#include "model/sift-filter-flags.h"

#define EXTENSION ".filter"
/* In bytes, with room for the extension and for the suffix of the temporary file. */
#define LONGEST_NAME 200

static char *
dup_folder (void)
{
  return g_build_filename (g_get_user_config_dir (), "perfsift", "filters", NULL);
}

char *
sift_saved_filters_dup_path (const char *name)
{
  g_autofree char *folder = dup_folder ();

  return g_strconcat (folder, G_DIR_SEPARATOR_S, name, EXTENSION, NULL);
}

static gboolean
check_name (const char *name, GError **error)
{
  if (*name == '\0')
    return sift_fail (error, SIFT_ERROR_USAGE, _ ("Type a name for the filter"));
  if (strlen (name) > LONGEST_NAME)
    return sift_fail (error, SIFT_ERROR_USAGE, _ ("That name is too long"));
  for (const char *at = name; *at != '\0'; at++)
    if (*at == '/' || g_ascii_iscntrl (*at) || *name == '.')
      return sift_fail (error, SIFT_ERROR_USAGE,
                        _ ("A name must be one line, without a slash or a leading dot"));
  return TRUE;
}

gboolean
sift_saved_filters_has (const char *name)
{
  g_autofree char *path = sift_saved_filters_dup_path (name);

  return check_name (name, NULL) && g_file_test (path, G_FILE_TEST_IS_REGULAR);
}

static int
compare_names (gconstpointer a, gconstpointer b)
{
  g_autofree char *first = g_utf8_casefold (*(char *const *) a, -1);
  g_autofree char *second = g_utf8_casefold (*(char *const *) b, -1);

  return g_utf8_collate (first, second);
}

GStrv
sift_saved_filters_list (void)
{
  g_autofree char *folder = dup_folder ();
  g_autoptr (GDir) dir = g_dir_open (folder, 0, NULL);
  GPtrArray *names = g_ptr_array_new ();
  const char *file;

  while (dir != NULL && (file = g_dir_read_name (dir)) != NULL)
    if (g_str_has_suffix (file, EXTENSION) && g_utf8_validate (file, -1, NULL))
      {
        g_autofree char *name = g_strndup (file, strlen (file) - strlen (EXTENSION));

        if (sift_saved_filters_has (name))
          g_ptr_array_add (names, g_steal_pointer (&name));
      }
  g_ptr_array_sort (names, compare_names);
  g_ptr_array_add (names, NULL);
  return (GStrv) g_ptr_array_free (names, FALSE);
}

static gboolean
fail_with_errno (const char *format, const char *path, GError **error)
{
  const char *reason = g_strerror (errno);
  g_autofree char *shown = g_filename_display_name (path);

  return sift_fail (error, SIFT_ERROR_UNWRITABLE, format, shown, reason);
}

gboolean
sift_saved_filters_save (const char *name, SiftFilter *filter, GError **error)
{
  g_autofree char *folder = dup_folder ();
  g_autofree char *path = sift_saved_filters_dup_path (name);
  g_auto (GStrv) arguments = sift_filter_to_arguments (filter);
  g_autofree char *lines = g_strjoinv ("\n", arguments);
  g_autofree char *text = g_strconcat (lines, "\n", NULL);

  if (!check_name (name, error))
    return FALSE;
  if (g_mkdir_with_parents (folder, 0700) != 0)
    return fail_with_errno (_ ("Cannot make the folder “%s”: %s"), folder, error);
  return g_file_set_contents (path, text, -1, error);
}

SiftFilter *
sift_saved_filters_load (const char *name, GError **error)
{
  g_autofree char *path = sift_saved_filters_dup_path (name);
  g_autoptr (SiftFilter) filter = sift_filter_new ();

  if (!sift_filter_add_flag (filter, SIFT_FILTER_FILE_FLAG, path, error))
    return NULL;
  if (sift_filter_get_n_terms (filter) > 0)
    return g_steal_pointer (&filter);
  g_set_error (error, SIFT_ERROR, SIFT_ERROR_BAD_FILTER, _ ("“%s” has no flags"), path);
  return NULL;
}

gboolean
sift_saved_filters_delete (const char *name, GError **error)
{
  g_autofree char *path = sift_saved_filters_dup_path (name);

  return g_unlink (path) == 0 || errno == ENOENT ||
         fail_with_errno (_ ("Cannot delete “%s”: %s"), path, error);
}

const char *
sift_filter_get_caveat (SiftFilter *filter)
{
  gboolean has_ids = FALSE;
  gboolean has_times = FALSE;

  for (guint i = 0; i < sift_filter_get_n_terms (filter); i++)
    {
      const SiftTerm *term = sift_filter_get_term (filter, i);

      has_ids |= sift_key_get_info (term->key)->type == SIFT_KEY_TYPE_TASK_ID;
      has_times |=
          term->range.start.kind == SIFT_BOUND_ABSOLUTE || term->range.end.kind == SIFT_BOUND_ABSOLUTE;
    }
  if (has_ids && has_times)
    return _ ("Its ids and times fit only one recording");
  if (has_ids)
    return _ ("Its process or thread ids fit only one recording");
  return has_times ? _ ("Its times on perf’s clock fit only one recording") : NULL;
}
