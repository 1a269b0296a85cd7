/* g_file_replace() only goes through a temporary file when the target exists, and writes in place whenever
 * that looks hard, so a failure could leave half a file under the target's name. */

#include "config.h"

#include "export/sift-output.h"

#include <errno.h>
#include <fcntl.h>
#include <glib/gi18n-lib.h>
#include <glib/gstdio.h>
#include <zstd.h>

#include "util/sift-text.h"

#define BUFFER_SIZE ((gsize) 256 << 10)
#define MAX_LINKS 40

struct _SiftOutput
{
  char *name;      /* for messages */
  char *path;      /* with links followed; NULL if `temporary` is to stay where it is */
  char *temporary; /* NULL when it writes directly, and once committed */
  gboolean replaces;
  int fd;
  GString *buffer;
  ZSTD_CCtx *packer;
  guint64 size;
  struct timespec modified; /* all zeros for the time of writing */
};

gboolean
sift_output_fail (const SiftOutput *self, const char *reason, GError **error)
{
  return sift_fail (error, SIFT_ERROR_UNWRITABLE, _ ("Cannot write “%s”: %s"), self->name, reason);
}

static gboolean
fail_with (const SiftOutput *self, int number, GError **error)
{
  return sift_output_fail (self, g_strerror (number), error);
}

static mode_t
get_mode (const SiftSource *source)
{
  return S_IRUSR | S_IWUSR | (sift_source_get_mode (source) & (S_IRGRP | S_IROTH));
}

/* Renaming onto a link would replace the link, not what it points to. Its target need not exist yet. */
static char *
follow_links (const char *path)
{
  char *followed = g_strdup (path);

  for (guint i = 0; i < MAX_LINKS; i++)
    {
      g_autofree char *target = g_file_read_link (followed, NULL);
      g_autofree char *folder = g_path_get_dirname (followed);

      if (target == NULL)
        break;
      g_free (followed);
      followed = g_build_filename (g_path_is_absolute (target) ? "" : folder, target, NULL);
    }
  return followed;
}

static gboolean
open_temporary (SiftOutput *self, const char *path, mode_t mode, GError **error)
{
  g_autofree char *folder = NULL;
  g_autofree char *temporary = NULL;

  self->path = follow_links (path);
  folder = g_path_get_dirname (self->path);
  temporary = g_build_filename (folder, ".perfsift-XXXXXX", NULL);
  if ((self->fd = g_mkstemp_full (temporary, O_WRONLY | O_CLOEXEC, (int) mode)) < 0)
    return fail_with (self, errno, error);
  self->temporary = g_steal_pointer (&temporary);
  return TRUE;
}

static gboolean
open_target (SiftOutput *self, const char *path, const SiftSource *source, gboolean is_text, GError **error)
{
  gboolean is_stdout = strcmp (path, "-") == 0;
  mode_t mode = get_mode (source);
  struct stat target;

  if ((is_stdout ? fstat (STDOUT_FILENO, &target) : stat (path, &target)) != 0)
    {
      if (errno != ENOENT || *path == '\0')
        return fail_with (self, errno, error);
      return open_temporary (self, path, mode, error);
    }
  if (sift_source_includes (source, &target))
    return sift_fail (error, SIFT_ERROR_UNWRITABLE, _ ("“%s” is the recording itself; choose another name"),
                      self->name);
  if (is_stdout && !is_text && isatty (STDOUT_FILENO))
    return sift_fail (error, SIFT_ERROR_UNWRITABLE,
                      _ ("This format is not text; redirect standard output or name a file"));

  if (is_stdout || !S_ISREG (target.st_mode))
    {
      self->fd = is_stdout ? fcntl (STDOUT_FILENO, F_DUPFD_CLOEXEC, 0)
                           : open (path, O_WRONLY | O_CLOEXEC | O_NOCTTY);
      return self->fd >= 0 || fail_with (self, errno, error);
    }
  /* A rename would get round the file's own protection. */
  if (access (path, W_OK) != 0)
    return fail_with (self, errno, error);
  self->replaces = TRUE;
  return open_temporary (self, path, mode & (target.st_mode | S_IRUSR | S_IWUSR), error);
}

static SiftOutput *
new_output (const char *name, SiftOutputFlags flags)
{
  SiftOutput *self = g_new0 (SiftOutput, 1);

  self->name = sift_dup_printable (name);
  self->fd = -1;
  self->buffer = g_string_new (NULL);
  if (flags & SIFT_OUTPUT_PACKED)
    {
      if ((self->packer = ZSTD_createCCtx ()) == NULL)
        g_error ("Out of memory");
      ZSTD_CCtx_setParameter (self->packer, ZSTD_c_checksumFlag, 1);
    }
  return self;
}

SiftOutput *
sift_output_open (const char *path, const SiftSource *source, SiftOutputFlags flags, GError **error)
{
  g_autoptr (SiftOutput) self = new_output (strcmp (path, "-") == 0 ? _ ("standard output") : path, flags);

  return open_target (self, path, source, (flags & SIFT_OUTPUT_TEXT) != 0, error) ? g_steal_pointer (&self)
                                                                                  : NULL;
}

