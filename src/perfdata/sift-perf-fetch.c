#include "perfdata/sift-perf-fetch.h"

#include <pthread.h>

#include "perfdata/sift-perf-stream.h"

#define PLAIN_BATCH_BYTES ((guint64) 8 << 20)
/* Small enough to be in the worker's cache still when it is unwound. */
#define UNPACKED_BATCH_BYTES (512U << 10)

struct _SiftPerfFetch
{
  const SiftPerfFile *file;
  const guint64 *positions;
  guint32 n_positions;

  pthread_mutex_t lock; /* for all that follows */
  guint32 next;
  SiftPerfStream *stream; /* only if the file is compressed */
  GError *error;
};

typedef struct
{
  guint32 first;
  guint32 end;
  SiftView view;
  GByteArray *unpacked; /* whole records, back to back */
} Batch;

SiftPerfFetch *
sift_perf_fetch_new (const SiftPerfFile *file,
                     gboolean is_compressed,
                     const guint64 *positions,
                     guint32 n_positions)
{
  SiftPerfFetch *self = g_new0 (SiftPerfFetch, 1);

  self->file = file;
  self->positions = positions;
  self->n_positions = n_positions;
  self->stream = is_compressed ? sift_perf_stream_new (file) : NULL;
  pthread_mutex_init (&self->lock, NULL);
  return self;
}

void
sift_perf_fetch_free (SiftPerfFetch *self)
{
  pthread_mutex_destroy (&self->lock);
  g_clear_pointer (&self->stream, sift_perf_stream_free);
  g_clear_error (&self->error);
  g_free (self);
}

static gboolean
unpack_batch (SiftPerfFetch *self, Batch *batch, SiftProgress *progress, GError **error)
{
  g_byte_array_set_size (batch->unpacked, 0);
  for (guint n_seen = 1; self->next < self->n_positions && batch->unpacked->len < UNPACKED_BATCH_BYTES;
       n_seen++)
    {
      SiftPerfRecord record;

      if (!sift_perf_stream_next (self->stream, &record, error) ||
          record.position > self->positions[self->next])
        return sift_source_fail_as_changed (self->file->source, error);
      if (record.position == self->positions[self->next])
        {
          g_byte_array_append (batch->unpacked, record.body.at - SIFT_RECORD_HEADER_SIZE,
                               (guint) sift_cursor_remaining (&record.body) + SIFT_RECORD_HEADER_SIZE);
          self->next++;
        }
      else if (n_seen % 4096 == 0 && !sift_progress_advance (progress, 0, error))
        return FALSE;
    }
  return TRUE;
}

/* Takes the last batch's @error, if it had one. */
static gboolean
claim_batch (SiftPerfFetch *self, Batch *batch, SiftProgress *progress, GError **error)
{
  gboolean has_work;

  pthread_mutex_lock (&self->lock);
  if (self->error == NULL)
    self->error = g_steal_pointer (error);
  batch->first = self->next;
  if (self->error == NULL && self->stream != NULL)
    unpack_batch (self, batch, progress, &self->error);
  else if (self->error == NULL)
    while (self->next < self->n_positions &&
           self->positions[self->next] - self->positions[batch->first] < PLAIN_BATCH_BYTES)
      self->next++;
  batch->end = self->next;
  has_work = self->error == NULL && batch->end > batch->first;
  pthread_mutex_unlock (&self->lock);
  return has_work;
}

static gboolean
hand_out (SiftPerfFetch *self, Batch *batch, SiftPerfFetchFunc func, gpointer user_data, GError **error)
{
  SiftCursor bytes = sift_cursor_make (batch->unpacked->data, batch->unpacked->len, self->file->swapped);

  for (guint32 i = batch->first; i < batch->end; i++)
    {
      SiftPerfRecord record = { .position = self->positions[i] };

      if (self->stream == NULL)
        {
          gsize size = MIN (sift_source_find_part_end (self->file->source, record.position) - record.position,
                            G_MAXUINT16);

          bytes = sift_cursor_make (
              sift_source_view (self->file->source, &batch->view, record.position, size, error), size,
              self->file->swapped);
        }
      if (!sift_perf_record_take (&record, &bytes))
        return sift_source_fail_as_changed (self->file->source, error);
      func (i, &record, user_data);
    }
  return TRUE;
}

void
sift_perf_fetch_work (SiftPerfFetch *self, SiftPerfFetchFunc func, gpointer user_data, SiftProgress *progress)
{
  g_autoptr (GByteArray) unpacked = g_byte_array_new ();
  g_autoptr (GError) error = NULL;
  Batch batch = { .unpacked = unpacked };

  while (claim_batch (self, &batch, progress, &error))
    if (hand_out (self, &batch, func, user_data, &error))
      sift_progress_advance (progress, batch.end - batch.first, &error);
  sift_view_clear (&batch.view);
}

gboolean
sift_perf_fetch_finish (SiftPerfFetch *self, GError **error)
{
  if (self->error == NULL)
    return TRUE;
  g_propagate_error (error, g_steal_pointer (&self->error));
  return FALSE;
}
