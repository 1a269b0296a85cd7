#include "config.h"

#include "source/sift-source.h"

#include <errno.h>
#include <fcntl.h>
#include <glib/gi18n-lib.h>
#include <sys/mman.h>
#include <unistd.h>

#include "source/sift-folder.h"
#include "source/sift-spool.h"
#include "source/sift-unpack.h"
#include "util/sift-bus-guard.h"
#include "util/sift-sandbox.h"
#include "util/sift-text.h"

#define VIEW_SIZE ((guint64) 16 << 20)
/* A multiple of every page size, and of the large folios that the page cache may map at once. */
#define VIEW_ALIGNMENT ((guint64) 2 << 20)

typedef struct
{
  int fd;
  struct stat status;
  guint64 start;
  guint64 end;
} Part;

struct _SiftSource
{
  char *name;
  SiftSourceFormat format;
  GArray *parts;
  struct stat given; /* of the file before any unpacking */
  SiftUnpacked *unpacked;
  char *kallsyms;
  char *archive;
  gint64 created_ns;
};

#define PART(i) sift_array_at (self->parts, Part, i)

static gboolean
fail_to_read (const char *name, GError **error)
{
  return sift_fail (error, SIFT_ERROR_UNREADABLE, _ ("Cannot read “%s”: %s"), name, g_strerror (errno));
}

static gboolean
fail_to_open (const char *path, const char *name, GError **error)
{
  g_autofree char *out_of_reach = NULL;
  int number = errno;

  if (number == ENOENT && (out_of_reach = sift_sandbox_explain (path)) != NULL)
    return sift_fail (error, SIFT_ERROR_UNREADABLE, "%s", out_of_reach);
  errno = number;
  return fail_to_read (name, error);
}

static void
close_part (gpointer part)
{
  if (((Part *) part)->fd >= 0)
    close (((Part *) part)->fd);
}

static gboolean
add_part (SiftSource *self, const char *path, const char *name, SiftProgress *progress, GError **error)
{
  guint64 start = self->parts->len > 0 ? sift_source_get_total_size (self) : 0;
  guint number = sift_array_add (self->parts, &(Part){ .fd = -1 });
  Part *part = PART (number);

  /* Without O_NONBLOCK, a FIFO that nobody writes to would wait here, where it cannot be cancelled. */
  part->fd = strcmp (path, "-") == 0 ? fcntl (STDIN_FILENO, F_DUPFD_CLOEXEC, 0)
                                     : open (path, O_RDONLY | O_CLOEXEC | O_NOCTTY | O_NONBLOCK);
  if (part->fd < 0 || fstat (part->fd, &part->status) != 0)
    return fail_to_open (path, name, error);
  if (isatty (part->fd))
    return sift_fail (error, SIFT_ERROR_FOREIGN, _ ("“%s” is a terminal, not a recording"), name);

  if (!S_ISREG (part->status.st_mode))
    {
      int stream = part->fd;

      part->fd = sift_spool (stream, name, progress, error);
      close (stream);
      if (part->fd < 0)
        return FALSE;
      if (fstat (part->fd, &part->status) != 0)
        return fail_to_read (name, error);
    }
  part->start = start;
  part->end = start + (guint64) part->status.st_size;
  return TRUE;
}

static gboolean
open_first_part (SiftSource *self, const char *path, SiftProgress *progress, GError **error)
{
  guint8 start[SIFT_SNIFF_SIZE];
  gssize size;

  g_array_set_size (self->parts, 0);
  if (!add_part (self, path, self->name, progress, error))
    return FALSE;
  if ((size = pread (PART (0)->fd, start, sizeof start, 0)) < 0)
    return fail_to_read (self->name, error);
  self->format = sift_sniff (start, (gsize) size);
  return self->format != SIFT_FORMAT_FOREIGN || sift_sniff_refuse (self->name, start, (gsize) size, error);
}

static gboolean
add_companions (SiftSource *self, const char *path, GError **error)
{
  g_auto (GStrv) parts = sift_folder_list_parts (path);

  self->kallsyms = sift_folder_find_kallsyms (path);
  for (char **part = parts; *part != NULL && self->format == SIFT_FORMAT_PERF_DATA; part++)
    if (!add_part (self, *part, *part, NULL, error))
      return FALSE;
  return TRUE;
}

SiftSource *
sift_source_open (const char *path, SiftProgress *progress, GError **error)
{
  g_autoptr (SiftSource) self = g_new0 (SiftSource, 1);
  g_autofree char *found =
      strcmp (path, "-") == 0 ? g_strdup (path) : sift_folder_find_recording (path, error);
  struct statx birth;

  self->parts = sift_array_new (Part);
  g_array_set_clear_func (self->parts, close_part);
  if (found == NULL)
    return NULL;
  self->name = strcmp (path, "-") == 0 ? g_strdup (_ ("standard input")) : sift_dup_printable (found);
  sift_bus_guard_count_faults ();

  if (!open_first_part (self, found, progress, error))
    return NULL;
  self->given = PART (0)->status;
  if (statx (PART (0)->fd, "", AT_EMPTY_PATH, STATX_BTIME, &birth) == 0 && birth.stx_mask & STATX_BTIME)
    self->created_ns = birth.stx_btime.tv_sec * (gint64) SIFT_NS_PER_SECOND + birth.stx_btime.tv_nsec;
  self->archive = sift_folder_find_archive (found);
  if (self->format == SIFT_FORMAT_PACKED &&
      ((self->unpacked = sift_unpack (PART (0)->fd, self->name, progress, error)) == NULL ||
       !open_first_part (self, self->unpacked->recording, progress, error)))
    return NULL;
  if (!add_companions (self, self->unpacked != NULL ? self->unpacked->recording : found, error))
    return NULL;
  return g_steal_pointer (&self);
}

