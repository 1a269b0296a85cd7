#include "config.h"

#include "source/sift-spool.h"

#include <gio/gunixinputstream.h>
#include <gio/gunixoutputstream.h>
#include <glib/gi18n-lib.h>
#include <glib/gstdio.h>

#include "source/sift-sniff.h"

#define BUFFER_SIZE ((gsize) 1 << 20)

static gboolean
copy (GInputStream *input, GOutputStream *output, const char *name, SiftProgress *progress, GError **error)
{
  GCancellable *cancellable = sift_progress_get_cancellable (progress);
  g_autofree guint8 *buffer = g_malloc (BUFFER_SIZE);
  gsize size;

  if (!g_input_stream_read_all (input, buffer, SIFT_SNIFF_SIZE, &size, cancellable, error))
    return FALSE;
  if (sift_sniff (buffer, size) == SIFT_FORMAT_FOREIGN)
    return sift_sniff_refuse (name, buffer, size, error);
  while (size > 0)
    if (!g_output_stream_write_all (output, buffer, size, NULL, cancellable, error) ||
        !g_input_stream_read_all (input, buffer, BUFFER_SIZE, &size, cancellable, error))
      return FALSE;
  return TRUE;
}

int
sift_spool (int fd, const char *name, SiftProgress *progress, GError **error)
{
  g_autoptr (GInputStream) input = g_unix_input_stream_new (fd, FALSE);
  g_autoptr (GOutputStream) output = NULL;
  g_autoptr (GError) failure = NULL;
  g_autofree char *path = NULL;
  int spool = g_file_open_tmp ("perfsift-XXXXXX", &path, &failure);

  sift_progress_begin (progress, _ ("Receiving the recording"), 0);
  if (spool >= 0)
    {
      g_unlink (path);
      output = g_unix_output_stream_new (spool, FALSE);
      if (copy (input, output, name, progress, &failure))
        return spool;
      close (spool);
    }

  if (failure->domain != SIFT_ERROR && !g_error_matches (failure, G_IO_ERROR, G_IO_ERROR_CANCELLED))
    g_prefix_error (&failure, _ ("Cannot copy “%s” to a temporary file in %s: "), name, g_get_tmp_dir ());
  g_propagate_error (error, g_steal_pointer (&failure));
  return -1;
}
