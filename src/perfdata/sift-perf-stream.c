/* The payloads of all compressed records are pieces of one zstd stream, and the records inside straddle them:
 *
 *   file      | plain | piece   | plain | piece     |
 *   unpacked          | a | b | c         c | d | e |
 *
 * A position is the file offset plus the bytes of the inner records before it, so it always rises. */

#include "config.h"

#include "perfdata/sift-perf-stream.h"

#include <glib/gi18n-lib.h>
#include <zstd.h>

/* Room for the largest record and a zstd block, and small enough to stay in the CPU's cache. */
#define UNPACKED_SIZE ((gsize) 256 << 10)
#define LONGEST_STATUS_TEXT 4096

struct _SiftPerfStream
{
  const SiftPerfFile *file;
  SiftView view;
  guint64 offset;
  char *damage;

  ZSTD_DCtx *decoder;
  ZSTD_inBuffer piece;
  guint64 piece_offset;
  gboolean decoder_may_hold_more;
  guint8 *buffer;
  SiftCursor unpacked; /* the part of the buffer that is not handed out yet */
  guint64 inner_bytes;
  gboolean last_was_piece;
  gboolean has_unflushed_tail;
};

SiftPerfStream *
sift_perf_stream_new (const SiftPerfFile *file)
{
  SiftPerfStream *self = g_new0 (SiftPerfStream, 1);

  self->file = file;
  self->offset = file->records_start;
  self->unpacked = sift_cursor_make (NULL, 0, file->swapped);
  return self;
}

void
sift_perf_stream_free (SiftPerfStream *self)
{
  sift_view_clear (&self->view);
  ZSTD_freeDCtx (self->decoder);
  g_free (self->buffer);
  g_free (self->damage);
  g_free (self);
}

gboolean
sift_perf_record_take (SiftPerfRecord *record, SiftCursor *bytes)
{
  SiftCursor rest = *bytes;
  guint16 size;

  record->type = sift_cursor_u32 (&rest);
  record->misc = sift_cursor_u16 (&rest);
  size = sift_cursor_u16 (&rest);
  if (size < SIFT_RECORD_HEADER_SIZE)
    return FALSE;
  record->body = sift_cursor_slice (&rest, size - SIFT_RECORD_HEADER_SIZE, 1);
  if (rest.overrun)
    return FALSE;
  *bytes = rest;
  return TRUE;
}

static gboolean
stop (SiftPerfStream *self, const char *format, guint64 offset)
{
  g_autofree char *place = g_strdup_printf ("%" G_GUINT64_FORMAT, offset);

  self->damage = g_strdup_printf (format, place);
  return FALSE;
}

static gboolean
unpack_more (SiftPerfStream *self)
{
  ZSTD_outBuffer out = { self->buffer, UNPACKED_SIZE, sift_cursor_remaining (&self->unpacked) };

  memmove (self->buffer, self->unpacked.at, out.pos);
  if (out.pos > G_MAXUINT16 || ZSTD_isError (ZSTD_decompressStream (self->decoder, &out, &self->piece)))
    return stop (self, _ ("its compressed data is broken at byte %s, and what follows is lost"),
                 self->piece_offset);
  self->decoder_may_hold_more = out.pos == out.size;
  self->unpacked = sift_cursor_make (self->buffer, out.pos, self->file->swapped);
  return TRUE;
}

static void
begin_piece (SiftPerfStream *self, SiftPerfRecord *record, guint64 offset)
{
  SiftCursor bytes = record->body;

  if (record->type == SIFT_RECORD_COMPRESSED2)
    {
      guint64 size = sift_cursor_u64 (&record->body);

      bytes = sift_cursor_slice (&record->body, size, 1);
    }
  if (self->decoder == NULL)
    {
      self->decoder = ZSTD_createDCtx ();
      self->buffer = g_malloc (UNPACKED_SIZE);
    }
  self->piece = (ZSTD_inBuffer){ bytes.at, sift_cursor_remaining (&bytes), 0 };
  self->piece_offset = offset;
  self->last_was_piece = TRUE;
}

