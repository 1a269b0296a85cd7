#include "export/sift-pprof-stream.h"

#include <zlib.h>

#include "util/sift-interner.h"

#define CHUNK_SIZE (64U << 10)
#define LEVEL 3
#define WITH_GZIP_HEADER 16
#define USUAL_MEMORY_LEVEL 8

struct _SiftPprofStream
{
  GString *out;
  GByteArray *plain;
  z_stream packer;
  SiftInterner *texts;
};

SiftPprofStream *
sift_pprof_stream_new (GString *out)
{
  SiftPprofStream *self = g_new0 (SiftPprofStream, 1);

  self->out = out;
  self->plain = g_byte_array_new ();
  self->texts = sift_interner_new ();
  if (deflateInit2 (&self->packer, LEVEL, Z_DEFLATED, MAX_WBITS + WITH_GZIP_HEADER, USUAL_MEMORY_LEVEL,
                    Z_DEFAULT_STRATEGY) != Z_OK)
    g_error ("Out of memory");
  sift_pprof_stream_use_text (self, "");
  return self;
}

void
sift_pprof_stream_free (SiftPprofStream *self)
{
  deflateEnd (&self->packer);
  g_byte_array_unref (self->plain);
  sift_interner_free (self->texts);
  g_free (self);
}

static void
pack (SiftPprofStream *self, int flush)
{
  self->packer.next_in = self->plain->data;
  self->packer.avail_in = self->plain->len;
  do
    {
      gsize size = self->out->len;

      self->packer.next_out = (Bytef *) g_string_set_size (self->out, size + CHUNK_SIZE)->str + size;
      self->packer.avail_out = CHUNK_SIZE;
      deflate (&self->packer, flush);
      g_string_truncate (self->out, size + CHUNK_SIZE - self->packer.avail_out);
    }
  while (self->packer.avail_out == 0);
  g_byte_array_set_size (self->plain, 0);
}

void
sift_pprof_stream_put (SiftPprofStream *self, const Pprof__Profile *piece)
{
  guint size = self->plain->len;

  g_byte_array_set_size (self->plain, size + (guint) pprof__profile__get_packed_size (piece));
  pprof__profile__pack (piece, self->plain->data + size);
  if (self->plain->len >= CHUNK_SIZE)
    pack (self, Z_NO_FLUSH);
}

gint64
sift_pprof_stream_use_text (SiftPprofStream *self, const char *text)
{
  guint32 n_texts = sift_interner_get_count (self->texts);
  guint32 id = sift_interner_add (self->texts, text, strlen (text));

  if (id == n_texts)
    {
      Pprof__Profile piece = PPROF__PROFILE__INIT;

      piece.n_texts = 1;
      piece.texts = (char **) &text;
      sift_pprof_stream_put (self, &piece);
    }
  return id;
}

void
sift_pprof_stream_finish (SiftPprofStream *self)
{
  pack (self, Z_FINISH);
}