void
sift_source_free (SiftSource *self)
{
  g_array_unref (self->parts);
  g_clear_pointer (&self->unpacked, sift_unpacked_free);
  g_free (self->kallsyms);
  g_free (self->archive);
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
  return PART (0)->end;
}

guint64
sift_source_get_total_size (const SiftSource *self)
{
  return PART (self->parts->len - 1)->end;
}

guint
sift_source_count_parts (const SiftSource *self)
{
  return self->parts->len;
}

static const Part *
find_part (const SiftSource *self, guint64 offset)
{
  guint low = 0;
  guint high = self->parts->len - 1;

  while (low < high)
    {
      guint middle = low + (high - low) / 2;

      if (PART (middle)->end <= offset)
        low = middle + 1;
      else
        high = middle;
    }
  return PART (low);
}

guint64
sift_source_find_part_end (const SiftSource *self, guint64 offset)
{
  return find_part (self, offset)->end;
}

SiftExtras
sift_source_get_extras (const SiftSource *self)
{
  if (self->unpacked == NULL)
    return (SiftExtras){ .kallsyms = self->kallsyms, .archive = self->archive };
  return (SiftExtras){ self->unpacked->cache, self->kallsyms, self->unpacked->damage, self->archive };
}

struct timespec
sift_source_get_modified (const SiftSource *self)
{
  /* Archives keep whole seconds. */
  if (self->unpacked != NULL && self->unpacked->modified != 0)
    return (struct timespec){ self->unpacked->modified, SIFT_NS_PER_SECOND - 1 };
  return self->given.st_mtim;
}

gint64
sift_source_get_created_ns (const SiftSource *self)
{
  return self->created_ns;
}

mode_t
sift_source_get_mode (const SiftSource *self)
{
  /* A new file gets our group, whose members need not be those who may read this one. */
  if (self->given.st_gid != getegid () && !(self->given.st_mode & S_IROTH))
    return self->given.st_mode & ~(mode_t) S_IRWXG;
  return self->given.st_mode;
}

static gboolean
is_same_file (const struct stat *a, const struct stat *b)
{
  return a->st_dev == b->st_dev && a->st_ino == b->st_ino;
}

gboolean
sift_source_includes (const SiftSource *self, const struct stat *status)
{
  for (guint i = 0; i < self->parts->len; i++)
    if (is_same_file (status, &PART (i)->status))
      return TRUE;
  return is_same_file (status, &self->given);
}

gboolean
sift_source_check_unchanged (const SiftSource *self, GError **error)
{
  for (guint i = 0; i < self->parts->len; i++)
    {
      const struct stat *then = &PART (i)->status;
      struct stat now;

      if (fstat (PART (i)->fd, &now) != 0)
        return fail_to_read (self->name, error);
      if (now.st_size != then->st_size || now.st_mtim.tv_sec != then->st_mtim.tv_sec ||
          now.st_mtim.tv_nsec != then->st_mtim.tv_nsec)
        return sift_fail (error, SIFT_ERROR_UNREADABLE,
                          _ ("“%s” changed while it was being read; open it again once it is complete"),
                          self->name);
    }
  return TRUE;
}

gboolean
sift_source_fail_as_changed (const SiftSource *self, GError **error)
{
  if (*error == NULL && sift_source_check_unchanged (self, error))
    g_set_error (error, SIFT_ERROR, SIFT_ERROR_UNREADABLE, _ ("“%s” could not be read a second time"),
                 self->name);
  return FALSE;
}

const guint8 *
sift_source_view (const SiftSource *self, SiftView *view, guint64 offset, gsize size, GError **error)
{
  const Part *part;
  guint64 start, end;
  void *mapping;

  if (G_LIKELY (view->mapping != NULL && offset >= view->offset &&
                offset + size <= view->offset + view->size))
    return view->mapping + (offset - view->offset);
  if (size == 0)
    return (const guint8 *) "";

  part = find_part (self, offset);
  g_assert (offset < part->end && size <= part->end - offset);
  sift_view_clear (view);
  start = offset - (offset - part->start) % VIEW_ALIGNMENT;
  end = size > VIEW_ALIGNMENT ? offset + size : MIN (start + VIEW_SIZE, part->end);
  if ((mapping = mmap (NULL, end - start, PROT_READ, MAP_PRIVATE, part->fd, (off_t) (start - part->start))) ==
      MAP_FAILED)
    {
      fail_to_read (self->name, error);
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

gboolean
sift_source_read (const SiftSource *self, guint64 offset, guint8 *bytes, gsize size, GError **error)
{
  for (gsize done = 0; done < size;)
    {
      const Part *part = find_part (self, offset + done);
      gssize n_read = pread (part->fd, bytes + done, MIN (size - done, part->end - offset - done),
                             (off_t) (offset + done - part->start));

      if (n_read > 0)
        done += (gsize) n_read;
      else if (n_read == 0)
        return sift_source_fail_as_changed (self, error);
      else if (errno != EINTR)
        return fail_to_read (self->name, error);
    }
  return TRUE;
}