/* Two kinds of record are followed by bytes that their header does not count. */
static guint64
get_payload_size (const SiftPerfRecord *record)
{
  SiftCursor body = record->body;
  guint64 size;

  if (record->type == SIFT_RECORD_AUXTRACE)
    return sift_cursor_u64 (&body);
  if (record->type != SIFT_RECORD_TRACING_DATA)
    return 0;
  /* simpleperf does count this one. */
  size = sift_cursor_u32 (&body);
  return sift_cursor_remaining (&body) > sizeof (guint32) ? 0 : size;
}

/* `perf record -o - 2>&1` ends with lines like "[ perf record: Woken up 1 times to write data ]". */
static gboolean
is_status_text (const SiftPerfStream *self, const SiftCursor *rest)
{
  return self->file->is_pipe && sift_cursor_remaining (rest) <= LONGEST_STATUS_TEXT &&
         g_utf8_validate_len ((const char *) rest->at, sift_cursor_remaining (rest), NULL) &&
         rest->end[-1] == '\n';
}

static gboolean
next_plain (SiftPerfStream *self, SiftPerfRecord *record, GError **error)
{
  guint64 left = self->file->records_end - self->offset;
  gsize size = MIN (left, G_MAXUINT16);
  const guint8 *start = sift_source_view (self->file->source, &self->view, self->offset, size, error);
  SiftCursor bytes = sift_cursor_make (start, size, self->file->swapped);
  guint64 payload_size;

  if (start == NULL)
    return FALSE;
  if (left == 0)
    {
      /* A plain record after the last piece shows that nothing was cut off. */
      self->has_unflushed_tail = sift_cursor_remaining (&self->unpacked) > 0 && !self->last_was_piece;
      if (sift_cursor_remaining (&self->unpacked) > 0 && self->last_was_piece)
        stop (self, _ ("its compressed data ends inside a record at byte %s"), self->piece_offset);
      return FALSE;
    }
  if (!sift_perf_record_take (record, &bytes))
    return !is_status_text (self, &bytes) &&
           stop (self, _ ("the record at byte %s is broken, and what follows is lost"), self->offset);

  size = (gsize) (bytes.at - start);
  payload_size = get_payload_size (record);
  if (payload_size > left - size)
    return stop (self, _ ("the record at byte %s is broken, and what follows is lost"), self->offset);
  record->position = self->offset + self->inner_bytes;
  self->offset += size + payload_size;
  self->last_was_piece = FALSE;
  return TRUE;
}

gboolean
sift_perf_stream_next (SiftPerfStream *self, SiftPerfRecord *record, GError **error)
{
  while (self->damage == NULL)
    {
      guint64 offset = self->offset;

      if (self->decoder != NULL && sift_perf_record_take (record, &self->unpacked))
        {
          record->position = self->piece_offset + self->inner_bytes;
          self->inner_bytes += SIFT_RECORD_HEADER_SIZE + sift_cursor_remaining (&record->body);
          return TRUE;
        }
      if (self->piece.pos < self->piece.size || self->decoder_may_hold_more)
        unpack_more (self);
      else if (!next_plain (self, record, error))
        return FALSE;
      else if (record->type == SIFT_RECORD_COMPRESSED || record->type == SIFT_RECORD_COMPRESSED2)
        begin_piece (self, record, offset);
      else
        return TRUE;
    }
  return FALSE;
}

guint64
sift_perf_stream_get_offset (const SiftPerfStream *self)
{
  return self->offset;
}

const char *
sift_perf_stream_get_damage (const SiftPerfStream *self)
{
  return self->damage;
}

gboolean
sift_perf_stream_is_compressed (const SiftPerfStream *self)
{
  return self->decoder != NULL;
}

gboolean
sift_perf_stream_has_unflushed_tail (const SiftPerfStream *self)
{
  return self->has_unflushed_tail;
}
