#include "config.h"

#include "model/sift-filter-lines.h"

#include <glib/gi18n-lib.h>

#include "model/sift-pattern.h"

char *
sift_filter_lines_find (const char *folder, const char *name)
{
  /* No shell expands the "~" in file://~/names. */
  if (g_str_has_prefix (name, "~/"))
    return g_build_filename (g_get_home_dir (), name + 1, NULL);
  return g_build_filename (folder != NULL && !g_path_is_absolute (name) ? folder : "", name, NULL);
}

/* Flags that were pasted from a shell end their lines so. A printed name never has it before two dashes. */
static gboolean
is_continuation (const char *at)
{
  static const char mark[] = " \\\n";

  if (!g_str_has_prefix (at, mark))
    return FALSE;
  at += strlen (mark);
  return g_str_has_prefix (at + strspn (at, " \t"), "--");
}

GStrv
sift_filter_lines_read (const char *path, GError **error)
{
  g_autoptr (GStrvBuilder) lines = g_strv_builder_new ();
  g_autofree char *text = NULL;
  gsize size;

  if (!g_file_get_contents (path, &text, &size, error))
    return NULL;
  if (!g_utf8_validate_len (text, size, NULL))
    {
      g_set_error (error, SIFT_ERROR, SIFT_ERROR_BAD_FILTER, _ ("“%s” is not UTF-8 text; save it as UTF-8"),
                   path);
      return NULL;
    }
  for (char *at = text; *at != '\0';)
    {
      /* Files that were joined have one at each seam. */
      char *line = at + (g_str_has_prefix (at, SIFT_BYTE_ORDER_MARK) ? strlen (SIFT_BYTE_ORDER_MARK) : 0);
      gboolean is_comment = line[strspn (line, " \t")] == '#';
      char *end = line;

      while (*end != '\0' && *end != '\n' && *end != '\r')
        {
          if (is_continuation (end))
            end[1] = ' ';
          end += *end == '\\' && end[1] != '\0' && !is_comment ? 2 : 1;
        }
      at = end + (g_str_has_prefix (end, "\r\n") ? 2 : *end != '\0');
      *end = '\0';
      g_strv_builder_add (lines, sift_pattern_strip (line));
    }
  return g_strv_builder_end (lines);
}

gboolean
sift_filter_lines_blame (const char *path, guint position, GError **error)
{
  g_prefix_error (error, "%s:%u: ", path, position + 1);
  return FALSE;
}
