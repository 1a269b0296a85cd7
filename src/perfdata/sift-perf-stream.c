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

#include "util/sift-growth.h"

/* Room for the largest record and a zstd block, and small enough to stay in the CPU's cache. */
#define UNPACKED_SIZE ((gsize) 256 << 10)
#define BLOCK_HEADER_SIZE 3
#define LONGEST_STATUS_TEXT 4096

struct _SiftPerfStream
{
  const SiftPerfFile *file;
  SiftView view;
  guint64 offset;
  guint64 part_end;    /* of the records in this part */
  gboolean is_stopped; /* by damage, for the rest of the part */
  char *damage;
  gboolean is_compressed;

  ZSTD_DCtx *decoder;
  ZSTD_inBuffer piece;
  guint64 piece_offset;
  gsize n_wanted; /* by the decoder, to finish its block */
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
  self->part_end = file->records_end;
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

  record->payload_size = 0;
  record->type = sift_cursor_u32 (&rest);
  record->misc = sift_cursor_u16 (&rest);
  size = sift_cursor_u16 (&rest);
  if (size < SIFT_RECORD_HEADER_SIZE)
    return FALSE;
  record->body = sift_cursor_slice (&rest, size - SIFT_RECORD_HEADER_SIZE, 1);
  if (rest.overrun)
    return FALSE;
  /* Neighbours mostly have one size, and with stack dumps each header is a miss of the CPU's cache. */
  for (gsize ahead = 0; ahead <= 2 * (gsize) size && ahead < sift_cursor_remaining (&rest); ahead += size)
    __builtin_prefetch (rest.at + ahead);
  *bytes = rest;
  return TRUE;
}

static gboolean
stop (SiftPerfStream *self, const char *format, guint64 offset)
{
  g_autofree char *place = g_strdup_printf ("%" G_GUINT64_FORMAT, offset);

  if (self->damage == NULL)
    self->damage = g_strdup_printf (format, place);
  self->is_stopped = TRUE;
  return FALSE;
}

/* A call that fails does not tell what it had unpacked until then, so none gets more than one block. */
static void
unpack_more (SiftPerfStream *self)
{
  ZSTD_outBuffer out = { self->buffer, UNPACKED_SIZE, sift_cursor_remaining (&self->unpacked) };
  ZSTD_inBuffer block = self->piece;

  block.size =
      self->decoder_may_hold_more ? block.pos : MIN (block.size, block.pos + MAX (self->n_wanted, 1));
  memmove (self->buffer, self->unpacked.at, out.pos);
  if (out.pos > G_MAXUINT16 ||
      ZSTD_isError (self->n_wanted = ZSTD_decompressStream (self->decoder, &out, &block)))
    {
      stop (self, _ ("its compressed data is broken at byte %s, and what follows is lost"),
            self->piece_offset);
      return;
    }
  /* It asks for the next block's header too, which could be what is broken. */
  if (self->n_wanted > BLOCK_HEADER_SIZE)
    self->n_wanted -= BLOCK_HEADER_SIZE;
  self->piece.pos = block.pos;
  self->decoder_may_hold_more = out.pos == out.size;
  self->unpacked = sift_cursor_make (self->buffer, out.pos, self->file->swapped);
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
  self->is_compressed = TRUE;
  self->piece = (ZSTD_inBuffer){ bytes.at, sift_cursor_remaining (&bytes), 0 };
  self->piece_offset = offset;
  self->last_was_piece = TRUE;
}

