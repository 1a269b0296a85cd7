/* perf unpacks each compressed record into a buffer of its own, and gives up if one yields nothing. So a
 * record holds only whole blocks, and no more than fit that buffer. */

#include "export/sift-perf-data-packer.h"

#include <zstd.h>

#define LEVEL 1
#define TYPE_ZSTD 1
/* Packed, even noise of this size fits a record. */
#define BLOCK_SIZE 60000
#define LARGEST_PIECE (G_MAXUINT16 - SIFT_RECORD_HEADER_SIZE)
#define READERS_BUFFER_SIZE (512U << 10)

struct _SiftPacker
{
  SiftPen output;
  ZSTD_CCtx *context;
  GString *waiting; /* not packed yet */
  GString *piece;   /* the next record's blocks */
  gsize piece_yield;
  guint64 n_bytes_in;
  guint64 n_bytes_out;
};

SiftPacker *
sift_packer_new (SiftPen output)
{
  SiftPacker *self = g_new (SiftPacker, 1);

  *self = (SiftPacker){ output, ZSTD_createCCtx (), g_string_new (NULL), g_string_new (NULL) };
  if (self->context == NULL)
    g_error ("Out of memory");
  ZSTD_CCtx_setParameter (self->context, ZSTD_c_compressionLevel, LEVEL);
  return self;
}

void
sift_packer_free (SiftPacker *self)
{
  ZSTD_freeCCtx (self->context);
  g_string_free (self->waiting, TRUE);
  g_string_free (self->piece, TRUE);
  g_free (self);
}

SiftPen
sift_packer_get_pen (SiftPacker *self)
{
  return (SiftPen){ self->waiting, self->output.swapped };
}

/* Makes a record of the first @size bytes of the piece. */
static void
put_piece (SiftPacker *self, gsize size)
{
  gsize start = sift_pen_begin_record (self->output, SIFT_RECORD_COMPRESSED, 0);

  sift_pen_bytes (self->output, self->piece->str, size);
  sift_pen_end_record (self->output, start);
  g_string_erase (self->piece, 0, (gssize) size);
  self->piece_yield = 0;
  self->n_bytes_out += size;
}

static void
pack_block (SiftPacker *self, const char *bytes, gsize size)
{
  gsize size_before = self->piece->len;
  ZSTD_inBuffer in = { bytes, size };
  ZSTD_outBuffer out = { g_string_set_size (self->piece, size_before + LARGEST_PIECE)->str + size_before,
                         LARGEST_PIECE };

  /* With this much room, nothing else can keep it from finishing. */
  if (ZSTD_compressStream2 (self->context, &out, &in, ZSTD_e_flush) != 0)
    g_error ("Out of memory");
  g_string_truncate (self->piece, size_before + out.pos);
  if (self->piece->len > LARGEST_PIECE || self->piece_yield + size > READERS_BUFFER_SIZE)
    put_piece (self, size_before);
  self->piece_yield += size;
  self->n_bytes_in += size;
}

void
sift_packer_drain (SiftPacker *self, gboolean wholly)
{
  gsize ready = self->waiting->len - (wholly ? 0 : self->waiting->len % BLOCK_SIZE);

  for (gsize done = 0; done < ready; done += BLOCK_SIZE)
    pack_block (self, self->waiting->str + done, MIN (ready - done, BLOCK_SIZE));
  if (ready > 0)
    g_string_erase (self->waiting, 0, (gssize) ready);
  if (wholly && self->piece->len > 0)
    put_piece (self, self->piece->len);
}

void
sift_packer_describe (const SiftPacker *self, SiftPen pen)
{
  sift_pen_u32 (pen, 0); /* the version */
  sift_pen_u32 (pen, TYPE_ZSTD);
  sift_pen_u32 (pen, LEVEL);
  sift_pen_u32 (pen, (guint32) (self->n_bytes_in / MAX (self->n_bytes_out, 1)));
  /* With room for the rest of a record that began in the piece before. */
  sift_pen_u32 (pen, READERS_BUFFER_SIZE + G_MAXUINT16 + 1);
}