SiftOutput *
sift_output_open_for_both (const char *path,
                           const SiftSource *first,
                           const SiftSource *second,
                           SiftOutputFlags flags,
                           GError **error)
{
  const SiftSource *stricter = get_mode (first) < get_mode (second) ? first : second;
  const SiftSource *other = stricter == first ? second : first;
  struct stat target;

  return sift_output_open (
      path, stat (path, &target) == 0 && sift_source_includes (other, &target) ? other : stricter, flags,
      error);
}

SiftOutput *
sift_output_open_draft (const char *path,
                        const char *name,
                        const SiftSource *source,
                        SiftOutputFlags flags,
                        GError **error)
{
  g_autoptr (SiftOutput) self = new_output (name, flags);

  if ((self->fd = open (path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, get_mode (source))) < 0)
    {
      fail_with (self, errno, error);
      return NULL;
    }
  self->temporary = g_strdup (path);
  return g_steal_pointer (&self);
}

void
sift_output_free (SiftOutput *self)
{
  if (self->fd >= 0)
    close (self->fd);
  if (self->temporary != NULL)
    g_unlink (self->temporary);
  ZSTD_freeCCtx (self->packer);
  g_string_free (self->buffer, TRUE);
  g_free (self->temporary);
  g_free (self->path);
  g_free (self->name);
  g_free (self);
}

GString *
sift_output_get_buffer (SiftOutput *self)
{
  return self->buffer;
}

/* A signal cuts a write to a full pipe short, but cancels the job only a moment later. */
static void
await_room (SiftOutput *self, GCancellable *cancellable)
{
  GPollFD awaited[2] = { { self->fd, G_IO_OUT } };
  gboolean can_cancel = g_cancellable_make_pollfd (cancellable, &awaited[1]);

  g_poll (awaited, can_cancel ? 2 : 1, -1);
  if (can_cancel)
    g_cancellable_release_fd (cancellable);
}

static gboolean
write_bytes (SiftOutput *self, const char *bytes, gsize size, GCancellable *cancellable, GError **error)
{
  for (gsize done = 0; done < size;)
    {
      gssize n_written;

      if (g_cancellable_set_error_if_cancelled (cancellable, error))
        return FALSE;
      if ((n_written = write (self->fd, bytes + done, size - done)) >= 0)
        done += (gsize) n_written;
      else if (errno != EINTR)
        return fail_with (self, errno, error);
      if (done < size)
        await_room (self, cancellable);
    }
  self->size += size;
  return TRUE;
}

static gboolean
pack (SiftOutput *self, gboolean is_last, GCancellable *cancellable, GError **error)
{
  g_autofree char *room = g_malloc (ZSTD_CStreamOutSize ());
  ZSTD_inBuffer in = { self->buffer->str, self->buffer->len };

  for (gsize n_left = 1; in.pos < in.size || (is_last && n_left > 0);)
    {
      ZSTD_outBuffer out = { room, ZSTD_CStreamOutSize () };

      if (ZSTD_isError (n_left = ZSTD_compressStream2 (self->packer, &out, &in,
                                                       is_last ? ZSTD_e_end : ZSTD_e_continue)))
        return sift_output_fail (self, ZSTD_getErrorName (n_left), error);
      if (!write_bytes (self, room, out.pos, cancellable, error))
        return FALSE;
    }
  return TRUE;
}

static gboolean
flush (SiftOutput *self, gboolean is_last, GCancellable *cancellable, GError **error)
{
  gboolean is_written = self->packer != NULL
                            ? pack (self, is_last, cancellable, error)
                            : write_bytes (self, self->buffer->str, self->buffer->len, cancellable, error);

  g_string_truncate (self->buffer, 0);
  return is_written;
}

gboolean
sift_output_drain (SiftOutput *self, GCancellable *cancellable, GError **error)
{
  return self->buffer->len < BUFFER_SIZE || flush (self, FALSE, cancellable, error);
}

const char *
sift_output_get_draft_path (const SiftOutput *self)
{
  return self->temporary;
}

gboolean
sift_output_patch (SiftOutput *self, guint64 offset, gconstpointer bytes, gsize size, GError **error)
{
  g_return_val_if_fail (self->temporary != NULL && self->packer == NULL, FALSE);

  return flush (self, FALSE, NULL, error) &&
         (pwrite (self->fd, bytes, size, (off_t) offset) == (gssize) size || fail_with (self, errno, error));
}

void
sift_output_set_modified (SiftOutput *self, struct timespec modified)
{
  self->modified = modified;
}

gboolean
sift_output_commit (SiftOutput *self, GCancellable *cancellable, GError **error)
{
  int fd = self->fd;
  struct stat status;

  if (!flush (self, TRUE, cancellable, error))
    return FALSE;
  if (self->temporary != NULL && fstat (fd, &status) == 0)
    self->size = (guint64) status.st_size;
  /* Some file systems refuse, which is no reason to lose the export. */
  if (self->temporary != NULL && self->modified.tv_sec != 0)
    futimens (fd, (struct timespec[]){ { .tv_nsec = UTIME_OMIT }, self->modified });
  /* Without this, a power cut could take the old file and the new one. */
  if (self->replaces && fsync (fd) != 0)
    return fail_with (self, errno, error);
  self->fd = -1;
  if (close (fd) != 0 || (self->path != NULL && rename (self->temporary, self->path) != 0))
    return fail_with (self, errno, error);
  g_clear_pointer (&self->temporary, g_free);
  return TRUE;
}

guint64
sift_output_get_size (const SiftOutput *self)
{
  return self->size + self->buffer->len;
}