/* Some kinds of record are followed by bytes that their header does not count. */
static guint64
get_payload_size (const SiftPerfRecord *record)
{
  SiftCursor body = record->body;
  guint64 size;

  if (record->type >= SIFT_RECORD_FIRST_OF_SIMPLEPERF && record->type <= G_MAXUINT16)
    return (guint64) record->misc << 16;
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

/* The header has shown already that the file ends early, so a last record that is not all there is no news.
 */
static gboolean
is_known_cut (const SiftPerfStream *self, const SiftCursor *rest)
{
  return self->file->is_cut && self->part_end == self->file->records_end &&
         sift_cursor_remaining (rest) < G_MAXUINT16;
}

static gboolean
next_plain (SiftPerfStream *self, SiftPerfRecord *record, GError **error)
{
  guint64 left = self->part_end - self->offset;
  gsize size = MIN (left, G_MAXUINT16);
  const guint8 *start = sift_source_view (self->file->source, &self->view, self->offset, size, error);
  SiftCursor bytes = sift_cursor_make (start, size, self->file->swapped);
  guint64 payload_size;

  if (start == NULL)
    return FALSE;
  if (left == 0)
    {
      /* Only a pipe can be cut between two pieces without anything else showing it. */
      gboolean may_be_cut = self->file->is_pipe && self->last_was_piece;

      self->has_unflushed_tail |=
          sift_cursor_remaining (&self->unpacked) > 0 && !may_be_cut && !self->file->is_cut;
      if (sift_cursor_remaining (&self->unpacked) > 0 && may_be_cut)
        stop (self, _ ("its compressed data ends inside a record at byte %s"), self->piece_offset);
      return FALSE;
    }
  if (!sift_perf_record_take (record, &bytes))
    return !is_status_text (self, &bytes) && !is_known_cut (self, &bytes) &&
           stop (self, _ ("the record at byte %s is broken, and what follows is lost"), self->offset);

  size = (gsize) (bytes.at - start);
  payload_size = get_payload_size (record);
  if (payload_size > left - size)
    return stop (self, _ ("the record at byte %s is broken, and what follows is lost"), self->offset);
  record->position = self->offset + self->inner_bytes;
  record->payload_offset = self->offset + size;
  record->payload_size = payload_size;
  self->offset += size + payload_size;
  self->last_was_piece = FALSE;
  return TRUE;
}

static gboolean
next_in_part (SiftPerfStream *self, SiftPerfRecord *record, GError **error)
{
  while (!self->is_stopped)
    {
      guint64 offset = self->offset;

      if (self->decoder != NULL && sift_perf_record_take (record, &self->unpacked))
        {
          record->position = self->piece_offset + self->inner_bytes;
          self->inner_bytes += SIFT_RECORD_HEADER_SIZE + sift_cursor_remaining (&record->body);
          return TRUE;
        }
      if (self->decoder != NULL &&
          !sift_growth_check (sift_source_get_name (self->file->source), offset, self->inner_bytes, error))
        return FALSE;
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

/* Each further part is a bare run of records, with a zstd stream of its own. */
static gboolean
enter_next_part (SiftPerfStream *self)
{
  const SiftSource *source = self->file->source;
  guint64 start = MAX (self->part_end, sift_source_get_size (source));

  if (!self->file->has_parts || start == sift_source_get_total_size (source))
    return FALSE;
  self->offset = start;
  self->part_end = sift_source_find_part_end (source, start);
  self->is_stopped = self->decoder_may_hold_more = FALSE;
  self->piece = (ZSTD_inBuffer){ 0 };
  self->n_wanted = 0;
  self->unpacked = sift_cursor_make (NULL, 0, self->file->swapped);
  if (self->decoder != NULL)
    ZSTD_DCtx_reset (self->decoder, ZSTD_reset_session_only);
  return TRUE;
}

gboolean
sift_perf_stream_next (SiftPerfStream *self, SiftPerfRecord *record, GError **error)
{
  while (!next_in_part (self, record, error))
    if (*error != NULL || !enter_next_part (self))
      return FALSE;
  return TRUE;
}

guint64
sift_perf_stream_get_offset (const SiftPerfStream *self)
{
  return self->offset;
}

guint64
sift_perf_stream_get_plain_end (const SiftPerfStream *self)
{
  return self->is_compressed ? 0 : self->part_end;
}

void
sift_perf_stream_skip_to (SiftPerfStream *self, guint64 offset)
{
  sift_view_clear (&self->view);
  self->offset = offset;
}

const char *
sift_perf_stream_get_damage (const SiftPerfStream *self)
{
  return self->damage;
}

gboolean
sift_perf_stream_is_compressed (const SiftPerfStream *self)
{
  return self->is_compressed;
}

gboolean
sift_perf_stream_has_unflushed_tail (const SiftPerfStream *self)
{
  return self->has_unflushed_tail;
}
