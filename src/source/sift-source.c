#include "config.h"

#include "source/sift-source.h"

#include <errno.h>
#include <fcntl.h>
#include <glib/gi18n-lib.h>
#include <sys/mman.h>
#include <unistd.h>

#include "source/sift-sniff.h"
#include "source/sift-spool.h"
#include "util/sift-bus-guard.h"
#include "util/sift-text.h"

#define VIEW_SIZE ((guint64) 16 << 20)
/* A multiple of every page size, and of the large folios that the page cache may map at once. */
#define VIEW_ALIGNMENT ((guint64) 2 << 20)

struct _SiftSource
{
  char *name;
  int fd;
  struct stat status;
  SiftSourceFormat format;
};

static gboolean
fail_to_read (const SiftSource *self, GError **error)
{
  return sift_fail (error, SIFT_ERROR_UNREADABLE, _ ("Cannot read “%s”: %s"), self->name, g_strerror (errno));
}

static gboolean
open_file (SiftSource *self, const char *path, SiftProgress *progress, GError **error)
{
  /* Without O_NONBLOCK, a FIFO that nobody writes to would wait here, where it cannot be cancelled. */
  self->fd = strcmp (path, "-") == 0 ? fcntl (STDIN_FILENO, F_DUPFD_CLOEXEC, 0)
                                     : open (path, O_RDONLY | O_CLOEXEC | O_NOCTTY | O_NONBLOCK);
  if (self->fd < 0 || fstat (self->fd, &self->status) != 0)
    return fail_to_read (self, error);
  if (S_ISDIR (self->status.st_mode))
    return sift_fail (error, SIFT_ERROR_FOREIGN, _ ("“%s” is a folder, not a recording"), self->name);
  if (isatty (self->fd))
    return sift_fail (error, SIFT_ERROR_FOREIGN, _ ("“%s” is a terminal, not a recording"), self->name);

  if (!S_ISREG (self->status.st_mode))
    {
      int stream = self->fd;

      self->fd = sift_spool (stream, self->name, progress, error);
      close (stream);
      if (self->fd < 0)
        return FALSE;
      if (fstat (self->fd, &self->status) != 0)
        return fail_to_read (self, error);
    }
  return TRUE;
}

SiftSource *
sift_source_open (const char *path, SiftProgress *progress, GError **error)
{
  g_autoptr (SiftSource) self = g_new0 (SiftSource, 1);
  guint8 start[SIFT_SNIFF_SIZE];
  gssize size;

  self->name = strcmp (path, "-") == 0 ? g_strdup (_ ("standard input")) : sift_dup_printable (path);
  sift_bus_guard_count_faults ();
  if (!open_file (self, path, progress, error))
    return NULL;
  if ((size = pread (self->fd, start, sizeof start, 0)) < 0)
    {
      fail_to_read (self, error);
      return NULL;
    }
  if (!sift_sniff (self->name, start, (gsize) size, &self->format, error))
    return NULL;
  return g_steal_pointer (&self);
}

void
sift_source_free (SiftSource *self)
{
  if (self->fd >= 0)
    close (self->fd);
  g_free (self->name);
  g_free (self);
}

const char *
sift_source_get_name (const SiftSource *self)
{
  return self->name;
}

SiftSourceFormat
sift_source_get_format (const SiftSource *self)
{
  return self->format;
}

guint64
sift_source_get_size (const SiftSource *self)
{
  return (guint64) self->status.st_size;
}

const struct stat *
sift_source_get_status (const SiftSource *self)
{
  return &self->status;
}

gboolean
sift_source_check_unchanged (const SiftSource *self, GError **error)
{
  struct stat now;

  if (fstat (self->fd, &now) != 0)
    return fail_to_read (self, error);
  if (now.st_size != self->status.st_size || now.st_mtim.tv_sec != self->status.st_mtim.tv_sec ||
      now.st_mtim.tv_nsec != self->status.st_mtim.tv_nsec)
    return sift_fail (error, SIFT_ERROR_UNREADABLE,
                      _ ("“%s” changed while it was being read; open it again once it is complete"),
                      self->name);
  return TRUE;
}

const guint8 *
sift_source_view (const SiftSource *self, SiftView *view, guint64 offset, gsize size, GError **error)
{
  guint64 file_size = sift_source_get_size (self);
  guint64 start = offset - offset % VIEW_ALIGNMENT;
  guint64 end;
  void *mapping;

  g_assert (offset <= file_size && size <= file_size - offset);

  if (G_LIKELY (view->mapping != NULL && offset >= view->offset &&
                offset + size <= view->offset + view->size))
    return view->mapping + (offset - view->offset);
  if (size == 0)
    return (const guint8 *) "";

  sift_view_clear (view);
  end = MIN (MAX (start + VIEW_SIZE, offset + size), file_size);
  if ((mapping = mmap (NULL, end - start, PROT_READ, MAP_PRIVATE, self->fd, (off_t) start)) == MAP_FAILED)
    {
      fail_to_read (self, error);
      return NULL;
    }
  *view = (SiftView){ mapping, start, end - start };
  return view->mapping + (offset - start);
}

void
sift_view_clear (SiftView *view)
{
  if (view->mapping != NULL)
    munmap (view->mapping, view->size);
  *view = (SiftView){ 0 };
}
