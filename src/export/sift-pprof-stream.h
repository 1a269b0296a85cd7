/* A gzipped profile, written piece by piece: protocol buffers that follow one another are read as one
 * message, in which their lists are joined. */

#pragma once

#include "export/sift-pprof.pb-c.h"
#include "util/sift-common.h"

typedef struct _SiftPprofStream SiftPprofStream;

/* It appends to @out. */
SiftPprofStream *sift_pprof_stream_new (GString *out);
void sift_pprof_stream_free (SiftPprofStream *self);

void sift_pprof_stream_put (SiftPprofStream *self, const Pprof__Profile *piece);
/* The place of @text, which is valid UTF-8, in the profile's table. */
gint64 sift_pprof_stream_use_text (SiftPprofStream *self, const char *text);
void sift_pprof_stream_finish (SiftPprofStream *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (SiftPprofStream, sift_pprof_stream_free)
