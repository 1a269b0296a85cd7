#include "source/sift-archive.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <unistd.h>

SiftArchive *
sift_archive_new (void)
{
  SiftArchive *self = g_new0 (SiftArchive, 1);

  self->archive = archive_read_new ();
  archive_read_support_filter_xz (self->archive);
  archive_read_support_filter_bzip2 (self->archive);
  archive_read_support_filter_zstd (self->archive);
  archive_read_support_format_tar (self->archive);
  archive_read_support_format_zip (self->archive);
  archive_read_support_format_7zip (self->archive);
  archive_read_support_format_raw (self->archive);
  archive_read_support_format_empty (self->archive);
  return self;
}

void
sift_archive_free (SiftArchive *self)
{
  archive_read_free (self->archive);
  g_clear_pointer (&self->gzip, gzclose);
  g_free (self);
}

static la_ssize_t
read_gzip (struct archive *archive, void *data, const void **bytes)
{
  SiftArchive *self = data;
  int size = gzread (self->gzip, self->buffer, sizeof self->buffer);
  int code;
  const char *message = gzerror (self->gzip, &code);

  *bytes = self->buffer;
  if (size > 0 || code == Z_OK)
    return size;
  /* zlib's message starts with the number of the descriptor. */
  archive_set_error (archive, EILSEQ, "%s",
                     strstr (message, ": ") != NULL ? strstr (message, ": ") + 2 : message);
  return -1;
}

int
sift_archive_open (SiftArchive *self, int fd)
{
  char magic[2];

  if (pread (fd, magic, sizeof magic, 0) != sizeof magic || memcmp (magic, "\x1f\x8b", sizeof magic) != 0)
    return archive_read_open_fd (self->archive, fd, 65536);
  if ((self->gzip = gzdopen (fcntl (fd, F_DUPFD_CLOEXEC, 0), "rb")) == NULL)
    return ARCHIVE_FATAL;
  return archive_read_open (self->archive, self, NULL, read_gzip, NULL);
}

/* A tar file ends before the checksum that follows it. */
gboolean
sift_archive_finish (SiftArchive *self)
{
  const void *bytes;
  la_ssize_t size = self->gzip != NULL;

  while (size > 0)
    size = read_gzip (self->archive, self, &bytes);
  return size == 0;
}
