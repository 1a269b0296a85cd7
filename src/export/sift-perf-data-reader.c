#include "config.h"

#include "export/sift-perf-data-reader.h"

#include <errno.h>
#include <fcntl.h>
#include <glib/gi18n-lib.h>
#include <glib/gstdio.h>
#include <unistd.h>

#include "export/sift-perf-data-records.h"
#include "perfdata/sift-perf-stream.h"

/* Small enough to stay in the CPU's cache. */
#define WINDOW_SIZE ((gsize) 256 << 10)
/* To read over this many bytes costs about as much as another call. */
#define LONGEST_GAP 4096
#define RECORDS_BETWEEN_CHECKS 4096

struct _SiftSampleReader
{
  const SiftLog *log;
  const GArray *steps;
  SiftProgress *progress;

  SiftPerfStream *stream; /* NULL unless it unpacks */
  SiftPerfRecord record;  /* its latest */

  GByteArray *window;
  guint64 window_offset;
};

static gboolean
fail_to_spool (const SiftLog *log, const char *reason, GError **error)
{
  return sift_fail (error, SIFT_ERROR_UNWRITABLE,
                    _ ("Cannot unpack the samples of “%s” to a temporary file in %s: %s"),
                    sift_source_get_name (log->file->source), g_get_tmp_dir (), reason);
}

gboolean
sift_spooler_open (SiftSpooler *self, GError **error)
{
  g_autofree char *path = g_build_filename (g_get_tmp_dir (), "perfsift-XXXXXX", NULL);

  if ((self->log->spool = g_mkstemp_full (path, O_RDWR | O_CLOEXEC, S_IRUSR | S_IWUSR)) < 0)
    return fail_to_spool (self->log, g_strerror (errno), error);
  g_unlink (path);
  return TRUE;
}

void
sift_spooler_add (SiftSpooler *self,
                  const SiftPerfRecord *record,
                  const SiftPerfSample *sample,
                  SiftLogRow *row)
{
  gsize start = self->pending->len;

  sift_put_sample ((SiftPen){ self->pending, self->log->file->swapped }, self->log, record, sample, NULL, 0);
  row->offset = self->n_written + start;
  row->size = self->pending->len - start;
}

gboolean
sift_spooler_drain (SiftSpooler *self, gboolean is_last, GError **error)
{
  if (!is_last && self->pending->len < WINDOW_SIZE)
    return TRUE;
  for (gsize done = 0; done < self->pending->len;)
    {
      gssize n_written = write (self->log->spool, self->pending->str + done, self->pending->len - done);

      if (n_written >= 0)
        done += (gsize) n_written;
      else if (errno != EINTR)
        return fail_to_spool (self->log, g_strerror (errno), error);
    }
  self->n_written += self->pending->len;
  g_string_truncate (self->pending, 0);
  return TRUE;
}

SiftSampleReader *
sift_sample_reader_new (const SiftLog *log, const SiftPlan *plan, SiftProgress *progress)
{
  SiftSampleReader *self = g_new (SiftSampleReader, 1);

  *self = (SiftSampleReader){ log, plan->steps, progress, .window = g_byte_array_new () };
  if (log->file->is_compressed && log->spool < 0)
    self->stream = sift_perf_stream_new (log->file);
  return self;
}

void
sift_sample_reader_free (SiftSampleReader *self)
{
  g_clear_pointer (&self->stream, sift_perf_stream_free);
  g_byte_array_unref (self->window);
  g_free (self);
}

static gboolean
unpack_up_to (SiftSampleReader *self, guint64 position, GError **error)
{
  for (guint n_seen = 1; self->record.position < position; n_seen++)
    if (!sift_perf_stream_next (self->stream, &self->record, error) ||
        (n_seen % RECORDS_BETWEEN_CHECKS == 0 && !sift_progress_advance (self->progress, 0, error)))
      return FALSE;
  return self->record.position == position;
}

/* Reads the sample of step number @first, and those that follow closely. */
static gboolean
move_window (SiftSampleReader *self, guint first, GError **error)
{
  const SiftStep *steps = (const SiftStep *) self->steps->data;
  guint64 start = self->log->rows[steps[first].source].offset;
  guint64 end = start;

  for (guint i = first; i < self->steps->len && end - start < WINDOW_SIZE; i++)
    if (sift_step_is_sample (&steps[i]))
      {
        SiftLogRow row = self->log->rows[steps[i].source];

        if (row.offset > end + LONGEST_GAP)
          break;
        end = (guint64) row.offset + row.size;
      }
  self->window_offset = start;
  g_byte_array_set_size (self->window, (guint) (end - start));
  if (self->log->spool < 0)
    return sift_source_read (self->log->file->source, start, self->window->data, self->window->len, error);
  return pread (self->log->spool, self->window->data, self->window->len, (off_t) start) ==
             (gssize) self->window->len ||
         fail_to_spool (self->log, g_strerror (errno), error);
}

static gboolean
read_in_place (SiftSampleReader *self, guint i, GError **error)
{
  SiftLogRow row = self->log->rows[g_array_index (self->steps, SiftStep, i).source];
  SiftCursor bytes;

  if (row.offset >= self->window_offset + self->window->len && !move_window (self, i, error))
    return FALSE;
  bytes = sift_cursor_make (self->window->data + (row.offset - self->window_offset), row.size,
                            self->log->file->swapped);
  return sift_perf_record_take (&self->record, &bytes);
}

gboolean
sift_sample_reader_get (SiftSampleReader *self,
                        guint i,
                        SiftPerfRecord *record,
                        SiftPerfSample *sample,
                        GError **error)
{
  gboolean is_read = self->stream != NULL
                         ? unpack_up_to (self, g_array_index (self->steps, SiftStep, i).position, error)
                         : read_in_place (self, i, error);

  *record = self->record;
  return (is_read && sift_perf_sample_parse (sample, self->log->file, record)) ||
         sift_source_fail_as_changed (self->log->file->source, error);
}
