#include "config.h"

#include "annotate/sift-source-file.h"

#include <glib/gi18n-lib.h>
#include <sys/stat.h>

#include "symbols/sift-folders.h"

#define MAX_SIZE_MB 32

/* These would steer a terminal, or start a line where the compiler saw none. */
static char *
dup_line (const char *start, const char *end)
{
  GString *line = g_string_sized_new ((gsize) (end - start));

  for (const char *at = start; at < end; at = g_utf8_next_char (at))
    {
      gunichar character = g_utf8_get_char (at);

      if (character == '\f' || character == '\v' || character == 0x2028 || character == 0x2029)
        character = ' ';
      g_string_append_unichar (line, character != '\t' && g_unichar_iscntrl (character) ? 0xfffd : character);
    }
  return g_string_free (line, FALSE);
}

static void
cut_lines (GPtrArray *lines, const char *bytes, gsize size)
{
  g_autofree char *text = g_utf8_make_valid (bytes, (gssize) size);
  const char *at = g_str_has_prefix (text, SIFT_BYTE_ORDER_MARK) ? g_utf8_next_char (text) : text;

  while (*at != '\0')
    {
      const char *end = at + strcspn (at, "\r\n");

      g_ptr_array_add (lines, dup_line (at, end));
      at = end + (end[0] == '\r' && end[1] == '\n' ? 2 : *end != '\0');
    }
}

/* Sources are mostly on the machine that built them, but packages put theirs into the sysroot. A relative
 * path is not tried: it does not count from our own folder. */
char *
sift_source_file_locate (const char *path, const SiftSymbolPaths *paths)
{
  g_autofree char *moved = sift_symbol_paths_find_source (paths, path);
  g_autofree char *rooted = NULL;

  if (moved != NULL || !g_path_is_absolute (path))
    return g_steal_pointer (&moved);
  if (paths->sysroot != NULL &&
      g_file_test (rooted = sift_folders_resolve (paths->sysroot, path), G_FILE_TEST_IS_REGULAR))
    return g_steal_pointer (&rooted);
  return sift_folders_resolve (NULL, path);
}

/* NULL on success. */
static char *
load (SiftSourceFile *self, const char *path)
{
  g_autoptr (GError) error = NULL;
  g_autofree char *bytes = NULL;
  struct stat status;
  gsize size = 0;

  if (path == NULL || stat (path, &status) != 0)
    return g_strdup_printf (_ ("%s was not found; point --sourcePaths at the folder that holds it now"),
                            self->path);
  /* Even opening a FIFO or a device has effects. */
  if (!S_ISREG (status.st_mode))
    return g_strdup_printf (_ ("%s is not a regular file; put the source file there"), self->path);
  if (status.st_size > (off_t) MAX_SIZE_MB << 20)
    return g_strdup_printf (_ ("%s is larger than %d MB; read it in an editor"), self->path, MAX_SIZE_MB);
  /* What is in /proc has no size, and may have no end. */
  if (status.st_size > 0 && !g_file_get_contents (path, &bytes, &size, &error))
    return g_strdup_printf (_ ("%s cannot be read; check its permissions"), self->path);
  cut_lines (self->lines, bytes != NULL ? bytes : "", size);
  self->found_path = g_strdup (path);
  self->modified_ns =
      CLAMP (status.st_mtim.tv_sec, 0, G_MAXUINT32) * (gint64) SIFT_NS_PER_SECOND + status.st_mtim.tv_nsec;
  return NULL;
}

SiftSourceFile *
sift_source_file_read (const char *path, const SiftSymbolPaths *paths)
{
  SiftSourceFile *self = g_new0 (SiftSourceFile, 1);
  g_autofree char *found = sift_source_file_locate (path, paths);

  self->path = g_utf8_make_valid (path, -1);
  self->lines = g_ptr_array_new_with_free_func (g_free);
  self->trouble = load (self, found);
  return self;
}

void
sift_source_file_free (SiftSourceFile *self)
{
  g_free (self->path);
  g_free (self->found_path);
  g_ptr_array_unref (self->lines);
  g_free (self->trouble);
  g_free (self->doubt);
  g_free (self);
}

const char *
sift_source_file_get_line (const SiftSourceFile *self, guint32 number)
{
  return number - 1 < self->lines->len ? self->lines->pdata[number - 1] : NULL;
}
